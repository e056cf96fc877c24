package explain

import (
	"context"
	"fmt"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/outcome"
)

// byPhases says what can be said of commands that cannot be taken apart into passes.
func (s subject) byPhases(ctx context.Context) (Why, error) {
	d := s.diagnosis
	var b blame
	b.byMeaning(d.Evidence)
	phased, hasPhases := s.Compiler.(compiler.Phased)
	if b.side == "" && !hasPhases {
		return Why{Missing: NotPlainPipes}, nil
	}
	if d.Blame != "" {
		b.add(Side(d.Bad()), "%s", d.Blame)
	}
	x := &Explanation{
		BaselinePasses: []string{},
		VariantPasses:  []string{},
		Suspects:       []string{},
		WrongSide:      b.wrongSide(),
		Evidence:       b.grounds,
	}
	if !hasPhases {
		return Why{Explanation: x}, nil
	}
	if !d.Commands.Baseline.OnlyReads() {
		x.Suspects = phased.OwnFlags(d.Commands.Variant, d.Commands.Baseline)
	}
	s.announce()
	job := s.Job(s.Options)
	job.Timeout = d.Timeout
	if !d.Compiling {
		phase, err := phased.DivergingPhase(ctx, job, d.Commands)
		if phase != "" {
			x.Remarks = []string{fmt.Sprintf("The first phase after which the IR of the two commands differs is %s.", phase)}
		}
		return Why{Explanation: x}, err
	}
	failed := d.Of(d.Bad())
	if failed.Crash != nil && failed.Crash.Hang {
		return Why{Explanation: x}, nil
	}
	var phase, pass string
	parts := pool.New().WithErrors().WithFirstError()
	parts.Go(func() (err error) {
		phase, err = phased.FailingPhase(ctx, job, d.BadCommand())
		return err
	})
	parts.Go(func() (err error) {
		pass, err = phased.FailingPass(ctx, job, d.BadCommand())
		return err
	})
	err := parts.Wait()
	x.Stack = topOf(outcome.Stack(failed.Stderr))
	if pass != "" {
		x.Suspects = []string{"-" + pass}
	}
	if phase != "" {
		x.Remarks = []string{fmt.Sprintf("The first phase that fails is %s.", phase)}
	}
	return Why{Explanation: x}, err
}
