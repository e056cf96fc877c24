package differential

import (
	"context"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
)

// This file has what a [Test] can find out about other commands than its own.

// experimenting returns the diagnosis for runs that no verdict rests on. Forks will do for those of steady wrong code.
func (t *Test) experimenting() Diagnosis {
	d := t.diagnosis
	if d.Kind == verdict.WrongCode && !d.mayDependOnAddresses() {
		d.purpose = toolchain.Trial
	}
	return d
}

// Try runs other commands on a program, exactly as they are, and reports whether they show
// the bug. Known is what the diagnosis's commands make of the program.
func (t *Test) Try(ctx context.Context, program string, commands pipeline.Pair, known Evidence) (Evidence, bool, error) {
	run, reference := symptom.RunOf(program), pipeline.Command{}
	if _, runs := commands.Baseline.Runner(); !runs {
		reference = t.diagnosis.reference() // nothing else tells whether the program can end well
	}
	run.Baseline.Generic, run.Variant.Generic = known.generic, known.generic
	reuseInterpreted(run, known.Baseline.Sanitized, known.Variant.Sanitized, true)
	s := t.experimenting().sidesFor(commands, reference)
	if err := t.spareRunner(ctx, s, commands, run, known); err != nil {
		return Evidence{}, false, err
	}
	result, evidence, err := t.attempt(ctx, s, t.bug, run)
	return evidence, result.Wins(), err
}

// TryEach is [Test.Try] for many commands and a program in generic form. Like [Test.Check]
// it may take shortcuts, so the commands may have no flags but the diagnosis's and -canonicalize.
func (t *Test) TryEach(ctx context.Context, generic string, pairs []pipeline.Pair, known Evidence) ([]bool, error) {
	if !t.nests() {
		return iter.MapErr(pairs, func(pair *pipeline.Pair) (bool, error) {
			_, shows, err := t.Try(ctx, generic, *pair, known)
			return shows, err
		})
	}
	// The baselines go first. Many lack a pass of the lowering, and the variant, which may be far slower, is then not needed.
	batcher, s := t.filter.batchers.variant, t.filter.sides(t.bug, false)
	runs := make([]*symptom.Run, len(pairs))
	outcomes := make([]*outcome.Outcome, len(pairs))
	var baselines, variants []side.Compilation
	for i, pair := range pairs {
		runs[i] = symptom.RunOf(generic)
		outcomes[i] = &runs[i].Baseline
		baselines = append(baselines, side.Compilation{Command: pair.Baseline, Into: outcomes[i]})
	}
	if err := batcher.LowerEach(ctx, batcher.Fusion.Opt, generic, baselines...); err != nil {
		return nil, err
	}
	if err := side.Complete(ctx, s.baseline, outcome.Interpret, outcomes...); err != nil {
		return nil, err
	}
	var lowered []*symptom.Run
	var places []int // of those among the pairs
	for i, run := range runs {
		if run.Baseline.Lowered != "" && !run.Baseline.Interpreted.NotLowered {
			lowered = append(lowered, run)
			places = append(places, i)
			variants = append(variants, side.Compilation{Command: pairs[i].Variant, Into: &run.Variant})
		}
	}
	if err := batcher.LowerEach(ctx, batcher.Fusion.Opt, generic, variants...); err != nil {
		return nil, err
	}
	verdicts, err := s.judge(ctx, t.bug, false, lowered...)
	shows := make([]bool, len(pairs))
	for i, result := range verdicts {
		shows[places[i]] = result.Wins()
	}
	return shows, err
}

// nests reports whether one process can lower a program by several pipelines, as the filter would.
func (t *Test) nests() bool {
	filterNests := len(t.filter.shortcuts) > 0 && t.filter.method().Nested && t.filter.batchers.shared()
	return filterNests && !t.bug.Varies && t.diagnosis.Commands.Baseline.MayRun()
}

// TryElsewhere runs commands whose tools are another build's, and reports whether they show as much of the bug as
// can be asked there. If generic, the same program in that form, is not empty, the interpreter may stand in for the runner.
func (t *Test) TryElsewhere(ctx context.Context, program, generic string, commands pipeline.Pair) (Evidence, bool, error) {
	bug := t.bug
	bug.Symptom = bug.OnOtherBuilds
	if generic != "" && t.nests() && t.filter.method().Interpret && t.diagnosis.Kind == verdict.WrongCode {
		opt := t.filter.batchers.variant.Fusion.Opt
		opt.Tool = commands.Variant.Opt()
		run := symptom.RunOf(generic)
		err := t.filter.batchers.variant.LowerEach(ctx, opt, generic,
			side.Compilation{Command: commands.Baseline, Into: &run.Baseline},
			side.Compilation{Command: commands.Variant, Into: &run.Variant})
		if err == nil {
			err = t.filter.sides(bug, false).complete(ctx, run, outcome.Interpret)
		}
		if err != nil || run.Baseline.Interpreted.Status == sanitize.Clean && run.Variant.Interpreted.Status == sanitize.Clean {
			answer, _ := bug.Ask(run)
			return evidenceOf(bug, symptom.Tally{}, run, t.diagnosis.config.Tolerance), answer.Yes(), err
		}
	}
	there := t.experimenting()
	there.Commands = commands
	run, s := symptom.RunOf(program), there.sidesFor(commands, pipeline.Command{})
	if _, runs := commands.Baseline.Runner(); !runs {
		s = there.exact()
	}
	result, evidence, err := t.attempt(ctx, s, bug, run)
	return evidence, result.Wins(), err
}
