// Package script is the test for a program of the user's. It is no library API, and may change.
package script

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Test is a [interestingness.Test] that runs a program of the user's in a private directory,
// with the candidate's file as its last argument. Status 0 means interesting.
type Test struct {
	Pool *toolchain.Pool
	Path string
	Args []string
	File string // the name that the candidate is given
	// Timeout limits one run. If it is zero, [Test.Try] sets it from the first run.
	Timeout time.Duration

	// Verifier, if it has a tool, keeps programs that it rejects from the script.
	Verifier pipeline.Stage

	flaky atomic.Bool
}

func (s *Test) run(ctx context.Context, program string) (toolchain.Result, error) {
	return s.Pool.Run(ctx, toolchain.Command{
		Label: "test script", Path: s.Path, Args: append(slices.Clip(s.Args), "./"+s.File),
		Files: map[string]string{s.File: program}, Timeout: s.Timeout, Shell: true, UsersOwn: true,
	})
}

// Try runs the script on the input, a few times if it fails, and returns the last result.
func (s *Test) Try(ctx context.Context, input string) (result toolchain.Result, err error) {
	const tries = 4
	for try := range tries {
		if result, err = s.run(ctx, input); err != nil {
			return result, fmt.Errorf("the test script: %w", err)
		}
		if result.OK() || result.Limit != "" {
			s.flaky.Store(try > 0)
			break
		}
	}
	if s.Timeout == 0 {
		s.Timeout = toolchain.TimeoutAfter(result.Elapsed)
	}
	return result, nil
}

// Flaky reports whether the script has given two answers for one program.
func (s *Test) Flaky() bool { return s.flaky.Load() }

// Check implements [interestingness.Test].
func (s *Test) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	return s.CheckOnly(ctx, programs, func(context.Context, string) (bool, error) { return true, nil })
}

// CheckOnly is [Test.Check], where a program that is not admitted is invalid. Admits is only asked about those whose turn comes.
func (s *Test) CheckOnly(
	ctx context.Context, programs []string, admits func(context.Context, string) (bool, error),
) ([]interestingness.Verdict, error) {
	verified := make([]batch.Output, len(programs))
	if s.Verifier.Tool != "" {
		var err error
		opt := batch.Opt{Pool: s.Pool, Stage: s.Verifier, Label: "mlir-opt, batched", Layout: batch.Nested}
		if verified, err = opt.Run(ctx, batch.Tasks("", programs)); err != nil {
			return nil, err
		}
	}
	return together.UntilWin(ctx, s.Pool.Jobs(), len(programs), func(ctx context.Context, i int) (interestingness.Verdict, error) {
		if verified[i].Status != batch.Done {
			return interestingness.Invalid, nil
		}
		if admitted, err := admits(ctx, programs[i]); !admitted {
			return interestingness.Invalid, err
		}
		result, err := s.run(ctx, programs[i])
		ok := err == nil && result.OK()
		if ok && s.Flaky() {
			ok, err = s.Confirm(ctx, programs[i])
		}
		if !ok {
			return interestingness.Uninteresting, err
		}
		return interestingness.Confirmed, err
	})
}

// Accepts asks about a program that is no result. One run settles it if that says what is expected.
func (s *Test) Accepts(ctx context.Context, program string, expected bool) (bool, error) {
	result, err := s.run(ctx, program)
	isSettled := result.OK() == expected && !s.Flaky()
	if err != nil || isSettled {
		return result.OK(), err
	}
	return s.Confirm(ctx, program)
}

// Confirm implements [interestingness.Test]. It asks again until one answer leads. The lead that
// it wants from a script known to be flaky leaves one that errs a fifth of the
// time a chance of 1 in 65,000 to pass an uninteresting program.
func (s *Test) Confirm(ctx context.Context, program string) (bool, error) {
	return s.confirm(ctx, program, 0)
}

// ConfirmInput is [Test.Confirm] for the program that [Test.Try] has just seen accepted.
func (s *Test) ConfirmInput(ctx context.Context, input string) (bool, error) {
	return s.confirm(ctx, input, 1)
}

func (s *Test) confirm(ctx context.Context, program string, acceptances int) (bool, error) {
	const steadyLead, flakyLead, losingLead, mostRuns = 4, 8, -3, 60
	lead := acceptances
	for runs := acceptances; runs < mostRuns; runs++ {
		result, err := s.run(ctx, program)
		if err != nil {
			return false, err
		}
		lead++
		if !result.OK() {
			lead -= 2
		}
		if lead != runs+1 && lead != -runs-1 {
			s.flaky.Store(true)
		}
		if lead == losingLead || lead == flakyLead || lead == steadyLead && !s.Flaky() {
			break
		}
	}
	return lead > 0, nil
}
