package toolchain

import (
	"context"
	"sync/atomic"
	"time"
)

// watchTime ends a run that takes too long. It counts ticks and not the clock,
// so that the time for which this process is suspended, as by Ctrl-Z, is not held against the run.
func watchTime(ctx context.Context, limit time.Duration, restart *atomic.Bool, stop context.CancelCauseFunc) {
	const leastTicks, longestTick = 20, 100 * time.Millisecond
	tick := max(min(limit/leastTicks, longestTick), time.Millisecond)
	var spent time.Duration
	every(ctx, tick, func() {
		spent += tick
		if restart.Swap(false) {
			spent = 0
		} else if spent >= limit {
			stop(TimeLimit)
		}
	})
}

// watchMemory polls, because an rlimit would stop sanitizer builds of the tools from starting.
func watchMemory(ctx context.Context, leader, limit int, stop context.CancelCauseFunc) {
	every(ctx, 250*time.Millisecond, func() {
		if residentBytes(startedBy(leader)) > limit {
			stop(MemoryLimit)
		}
	})
}

// every calls look once a period until ctx ends. Periods that are missed are not made up for.
func every(ctx context.Context, period time.Duration, look func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			look()
		}
	}
}
