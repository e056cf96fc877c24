package finding

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// place is one pass of a pair of commands: where it stands in each, or -1.
type place struct{ baseline, variant int }

// placesOf aligns the commands, so that a pass which both have is dropped from both.
func placesOf(pair pipeline.Pair) []place {
	baseline, variant := pair.Baseline.Passes(), pair.Variant.Passes()
	extra := pipeline.Extra(variant, baseline)
	var places []place
	b := 0
	for v, pass := range variant {
		if slices.Contains(extra, v) {
			places = append(places, place{-1, v})
			continue
		}
		for ; !baseline[b].Same(pass); b++ {
			places = append(places, place{b, -1})
		}
		places, b = append(places, place{b, v}), b+1
	}
	for ; b < len(baseline); b++ {
		places = append(places, place{b, -1})
	}
	return places
}

// keeping returns the commands with only the passes at some places.
func keeping(pair pipeline.Pair, places []place) pipeline.Pair {
	keep := func(command pipeline.Line, index func(place) int) pipeline.Line {
		return command.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
			if !slices.ContainsFunc(places, func(p place) bool { return index(p) == i }) {
				return nil
			}
			return []pipeline.Pass{pass}
		})
	}
	return pipeline.Pair{
		Baseline: keep(pair.Baseline, func(p place) int { return p.baseline }),
		Variant:  keep(pair.Variant, func(p place) int { return p.variant }),
	}
}

// piece is something that commands may do without: the pass at a place, or one of its options.
type piece struct {
	place
	option string
}

var passOption = regexp.MustCompile(`(?:\{[^}]*\}|"[^"]*"|'[^']*'|\S)+`)

// piecesOf returns the passes of a pair, and the options of those that only one command has. Those of a shared lowering are left alone.
func piecesOf(pair pipeline.Pair) (pieces []piece) {
	for _, p := range placesOf(pair) {
		pieces = append(pieces, piece{place: p})
		if pass, own := p.onlyIn(pair); own {
			for _, option := range passOption.FindAllString(pass.Options, -1) {
				pieces = append(pieces, piece{p, option})
			}
		}
	}
	return pieces
}

// onlyIn returns the pass at a place if just one of the commands has it.
func (p place) onlyIn(pair pipeline.Pair) (pipeline.Pass, bool) {
	switch {
	case p.baseline < 0:
		return pair.Variant.Passes()[p.variant], true
	case p.variant < 0:
		return pair.Baseline.Passes()[p.baseline], true
	}
	return pipeline.Pass{}, false
}

func passesAmong(pieces []piece) (places []place) {
	for _, p := range pieces {
		if p.option == "" {
			places = append(places, p.place)
		}
	}
	return places
}

// keepingPieces returns the commands with only some of their pieces.
func keepingPieces(pair pipeline.Pair, pieces []piece) pipeline.Pair {
	trim := func(command pipeline.Line, at func(int) place) pipeline.Line {
		return command.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
			all := passOption.FindAllString(pass.Options, -1)
			kept := slices.DeleteFunc(slices.Clone(all), func(option string) bool { return !slices.Contains(pieces, piece{at(i), option}) })
			if len(kept) < len(all) && slices.Contains(pieces, piece{place: at(i)}) {
				pass.Options = strings.Join(kept, " ")
			}
			return []pipeline.Pass{pass}
		})
	}
	return keeping(pipeline.Pair{
		Baseline: trim(pair.Baseline, func(i int) place { return place{i, -1} }),
		Variant:  trim(pair.Variant, func(i int) place { return place{-1, i} }),
	}, passesAmong(pieces))
}
