package finding

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
)

// place is one pass of a pair of lines: where it stands in each, or -1.
type place struct{ baseline, variant int }

// placesOf aligns the lines, so that a pass which both have is dropped from both.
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

func without(pair pipeline.Pair, places []place) pipeline.Pair {
	drop := func(line pipeline.Line, index func(place) int) pipeline.Line {
		return line.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
			if slices.ContainsFunc(places, func(p place) bool { return index(p) == i }) {
				return nil
			}
			return []pipeline.Pass{pass}
		})
	}
	return pipeline.Pair{
		Baseline: drop(pair.Baseline, func(p place) int { return p.baseline }),
		Variant:  drop(pair.Variant, func(p place) int { return p.variant }),
	}
}

// reducePasses drops the passes that the lines can do without, and tries -canonicalize in place of the suspects.
func (x *explainer) reducePasses(ctx context.Context) error {
	start := x.lines.Lines()
	if x.lines.Compiling() {
		var err error
		if start, err = x.upToCrash(ctx, start); err != nil {
			return err
		}
	}
	x.needed = start
	for more := true; more; {
		var err error
		if more, err = x.dropPasses(ctx); err != nil {
			return err
		}
	}
	// The search went by shortcuts.
	if _, shows, err := x.lines.ReplayWith(ctx, x.Program, x.needed); err != nil {
		return err
	} else if !shows {
		x.needed = start
	}
	x.BaselinePasses, x.VariantPasses = flagsOf(x.needed.Baseline.Passes()), flagsOf(x.needed.Variant.Passes())
	line, places, _ := suspects(x.needed)
	x.Suspects = []string{}
	for _, i := range places {
		x.Suspects = append(x.Suspects, line.Passes()[i].String())
	}
	return nil
}

func flagsOf(passes []pipeline.Pass) []string {
	flags := []string{}
	for _, pass := range passes {
		flags = append(flags, pass.String())
	}
	return flags
}

// upToCrash returns the crashing line up to the pass that crashes, beside one that only reads the program.
func (x *explainer) upToCrash(ctx context.Context, lines pipeline.Pair) (pipeline.Pair, error) {
	good, bad := lines.Baseline, lines.Variant
	if x.lines.Swapped() {
		good, bad = bad, good
	}
	_, suffix := pipeline.Difference(good.Passes(), bad.Passes())
	for end := len(bad.Passes()) - suffix; end <= len(bad.Passes()); end++ {
		pair := pipeline.Pair{Baseline: pipeline.Line{Stages: []pipeline.Stage{x.opt()}}, Variant: bad.Lowering().Slice(0, end)}
		if x.lines.Swapped() {
			pair.Baseline, pair.Variant = pair.Variant, pair.Baseline
		}
		if _, shows, err := x.lines.ReplayWith(ctx, x.Program, pair); shows || err != nil {
			return pair, err
		}
	}
	return lines, nil
}

// dropPasses finds the passes that can go one at a time, and drops as many of
// them together as it can. It reports whether some are left to try again.
func (x *explainer) dropPasses(ctx context.Context) (more bool, err error) {
	places := placesOf(x.needed)
	var pairs []pipeline.Pair
	for i := range places {
		pairs = append(pairs, without(x.needed, places[i:i+1]))
	}
	if folded, ok := x.withCanonicalize(); ok {
		pairs = append(pairs, folded)
	}
	shows, err := x.lines.TryLines(ctx, x.program, pairs)
	if err != nil {
		return false, err
	}
	x.Folding = len(shows) > len(places) && shows[len(places)]
	var spare []place
	pairs = nil
	for i, p := range places {
		if shows[i] {
			spare = append(spare, p)
			pairs = append(pairs, without(x.needed, spare))
		}
	}
	if len(spare) == 0 {
		return false, nil
	}
	kept := 0 // the first alone is known to do
	if len(spare) > 1 {
		if shows, err = x.lines.TryLines(ctx, x.program, pairs[1:]); err != nil {
			return false, err
		}
		for i := range shows {
			if shows[i] {
				kept = i + 1
			}
		}
	}
	x.needed = pairs[kept]
	return kept < len(pairs)-1, nil
}

// withCanonicalize returns the lines with -canonicalize in place of the variant's extra passes.
func (x *explainer) withCanonicalize() (pipeline.Pair, bool) {
	line, places, inBaseline := suspects(x.needed)
	if inBaseline || x.lines.Compiling() {
		return pipeline.Pair{}, false
	}
	return pipeline.Pair{Baseline: x.needed.Baseline, Variant: line.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
		switch slices.Index(places, i) {
		case -1:
			return []pipeline.Pass{pass}
		case 0:
			return []pipeline.Pass{{Name: "canonicalize"}}
		}
		return nil
	})}, true
}
