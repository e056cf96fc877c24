package explain

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// position is one pass of a pair of commands: where it stands in each, or -1.
type position struct{ baseline, variant int }

// positionsOf aligns the commands, so that a pass which both have is dropped from both.
func positionsOf(pair pipeline.Pair) []position {
	baseline, variant := pair.Baseline.Passes(), pair.Variant.Passes()
	extra := pipeline.Extra(variant, baseline)
	var positions []position
	b := 0
	for v, pass := range variant {
		if slices.Contains(extra, v) {
			positions = append(positions, position{-1, v})
			continue
		}
		for ; !baseline[b].Same(pass); b++ {
			positions = append(positions, position{b, -1})
		}
		positions = append(positions, position{b, v})
		b++
	}
	for ; b < len(baseline); b++ {
		positions = append(positions, position{b, -1})
	}
	return positions
}

// keeping returns the commands with only the passes at some positions.
func keeping(pair pipeline.Pair, positions []position) pipeline.Pair {
	keep := func(command pipeline.Command, index func(position) int) pipeline.Command {
		return command.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
			if !slices.ContainsFunc(positions, func(p position) bool { return index(p) == i }) {
				return nil
			}
			return []pipeline.Pass{pass}
		})
	}
	return pipeline.Pair{
		Baseline: keep(pair.Baseline, func(p position) int { return p.baseline }),
		Variant:  keep(pair.Variant, func(p position) int { return p.variant }),
	}
}

// piece is something that commands may do without: the pass at a position, or one of its options.
type piece struct {
	position
	option string
}

var passOption = regexp.MustCompile(`(?:\{[^}]*\}|"[^"]*"|'[^']*'|\S)+`)

// piecesOf returns the passes of a pair, and the options of those that only one command has. Those of a shared lowering are left alone.
func piecesOf(pair pipeline.Pair) (pieces []piece) {
	for _, p := range positionsOf(pair) {
		pieces = append(pieces, piece{position: p})
		if pass, own := p.onlyIn(pair); own {
			for _, option := range passOption.FindAllString(pass.Options, -1) {
				pieces = append(pieces, piece{p, option})
			}
		}
	}
	return pieces
}

// onlyIn returns the pass at a position if just one of the commands has it.
func (p position) onlyIn(pair pipeline.Pair) (pipeline.Pass, bool) {
	switch {
	case p.baseline < 0:
		return pair.Variant.Passes()[p.variant], true
	case p.variant < 0:
		return pair.Baseline.Passes()[p.baseline], true
	}
	return pipeline.Pass{}, false
}

func passesAmong(pieces []piece) (positions []position) {
	for _, p := range pieces {
		if p.option == "" {
			positions = append(positions, p.position)
		}
	}
	return positions
}

// keepingPieces returns the commands with only some of their pieces.
func keepingPieces(pair pipeline.Pair, pieces []piece) pipeline.Pair {
	trim := func(command pipeline.Command, at func(int) position) pipeline.Command {
		return command.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
			all := passOption.FindAllString(pass.Options, -1)
			kept := slices.DeleteFunc(slices.Clone(all), func(option string) bool { return !slices.Contains(pieces, piece{at(i), option}) })
			if len(kept) < len(all) && slices.Contains(pieces, piece{position: at(i)}) {
				pass.Options = strings.Join(kept, " ")
			}
			return []pipeline.Pass{pass}
		})
	}
	return keeping(pipeline.Pair{
		Baseline: trim(pair.Baseline, func(i int) position { return position{i, -1} }),
		Variant:  trim(pair.Variant, func(i int) position { return position{-1, i} }),
	}, passesAmong(pieces))
}
