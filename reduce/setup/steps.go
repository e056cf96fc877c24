package setup

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Whole pipelines hide a bug that later passes repeat on the other side, a fault that does no harm this time, and
// IR that no runner takes. So where they show nothing, the IR after each pass under test is held against the IR before it.

// suspectSteps yields the commands up to each pass that seems to go wrong.
func (l *level) suspectSteps(ctx context.Context, whole Attempt) setups {
	isFound := whole.Verdict.IsBug() && !whole.hasNote(BaselineShownAlone) // which says nothing of the passes under test
	if isFound || whole.Verdict == verdict.UndefinedInput || whole.Partial || l.CompileOnly {
		return none
	}
	var pairs []pipeline.Pair
	for _, s := range l.offered {
		pairs = append(pairs, s.Commands)
	}
	runner, _ := whole.Commands.Variant.Runner()
	config := differential.Config{
		Pool: l.Options.Pool, Timeout: l.Options.Timeout, Tolerance: l.Tolerance, Compiler: l.Compiler,
		Release: l.Toolchain.Release, Entry: runner.Entry(),
	}
	steps, err := differential.ScreenSteps(ctx, config, whole.Program.Generic, pairs)
	if err != nil {
		return failing(err)
	}
	l.steps = steps
	return func(yield func(Setup, error) bool) {
		for _, step := range steps {
			s := l.comparing(step.Baseline, step.Variant).at(judgeStage)
			s.Entry, s.OutputsAgree = config.Entry, l.printsTheSameWith(step)
			if step.Legality == eval.Illegal && !yield(s, nil) {
				return
			}
		}
	}
}

// printsTheSameWith reports whether two whole pipelines that have a step between them were seen to print the same.
func (l *level) printsTheSameWith(step differential.Step) bool {
	passes := step.Variant.Passes()
	return slices.ContainsFunc(slices.Concat(l.tried, l.retried), func(a Attempt) bool {
		own := a.Commands.Variant.Passes()
		hasStep := len(own) >= len(passes) && slices.EqualFunc(own[:len(passes)], passes, pipeline.Pass.Same)
		return hasStep && a.Verdict == verdict.NotReproduced && a.Commands.Baseline.MayRun()
	})
}

// mayShareTheBug reports whether the sides agree on an output that the program may not print, and a pass under test has not been cleared.
func (l *level) mayShareTheBug(a Attempt) bool {
	isUnchecked := func(step differential.Step) bool { return step.Legality != eval.Legal }
	return a.Diagnosis != nil && a.Diagnosis.Baseline.Deviates && len(l.steps) > 0 && isUnchecked(l.steps[0])
}

// uncheckedPlace returns the attempt at the first place where the flag changes anything, if neither a runner nor the rules
// could tell what comes of that. The sides may well agree at a later place, where the flag has nothing left to do.
func (l *level) uncheckedPlace() (Attempt, bool) {
	i := slices.IndexFunc(l.tried, func(a Attempt) bool { return a.unlowered != nil })
	if i < 0 {
		return Attempt{}, false
	}
	isChecked := func(step differential.Step) bool {
		return step.Legality == eval.Legal && pipeline.Pair{Baseline: step.Variant, Variant: l.tried[i].Commands.Variant}.Same()
	}
	return l.tried[i], !slices.ContainsFunc(l.steps, isChecked)
}
