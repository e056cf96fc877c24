package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"mlir-reduce-diff/reduce/finding"
)

// progress shows how a reduction goes: on a terminal in one line that is
// redrawn, and elsewhere in a line for each gain in ops.
type progress struct {
	console
	live    bool
	lastOps int
	lastAt  time.Duration
}

func newProgress(c console) *progress {
	file, ok := c.stderr.(*os.File)
	return &progress{console: c, live: ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

const clearLine = "\r\x1b[K"

func (p *progress) update(now finding.Progress) {
	const heartbeat = 30 * time.Second
	line := fmt.Sprintf("%6.1f s  %5d ops  %5d checks  %s", now.Elapsed.Seconds(), now.Ops, now.Checks, now.Pass)
	if p.live {
		_, _ = fmt.Fprint(p.stderr, clearLine, line)
	} else if now.Ops != p.lastOps || now.Elapsed-p.lastAt > heartbeat {
		p.lastOps, p.lastAt = now.Ops, now.Elapsed
		p.sayf("%s\n", line)
	}
}

// announce fills a wait that has no figures to show.
func (p *progress) announce(activity string) {
	if p.live {
		p.sayf("%s...", activity)
	}
}

func (p *progress) finish() {
	if p.live {
		_, _ = fmt.Fprint(p.stderr, clearLine)
	}
}
