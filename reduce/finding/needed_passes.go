package finding

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/minimize"
)

// neededPasses is the commands with only the passes that the bug needs.
type neededPasses struct {
	pipeline.Pair
	minimal bool // each was seen to be needed
	folding bool // -canonicalize does as well as the passes that only the variant has
}

// dropNeedlessPasses comes after the reduction, so that the result is one that the user's own commands have confirmed.
func dropNeedlessPasses(ctx context.Context, q inquiry) (neededPasses, error) {
	start := q.diagnosis.Commands
	if q.diagnosis.Compiling {
		var err error
		if start, err = upToCulprit(ctx, q); err != nil || len(placesOf(start)) <= 1 {
			return neededPasses{Pair: start, minimal: true}, err
		}
	}
	// The trial of -canonicalize goes along with the others, where it costs no process. It holds for the suspects that it replaced.
	var folds []string
	try := func(trials [][]place) ([]bool, error) {
		var pairs []pipeline.Pair
		for _, places := range trials {
			pairs = append(pairs, keeping(start, places))
		}
		folded, replaced := withCanonicalize(q, start)
		if folds == nil && replaced != nil {
			pairs, folds = append(pairs, folded), []string{}
		}
		shows, err := q.test.TryEach(ctx, q.genericOrAsIs(), pairs, q.evidence)
		if err != nil {
			return nil, err
		}
		if len(shows) > len(trials) && shows[len(trials)] {
			folds = replaced
		}
		for i, pair := range pairs {
			shows[i] = shows[i] && !sameCommands(pair)
		}
		return shows[:len(trials)], nil
	}
	kept, err := minimize.List(placesOf(start), try)
	// A crash that seemed steady may be flaky, and each pass that is kept rests on a run without it.
	const secondLooks = 3
	for look := 0; look < secondLooks && err == nil && q.diagnosis.Compiling && len(kept) > 1; look++ {
		kept, err = minimize.List(kept, try)
	}
	if err != nil {
		return neededPasses{}, err
	}
	needed := keeping(start, kept)
	// The search went by shortcuts. The outputs in the result must also be what the shorter commands print.
	seen, shows, err := q.test.Try(ctx, q.result.Program, needed, q.evidence)
	if shows = shows && (q.diagnosis.Varies || !seen.Baseline.Ran || !q.options.Tolerance.Differ(seen.Baseline.Stdout, q.evidence.Baseline.Stdout)); !shows {
		needed = start
	}
	_, replaced := withCanonicalize(q, needed)
	return neededPasses{needed, shows, len(folds) > 0 && replaced != nil}, err
}

func sameCommands(pair pipeline.Pair) bool { return pair.Baseline.Shell("") == pair.Variant.Shell("") }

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

func flagsOf(passes []pipeline.Pass) []string {
	flags := []string{}
	for _, pass := range passes {
		flags = append(flags, pass.String())
	}
	return flags
}

// upToCulprit returns the failing command with just the pass that fails if that will do, and else up to that pass, beside one that only reads the program.
func upToCulprit(ctx context.Context, q inquiry) (pipeline.Pair, error) {
	d := q.diagnosis
	bad, end := d.Commands.Variant.Lowering(), d.Culprit.Index+1
	if d.InBaseline {
		bad = d.Commands.Baseline.Lowering()
	}
	for _, command := range []pipeline.Line{bad.Slice(max(end-1, 0), end), bad.Slice(0, end)} {
		for i := range command.Stages { // with --verify-each=false it takes a later stage to notice invalid IR
			command.Stages[i].Args = slices.DeleteFunc(slices.Clone(command.Stages[i].Args), func(arg string) bool { return strings.Contains(arg, "verify-each") })
		}
		if len(command.Passes()) == len(bad.Passes()) && len(command.Stages) == len(bad.Stages) {
			break // as the result was confirmed
		}
		if len(command.Passes()) == 1 && q.beforeCulprit == q.result.Program {
			return d.Alone(command), nil // so was this
		}
		if _, shows, err := q.test.Try(ctx, q.result.Program, d.Alone(command), q.evidence); shows || err != nil {
			return d.Alone(command), err
		}
	}
	return d.Alone(bad), nil
}

// withCanonicalize returns the commands with -canonicalize in place of the variant's extra passes, and those passes, or nil.
func withCanonicalize(q inquiry, pair pipeline.Pair) (pipeline.Pair, []string) {
	places := pipeline.Extra(pair.Variant.Passes(), pair.Baseline.Passes())
	if len(places) == 0 || q.diagnosis.Compiling || q.diagnosis.Varies || reachOf(pair.Baseline) == Reads {
		return pair, nil
	}
	var replaced []string
	pair.Variant = pair.Variant.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
		if !slices.Contains(places, i) {
			return []pipeline.Pass{pass}
		}
		if replaced = append(replaced, pass.String()); len(replaced) == 1 {
			return []pipeline.Pass{{Name: "canonicalize"}}
		}
		return nil
	})
	return pair, replaced
}
