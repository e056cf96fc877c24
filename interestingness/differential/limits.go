package differential

import (
	"context"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
)

// limits are the time limits for one run of a tool. Where the user gives one, it is the first two.
type limits struct {
	long  time.Duration // that a hang of the input and of the result must outlast once
	usual time.Duration
	short time.Duration // after which a shortcut takes a candidate for a hang
}

// firstRun runs both commands on the input, and takes the limits from the side that ends.
func firstRun(ctx context.Context, d Diagnosis, run *symptom.Run) (limits, error) {
	const leastLong, perLine, timesTheOther = 6 * time.Second, 20 * time.Millisecond, 50
	given := d.config.Timeout
	d.Timeout = given
	if given == 0 {
		d.Timeout = min(max(leastLong, perLine*time.Duration(strings.Count(d.input, "\n"))), toolchain.DefaultTimeout)
	}
	err := d.exact().complete(ctx, run, outcome.Execute)
	stopped := func(o outcome.Outcome) bool { return o.Limit == toolchain.TimeLimit }
	slowest := func() time.Duration { return max(run.Baseline.Slowest, run.Variant.Slowest) }
	longer := min(timesTheOther*slowest(), toolchain.DefaultTimeout)
	// How long a program should run is not known from a side that does not run it.
	stoppedAsItRan := run.Baseline.Ran && stopped(run.Baseline) || run.Variant.Ran && stopped(run.Variant)
	onlyOneRan := run.Baseline.Ran != run.Variant.Ran
	if stopped(run.Baseline) && stopped(run.Variant) || onlyOneRan && stoppedAsItRan {
		longer = toolchain.DefaultTimeout
	}
	eitherStopped := stopped(run.Baseline) || stopped(run.Variant)
	if err == nil && given == 0 && longer > 2*d.Timeout && eitherStopped {
		for _, o := range []*outcome.Outcome{&run.Baseline, &run.Variant} {
			if stopped(*o) {
				*o = o.Rewound()
			}
		}
		d.Timeout = longer
		err = d.exact().complete(ctx, run, outcome.Execute)
	}
	l := limits{long: d.Timeout, usual: given}
	if given == 0 && (run.Baseline.Crash.Hang || run.Variant.Crash.Hang) {
		l.usual = max(time.Second, 10*slowest()) // each run that shows the bug takes all of it
	} else if given == 0 {
		l.usual = toolchain.TimeoutAfter(slowest())
	}
	l.short = min(l.usual, max(300*time.Millisecond, 3*slowest()))
	return l, err
}

// Patience is how long some passes may take on a candidate before they are taken to hang.
func (d Diagnosis) Patience() time.Duration {
	if _, bad := d.found.Typical.Sides(d.found.Bad); bad.Crash.Hang {
		return d.limits.short
	}
	return d.Timeout
}
