package finding

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// cutAtSuspects returns the part of an explanation that names the suspect passes, and unless namesOnly is set has the IR before and after them.
func cutAtSuspects(ctx context.Context, q inquiry, needed pipeline.Pair, namesOnly bool) (Explanation, error) {
	x := Explanation{Suspects: []string{}}
	command, places, err := findSuspects(ctx, q, needed)
	if err != nil || len(places) == 0 {
		return x, err
	}
	for _, i := range places {
		x.Suspects = append(x.Suspects, command.Passes()[i].String())
	}
	if namesOnly {
		return x, nil
	}
	first, last := places[0], places[len(places)-1]
	if q.diagnosis.Compiling {
		first = last
	}
	if x.Before = q.result.Program; first > 0 && q.beforeCulprit != "" {
		x.Before = q.beforeCulprit
	} else if first > 0 {
		if x.Before, err = q.through(ctx, command.Slice(0, first), q.result.Program); err != nil || x.Before == "" {
			return x, err
		}
		if x.Before, err = reduceAgain(ctx, q, needed, x.Before, first); err != nil {
			return x, err
		}
	}
	suspect := command.Lowering().Slice(first, last+1)
	if x.SuspectCommand = portable(suspect); q.diagnosis.Compiling {
		x.Rewrite, err = findFailure(ctx, q, suspect, x.Before)
		return x, err
	}
	x.After, err = q.through(ctx, suspect, x.Before)
	x.Touched = touched(x.Before, x.After)
	return x, err
}

// findSuspects returns a command, and the places in it of the passes that the other lacks.
// For a compiler that disagrees with itself, it returns the first pass that does.
func findSuspects(ctx context.Context, q inquiry, pair pipeline.Pair) (pipeline.Line, []int, error) {
	baseline, variant := pair.Baseline.Passes(), pair.Variant.Passes()
	if !q.diagnosis.Varies && (q.result.BaselineOpt != "" || q.result.Reference != "") {
		return pair.Variant, optimisingPasses(variant), nil
	}
	if !q.diagnosis.Varies {
		if places := pipeline.Extra(variant, baseline); len(places) > 0 {
			return pair.Variant, places, nil
		}
		return pair.Baseline, pipeline.Extra(baseline, variant), nil
	}
	command := pair.Variant
	if q.diagnosis.InBaseline {
		command = pair.Baseline
	}
	for i := range command.Passes() {
		var outputs [2]string
		for run := range outputs {
			var err error
			if outputs[run], err = q.through(ctx, command.Slice(0, i+1), q.result.Program); err != nil {
				return command, nil, err
			}
		}
		if outputs[0] != outputs[1] && !slices.Contains(outputs[:], "") {
			return command, []int{i}, nil
		}
	}
	return command, nil, nil
}

// optimisingPasses returns the places of the passes that are not there to lower. Where no baseline lacks any, those are the suspects.
func optimisingPasses(passes []pipeline.Pass) (places []int) {
	for i, pass := range passes {
		if !pass.Lowers() {
			places = append(places, i)
		}
	}
	return places
}

// through returns what a command's passes make of a program, or "" if they fail.
func (q inquiry) through(ctx context.Context, command pipeline.Line, program string) (string, error) {
	outcome, err := q.run(ctx, command.Lowering(), program)
	if err != nil || !outcome.OK() {
		return "", err
	}
	return strings.TrimSpace(outcome.Stdout) + "\n", nil
}

func (q inquiry) run(ctx context.Context, command pipeline.Line, program string) (pipeline.Outcome, error) {
	return command.Run(ctx, q.options.Pool, program, pipeline.Conditions{Label: "explaining", Timeout: q.diagnosis.Timeout})
}

// quickRounds is how long the IR before the suspect is reduced unless the explanation is to be thorough.
const quickRounds = 2

// reduceAgain reduces the IR that the first so many passes have made, under the passes that are left.
func reduceAgain(ctx context.Context, q inquiry, needed pipeline.Pair, program string, done int) (string, error) {
	baseline, variant := needed.Baseline, needed.Variant
	if shared, _ := pipeline.Difference(baseline.Passes(), variant.Passes()); shared < done && !q.diagnosis.Compiling {
		return program, nil
	}
	options := q.options
	options.Good = nil
	options.Save, options.Status, options.Progress, options.Timeout = nil, nil, nil, q.diagnosis.Timeout
	rest := pipeline.Pair{Baseline: baseline.Slice(done, len(baseline.Passes())), Variant: variant.Slice(done, len(variant.Passes()))}
	again, err := diagnose(ctx, newState(Request{Name: PortableFile, Program: program}, options), rest, false)
	if err != nil || again.result.Verdict != q.result.Verdict {
		return program, err
	}
	rounds := quickRounds
	if options.Thorough {
		rounds = 0
	}
	r := newReduction(ctx, again.state)
	if err := r.search(ctx, rounds); err != nil {
		return program, ctx.Err() // the IR as it came will do, unless the time is up
	}
	return cmp.Or(r.result.Program, program), nil
}

// touched names the ops of which a pass leaves another number. If it only moves ops, it names those with regions.
func touched(before, after string) []string {
	change, holders := map[string]int{}, map[string]int{}
	for i, text := range []string{before, after} {
		m, err := mlirtext.Parse("", text)
		if err != nil {
			return nil
		}
		for op := range m.Ops() {
			switch _, known := change[op.Name]; {
			case dialect.Boilerplate(op.Name):
			case i == 0:
				if change[op.Name]++; len(op.Regions) > 0 {
					holders[op.Name]++
				}
			case known:
				change[op.Name]--
			}
		}
	}
	if maps.DeleteFunc(change, func(_ string, difference int) bool { return difference == 0 }); len(change) == 0 {
		change = holders
	}
	return slices.Sorted(maps.Keys(change))
}
