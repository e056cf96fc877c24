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
		return Why{Explanation: x}, s.addWrongPhase(ctx, phased, job, x)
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

// addWrongPhase says after which phase the IR is wrong, or how far it is still right and where the commands part.
func (s subject) addWrongPhase(ctx context.Context, phased compiler.Phased, job compiler.Job, x *Explanation) error {
	remark := func(format, phase string) {
		if phase != "" {
			x.Remarks = append(x.Remarks, fmt.Sprintf(format, phase))
		}
	}
	var wrong, right, diverging string
	parts := pool.New().WithErrors().WithFirstError()
	if x.WrongSide == VariantSide {
		parts.Go(func() (err error) {
			wrong, right, err = s.diagnosis.FirstWrongPhase(ctx, s.Program.Text)
			return err
		})
	}
	if !s.betweenToolchains() { // whose IR differs from the start
		parts.Go(func() (err error) {
			diverging, err = phased.DivergingPhase(ctx, job, s.diagnosis.Commands)
			return err
		})
	}
	err := parts.Wait()
	remark("Run as written, the variant's IR is first wrong after %s.", wrong)
	remark("Run as written, the variant's IR is still right after %s, which is as far as that could be told.", right)
	remark("The first phase after which the IR of the two commands differs is %s.", diverging)
	return err
}
