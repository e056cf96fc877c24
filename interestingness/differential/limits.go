package differential

import (
	"cmp"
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

func stopped(o outcome.Outcome) bool { return o.Limit == toolchain.TimeLimit }

// firstRun runs both commands on the input, and takes the limits from the side that ends.
func firstRun(ctx context.Context, d Diagnosis, run *symptom.Run) (limits, error) {
	const leastLong, perLine = 6 * time.Second, 20 * time.Millisecond
	given := d.config.Timeout
	d.Timeout = cmp.Or(given, min(max(leastLong, perLine*d.lines()), toolchain.DefaultTimeout))
	err := d.exact().complete(ctx, run, outcome.Execute)
	// A side that ends at last may have a witness for the other.
	for err == nil && given == 0 && (stopped(run.Baseline) || stopped(run.Variant)) {
		var longer time.Duration
		if longer, err = d.witnessedLimit(ctx, run); err != nil || longer <= 2*d.Timeout {
			break
		}
		for _, o := range []*outcome.Outcome{&run.Baseline, &run.Variant} {
			if stopped(*o) {
				*o = o.Rewound()
			}
		}
		d.Timeout = longer
		err = d.exact().complete(ctx, run, outcome.Execute)
	}
	slowest := func() time.Duration { return max(run.Baseline.Slowest, run.Variant.Slowest) }
	l := limits{long: d.Timeout, usual: given}
	if given == 0 && (run.Baseline.Crash.Hang || run.Variant.Crash.Hang) {
		l.usual = max(time.Second, 10*slowest()) // each run that shows the bug takes all of it
	} else if given == 0 {
		l.usual = toolchain.TimeoutAfter(slowest())
	}
	l.short = min(l.usual, max(300*time.Millisecond, 3*slowest()))
	return l, err
}

func (d Diagnosis) lines() time.Duration { return time.Duration(strings.Count(d.input, "\n")) }

// witnessedLimit returns how long a side that has been stopped must take for that to be a hang. Slow is not hung, so that is far
// longer than its tools have taken on the other side. Without that, it goes by what they take for a trivial program.
func (d Diagnosis) witnessedLimit(ctx context.Context, run *symptom.Run) (time.Duration, error) {
	const timesAQuickRun, timesASlowRun, controlsAtLeast, linesPerControl = 50, 10, 20, 2
	other := max(run.Baseline.Slowest, run.Variant.Slowest)
	limit := max(min(timesAQuickRun*other, toolchain.DefaultTimeout), timesASlowRun*other)
	if d.Commands.Baseline.OnlyReads() {
		limit = timesAQuickRun * other
	}
	// How long a program should run is not known from a side that does not run it.
	stoppedAsItRan := run.Baseline.Ran && stopped(run.Baseline) || run.Variant.Ran && stopped(run.Variant)
	bothStopped := stopped(run.Baseline) && stopped(run.Variant)
	if bothStopped || stoppedAsItRan && run.Baseline.Ran != run.Variant.Ran {
		limit = max(limit, toolchain.DefaultTimeout)
	}
	hasNoLike := bothStopped || d.Commands.Baseline.OnlyReads() && !d.Commands.Variant.Plain()
	if !hasNoLike || run.Variant.Ran {
		return limit, nil
	}
	control, err := d.control(ctx, d.Commands.Variant.Lowering(), toolchain.DefaultTimeout)
	return max(limit, control.Slowest*(controlsAtLeast+d.lines()/linesPerControl)), err
}

// Patience is how long some passes may take on a candidate before they are taken to hang.
func (d Diagnosis) Patience() time.Duration {
	if _, bad := d.found.Typical.Sides(d.found.Bad); bad.Crash.Hang {
		return d.limits.short
	}
	return d.Timeout
}
