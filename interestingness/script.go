package interestingness

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Script is a [Test] that runs a program of the user's in a private folder,
// with the candidate's file as its last argument. Status 0 means interesting.
type Script struct {
	Pool *toolchain.Pool
	Path string
	Args []string
	File string // the name that the candidate is given
	// Timeout limits one run. If it is zero, [Script.Try] sets it from the first run.
	Timeout time.Duration

	// Verifier, if it has a tool, keeps programs that it rejects from the script.
	Verifier pipeline.Stage

	flaky atomic.Bool
}

func (s *Script) run(ctx context.Context, program string) (toolchain.Result, error) {
	return s.Pool.Run(ctx, toolchain.Command{
		Label: "test script", Path: s.Path, Args: append(slices.Clip(s.Args), "./"+s.File),
		Files: map[string]string{s.File: program}, Timeout: s.Timeout, Shell: true, UsersOwn: true,
	})
}

// Try runs the script on the input, a few times if it fails, and returns the last result.
func (s *Script) Try(ctx context.Context, input string) (result toolchain.Result, err error) {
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
		s.Timeout = timeoutAfter(result.Elapsed)
	}
	return result, nil
}

// Flaky reports whether the script has given two answers for one program.
func (s *Script) Flaky() bool { return s.flaky.Load() }

// Check implements [Test].
func (s *Script) Check(ctx context.Context, programs []string) ([]Verdict, error) {
	verified := make([]batch.Output, len(programs))
	if s.Verifier.Tool != "" {
		var err error
		opt := batch.Opt{Pool: s.Pool, Stage: s.Verifier, Label: "mlir-opt, batched", Nested: true}
		if verified, err = opt.Run(ctx, "", programs); err != nil {
			return nil, err
		}
	}
	return untilWin(ctx, s.Pool.Jobs(), len(programs), func(ctx context.Context, i int) (Verdict, error) {
		if verified[i].Status != batch.Done {
			return Invalid, nil
		}
		result, err := s.run(ctx, programs[i])
		ok := err == nil && result.OK()
		if ok && s.Flaky() {
			ok, err = s.Confirm(ctx, programs[i])
		}
		return certainly(ok), err
	})
}

// Confirm implements [Test]. It asks again until one answer leads. The lead that
// it wants from a script known to be flaky leaves one that errs a fifth of the
// time a chance of 1 in 65,000 to pass an uninteresting program.
func (s *Script) Confirm(ctx context.Context, program string) (bool, error) {
	const steadyLead, flakyLead, losingLead, mostRuns = 4, 8, -3, 60
	lead := 0
	for runs := range mostRuns {
		result, err := s.run(ctx, program)
		if err != nil {
			return false, err
		}
		if lead++; !result.OK() {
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
