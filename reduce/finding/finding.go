// Package finding does the whole job for one finding, as a straight line of steps:
// reproduce it, reduce it, confirm the result, drop needless passes, and explain it.
// Each step takes a state and returns one, and [Result] is all that others read.
package finding

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Step is a part of the job.
type Step string

// The steps.
const (
	Reproducing Step = "Reproducing"
	Reducing    Step = "Reducing"
	Explaining  Step = "Explaining"
)

// Status is what the job is doing.
type Status struct {
	Step   Step
	Detail string // may be empty
	Result Result // as it was when the step began
}

// Progress is the state of a reduction.
type Progress struct {
	Ops, Checks int
	Pass        string // the last reduction pass to gain
	Elapsed     time.Duration
}

// state is a finding between two steps.
type state struct {
	request Request
	options Options
	started time.Time

	toolchain toolchain.Toolchain
	subject   subject // nil until there is a verdict
	lacking   []int   // the releases that have been seen not to have the flag
	unsafe    bool    // the program may only be compiled
	// beforeCulprit is the IR that a failing pass is given, if that has been reduced.
	beforeCulprit string
	generic       string // the result's program in generic form, or ""
	// unreduced is the subject before the reduction, if the result is yet to be compared with it.
	unreduced *commands
	slip      *slip // set once a result has shown another bug than the input
	result    Result
}

var errOutOfTime = errors.New("the time is up")

// Run reproduces a request and, if it shows a bug, takes those of the steps [Reducing] and [Explaining] that are given.
//
// That it does not reproduce, or could not be checked, is a verdict. An error is a fault in the
// request, the input or the toolchain, or the end of ctx; the result then says how far the job got.
func Run(ctx context.Context, request Request, options Options, steps ...Step) (Result, error) {
	input := abbreviate(request.Program)
	defer input.release()
	request.Program = input.short
	if request.Guard != nil {
		options.Pool = options.Pool.Guarded(*request.Guard)
	}
	s := newState(request, input.expanding(options))
	ctx, cancel := s.withinBudget(ctx, 1)
	defer cancel()
	s, err := forIREE(ctx, s)
	if err == nil {
		s, err = reproduce(ctx, s)
	}
	s = judgeCall(ctx, s)
	reproduced := s
	if c, ok := s.subject.(commands); ok {
		s.unreduced = &c
	}
	if err == nil && slices.Contains(steps, Reducing) {
		if s, err = shrink(ctx, s, slices.Contains(steps, Explaining)); s.result.Checks > 0 {
			s = judgeCall(ctx, s)
		}
	}
	if err == nil && slices.Contains(steps, Explaining) {
		s, err = explain(ctx, s)
	}
	if err == nil {
		s, err = returnToBug(ctx, reproduced, s)
	}
	return input.expandResult(s.noting(request.confinementNotes()...).finished()), err
}

func newState(request Request, options Options) state {
	request.Program = withPlainSpaces(request.Program)
	return state{request: request, options: options, started: cmp.Or(options.Started, time.Now()), result: Result{
		Version: ResultVersion, Verdict: interestingness.NotReproduced, Input: request.Name, Program: request.Program,
	}}
}

// withinBudget returns a context that ends when a share of the time that is left has passed.
func (s state) withinBudget(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if s.options.MaxTime == 0 {
		return context.WithCancel(ctx)
	}
	left := s.options.MaxTime - time.Since(s.started)
	return context.WithTimeoutCause(ctx, time.Duration(share*float64(left)), errOutOfTime)
}

// ranOutOfTime reports whether a step's error only says that the budget is spent.
func ranOutOfTime(ctx context.Context, err error) bool {
	return errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errOutOfTime)
}

func (s state) announce(step Step, detail string) {
	if s.options.Status != nil {
		s.options.Status(Status{step, detail, s.result})
	}
}

func (s state) noting(notes ...string) state {
	s.result.Notes = slices.Concat(s.result.Notes, notes)
	return s
}

func (s state) finished() Result {
	result := s.result
	if result.Seconds = time.Since(s.started).Seconds(); result.Stats != nil {
		stats := *result.Stats
		stats.Stages = nil
		for _, usage := range s.options.Pool.Usage() {
			stats.Stages = append(stats.Stages, StageStats{usage.Label, usage.Runs, usage.Time.Seconds()})
		}
		result.Stats = &stats
	}
	return result
}
