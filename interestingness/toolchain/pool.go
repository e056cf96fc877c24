package toolchain

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Pool keeps work within a number of jobs, and adds up where the time goes.
type Pool struct {
	*jobs
	guard *Guard // nil if all that it runs is the user's own
}

// jobs is what a pool shares with its guarded forms.
type jobs struct {
	slots  chan struct{}
	recent recentResults

	mu    sync.Mutex
	usage map[string]Usage
	// These are by tool.
	parts   map[string][]string
	natives map[string]string
	forkers map[string]*forker
}

// Usage is the cost of one kind of work.
type Usage struct {
	Label string
	Runs  int
	Time  time.Duration // CPU time
}

// NewPool returns a pool of that many jobs, or of one for each core if that is 0.
func NewPool(count int) *Pool {
	return &Pool{jobs: &jobs{
		slots:   make(chan struct{}, cmp.Or(count, runtime.NumCPU())),
		usage:   map[string]Usage{},
		parts:   map[string][]string{},
		natives: map[string]string{},
		forkers: map[string]*forker{},
	}}
}

// Jobs returns how much may run at once.
func (p *Pool) Jobs() int { return cap(p.slots) }

// Do runs work in this process as one job.
func (p *Pool) Do(ctx context.Context, label string, work func()) error {
	if err := p.acquire(ctx); err != nil {
		return err
	}
	defer p.release()
	runtime.LockOSThread() // so that the thread's CPU time is the work's
	defer runtime.UnlockOSThread()
	start := threadTime()
	work()
	p.record(label, threadTime()-start)
	return ctx.Err()
}

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}

// Usage returns the cost of each kind of work so far, the most expensive first.
func (p *Pool) Usage() []Usage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedFunc(maps.Values(p.usage), func(a, b Usage) int { return cmp.Compare(b.Time, a.Time) })
}

func (p *Pool) acquire(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case p.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Pool) release() { <-p.slots }

func (p *Pool) record(label string, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	usage := p.usage[label]
	p.usage[label] = Usage{label, usage.Runs + 1, usage.Time + took}
}
