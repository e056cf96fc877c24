package setup

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
)

// Search is what stays the same for all setups of a request.
type Search struct {
	Judge     Judge
	Options   task.Options
	Compilers compilers.Table
}

// Find returns the first attempt that shows a bug, or else the one that says most.
// An error is a fault in the request, the input or the toolchain, or the end of ctx.
func (s Search) Find(ctx context.Context, request task.Request) (Attempt, error) {
	start := s.setupFor(request)
	found, err := s.try(ctx, expansions, start)
	if task.RanOutOfTime(ctx, err) {
		reason := verdict.Because("there is no verdict after %s", s.Options.MaxTime).
			Advising("Raise --max-time, or set a shorter --timeout if a tool or the program may never end.")
		return Attempt{Setup: start, Verdict: verdict.Inconclusive, Reason: reason, OutOfTime: true}, nil
	}
	if err == nil {
		err = found.Unusable
	}
	if errors.Is(err, exec.ErrNotFound) && s.hasNoTools(request) {
		err = errNoToolchain
	}
	if err != nil {
		return start.failed(err), err
	}
	return found, nil
}

// level is one choice while it is being made.
type level struct {
	Search
	Setup
	table []expansion

	// offered holds the alternatives so far, and tried what has come of them.
	offered []Setup
	tried   []Attempt
	ended   bool // by one that is enough

	retried  []Attempt
	replaced bool // by one of those

	outputs *[]releaseOutput    // once they have been looked for
	steps   []differential.Step // likewise
}

// try makes the choices that a setup leaves open, and returns the attempt that is chosen in the end.
func (s Search) try(ctx context.Context, table []expansion, setup Setup) (Attempt, error) {
	switch {
	case setup.conclusion != nil:
		return *setup.conclusion, nil
	case int(setup.stage) >= len(table):
		return s.Judge.Diagnose(ctx, setup)
	}
	row, l := table[setup.stage], &level{Search: s, Setup: setup, table: table}
	chosen, err := l.choose(ctx, row)
	for i := 0; i < len(row.retries) && err == nil; i++ {
		chosen, err = l.retry(ctx, row.retries[i], chosen)
	}
	if err != nil || row.review == nil {
		return chosen, err
	}
	return row.review(l, ctx, chosen)
}

// choose tries the alternatives until one is enough.
func (l *level) choose(ctx context.Context, row expansion) (Attempt, error) {
	for alternative, err := range row.alternatives(l, ctx) {
		if err != nil {
			return Attempt{}, err
		}
		alternative.stage = max(alternative.stage, l.stage+1)
		a, err := l.try(ctx, l.table, alternative)
		if err != nil && (!row.survivesErrors || ctx.Err() != nil) {
			return Attempt{}, err
		} else if err != nil {
			a = alternative.failed(err)
		}
		l.offered = append(l.offered, alternative)
		l.tried = append(l.tried, a)
		if row.enough != nil && row.enough(a) {
			l.ended = true
			return a, nil
		}
	}
	if len(l.tried) == 0 {
		return Attempt{}, fmt.Errorf("there is nothing to try in %s", l.Program.Name)
	}
	return best(l.tried, row.alike), nil
}

func (l *level) retry(ctx context.Context, r retry, chosen Attempt) (Attempt, error) {
	for setup, err := range r.setups(l, ctx, chosen) {
		var again Attempt
		if err == nil {
			again, err = l.try(ctx, l.table, setup)
		}
		switch optional := r.unfinished != nil; {
		case optional && task.RanOutOfTime(ctx, err):
			return chosen.Remarking(r.unfinished), nil
		case optional && err != nil:
			return chosen, ctx.Err()
		case err != nil:
			return chosen, err
		}
		l.retried = append(l.retried, again)
		if r.better(chosen, again) {
			l.replaced = true
			return again, nil
		}
	}
	return chosen, nil
}

// latest returns what has come of the alternative that was last yielded.
func (l *level) latest() Attempt { return l.tried[len(l.tried)-1] }

// forget drops the attempts so far, for alternatives that take their place.
func (l *level) forget() {
	l.offered = nil
	l.tried = nil
}

func (l *level) announce(format string, args ...any) {
	l.Options.Announce(task.Status{Step: task.Reproducing, Detail: fmt.Sprintf(format, args...), Input: l.Request.Name})
}
