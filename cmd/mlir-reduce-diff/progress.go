package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"mlir-reduce-diff/reduce/task"
)

// progress shows what a job is doing: on a terminal in one line that is redrawn,
// and elsewhere in a line for each gain in ops and for whatever takes a while.
type progress struct {
	out     io.Writer
	columns int // 0 unless out is a terminal
	jobs    int
	started time.Time
	done    chan struct{}
	ticking conc.WaitGroup

	mu              sync.Mutex
	activity, shown string
	shownAt         time.Time
	ops             int
}

// startProgress returns a progress that keeps time by itself until it is stopped.
func startProgress(out io.Writer, jobs int) *progress {
	p := &progress{out: out, columns: terminalWidth(out), jobs: jobs, started: time.Now(), done: make(chan struct{})}
	p.shownAt = p.started
	p.ticking.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case now := <-ticks:
				p.tick(now)
			case <-p.done:
				return
			}
		}
	})
	return p
}

func (p *progress) stop() {
	close(p.done)
	p.ticking.Wait()
	p.clear()
}

func (p *progress) tick(now time.Time) {
	const pause, heartbeat = 900 * time.Millisecond, 30 * time.Second
	p.mu.Lock()
	defer p.mu.Unlock()
	// Each round of a reduction is a new activity, but only its gains are worth a line.
	news := p.activity != p.shown && p.ops == 0
	if quiet := now.Sub(p.shownAt); p.columns > 0 || quiet > heartbeat || quiet > pause && news {
		p.show(now)
	}
}

func (p *progress) show(now time.Time) {
	line := fmt.Sprintf("%6.1f s  %s", now.Sub(p.started).Seconds(), p.activity)
	p.shown, p.shownAt = p.activity, now
	if p.columns == 0 {
		writeText(p.out, line+"\n")
		return
	}
	p.clear()
	writeText(p.out, fmt.Sprintf("%.*s", p.columns-1, line)) // a line that wraps cannot be redrawn
}

func (p *progress) clear() {
	if p.columns > 0 {
		_, _ = io.WriteString(p.out, "\r\x1b[K")
	}
}

// doing names the activity.
func (p *progress) doing(activity string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity, p.ops = activity, 0
}

// sayf writes a line that stays.
func (p *progress) sayf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	writeText(p.out, fmt.Sprintf(format, args...))
	p.shown, p.shownAt = p.activity, time.Now()
}

func (p *progress) status(s task.Status) {
	p.doing(strings.TrimSpace(string(s.Step) + " " + s.Detail))
	if s.Step == task.Reducing && s.Detail != "" {
		p.sayf("%s %s.\n", s.Step, s.Detail)
	} else if s.Step == task.Reducing {
		p.sayf("%s: %s. Reducing %d ops with -j%d.\n", s.Input, headline(s.Verdict, s.On, s.Against), s.Ops, p.jobs)
	}
}

func (p *progress) round(r task.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity = fmt.Sprintf("%5d ops  %5d checks  %s", r.Ops, r.Checks, r.Pass)
	if r.Ops != p.ops {
		p.ops = r.Ops
		p.show(time.Now())
	}
}
