package explain

import (
	"context"
	"maps"
	"slices"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/judge"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

// cutAtSuspects returns the part of an explanation that names the suspect passes,
// and unless namesOnly is set has the IR before and after them.
func (s subject) cutAtSuspects(ctx context.Context, needed pipeline.Pair, namesOnly bool) (Explanation, error) {
	x := Explanation{Suspects: []string{}}
	command, places, err := s.findSuspects(ctx, needed)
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
	if s.diagnosis.Compiling {
		first = last
	}
	x.Before = s.Program.Text
	if first > 0 && s.BeforeCulprit != "" {
		x.Before = s.BeforeCulprit
	} else if first > 0 {
		if x.Before, err = s.through(ctx, command.Slice(0, first), s.Program.Text); err != nil || x.Before == "" {
			return x, err
		}
		if x.Before, err = s.reduceAgain(ctx, needed, x.Before, first); err != nil {
			return x, err
		}
	}
	suspect := command.Lowering().Slice(first, last+1)
	x.SuspectCommand = localpath.Command(suspect, task.PortableFile)
	if s.diagnosis.Compiling {
		x.Rewrite, err = s.findFailure(ctx, suspect, x.Before)
		return x, err
	}
	x.After, err = s.through(ctx, suspect, x.Before)
	x.Touched = touched(x.Before, x.After)
	return x, err
}

// findSuspects returns a command, and the places in it of the passes that the other lacks.
// For a compiler that disagrees with itself, it returns the first pass that does.
func (s subject) findSuspects(ctx context.Context, pair pipeline.Pair) (pipeline.Command, []int, error) {
	baseline, variant := pair.Baseline.Passes(), pair.Variant.Passes()
	if !s.diagnosis.Varies && (s.betweenToolchains() || s.diagnosis.Reference != "") {
		return pair.Variant, optimisingPasses(variant), nil
	}
	if !s.diagnosis.Varies {
		if places := pipeline.Extra(variant, baseline); len(places) > 0 {
			return pair.Variant, places, nil
		}
		return pair.Baseline, pipeline.Extra(baseline, variant), nil
	}
	command := s.badOf(pair)
	for i := range command.Passes() {
		var outputs [2]string
		for run := range outputs {
			var err error
			if outputs[run], err = s.through(ctx, command.Slice(0, i+1), s.Program.Text); err != nil {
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
		if lowering.Optional(pass) {
			places = append(places, i)
		}
	}
	return places
}

// quickRounds is how long the IR before the suspect is reduced unless the explanation is to be thorough.
const quickRounds = 2

// reduceAgain reduces the IR that the first so many passes have made, under the passes that are left.
func (s subject) reduceAgain(ctx context.Context, needed pipeline.Pair, program string, done int) (string, error) {
	baseline, variant := needed.Baseline, needed.Variant
	if shared, _ := pipeline.Difference(baseline.Passes(), variant.Passes()); shared < done && !s.diagnosis.Compiling {
		return program, nil
	}
	options := s.Options
	options.Status, options.Timeout = nil, s.diagnosis.Timeout
	rest := pipeline.Pair{Baseline: baseline.Slice(done, len(baseline.Passes())), Variant: variant.Slice(done, len(variant.Passes()))}
	later := setup.Setup{Program: setup.Program{Name: task.PortableFile, Text: program}, Commands: rest, Tolerance: s.Tolerance}
	again, err := judge.Judge{Options: options}.Diagnose(ctx, later)
	if err != nil || again.Verdict != s.Verdict {
		return program, err
	}
	rounds := quickRounds
	if options.Thorough {
		rounds = 0
	}
	return shrink.Quietly(ctx, shrink.CaseOf(again), options, rounds), ctx.Err()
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
				change[op.Name]++
				if len(op.Regions) > 0 {
					holders[op.Name]++
				}
			case known:
				change[op.Name]--
			}
		}
	}
	maps.DeleteFunc(change, func(_ string, difference int) bool { return difference == 0 })
	if len(change) == 0 {
		change = holders
	}
	return slices.Sorted(maps.Keys(change))
}
