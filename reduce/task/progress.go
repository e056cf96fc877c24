package task

import (
	"context"
	"errors"
	"time"

	"mlir-reduce-diff/interestingness/verdict"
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
	Input  string // the program's name

	// The rest is set as a reduction begins. On and Against name the toolchains of the variant and of the baseline.
	Verdict     verdict.Kind
	On, Against string
	Ops         int
}

// Progress is the state of a reduction.
type Progress struct {
	Ops, Checks int
	Pass        string // the last reduction pass to gain
	Elapsed     time.Duration
}

// Announce tells the caller what the job turns to.
func (o Options) Announce(status Status) {
	if o.Status != nil {
		o.Status(status)
	}
}

// Stop is why a step was cut short, as --json spells it.
type Stop string

// The stops.
const (
	StoppedByMaxTime   Stop = "max-time"
	StoppedByInterrupt Stop = "interrupted"
)

var errOutOfTime = errors.New("the time is up")

// WithinBudget returns a context that ends when a share of the time that is left has passed.
func (o Options) WithinBudget(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if o.MaxTime == 0 {
		return context.WithCancel(ctx)
	}
	left := o.MaxTime - time.Since(o.Started)
	return context.WithTimeoutCause(ctx, time.Duration(share*float64(left)), errOutOfTime)
}

// RanOutOfTime reports whether a step's error only says that the budget is spent.
func RanOutOfTime(ctx context.Context, err error) bool {
	return errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errOutOfTime)
}
