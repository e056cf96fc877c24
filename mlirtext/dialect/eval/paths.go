package eval

import (
	"cmp"
	"context"
	"fmt"

	"mlir-reduce-diff/mlirtext"
)

// This file runs a program once for each path that it may take, if a loose value is branched on or used as an index.

const mostPaths = 32

// fork is a place where a run relied on a loose value.
type fork struct {
	taken, ways int
	complete    bool
	rule        string
}

// paths is set for a program that may take several.
type paths struct {
	rule   string
	forked int  // how much of the output comes before they divide
	more   bool // not all have a prediction
}

// follow returns the choice of a loose scalar that this run goes on with. The first run keeps each as it is.
func (m *machine) follow(c cell) cell {
	all := m.choicesOf(c)
	ways := []uint64{c.bits}
	for _, bits := range all.values {
		if bits != c.bits {
			ways = append(ways, bits)
		}
	}
	if len(m.forks) == 0 {
		m.forked = len(m.output)
	}
	f := fork{ways: len(ways), complete: all.complete, rule: m.ruleOf(c.mark)}
	if len(m.forks) < len(m.route) {
		f.taken = m.route[len(m.forks)].taken
	}
	m.spend(16)
	m.forks = append(m.forks, f)
	return cell{bits: ways[f.taken]}
}

// nextRoute returns the forks of a run up to the last that has another way, with that taken. It is nil after the last path.
func nextRoute(forks []fork) []fork {
	for i := len(forks) - 1; i >= 0; i-- {
		forks[i].taken++
		if forks[i].taken < forks[i].ways {
			return forks[:i+1]
		}
	}
	return nil
}

// withOtherPaths adds what the other paths may print to the result of a first run that got to the end. Unless all are clean, it is unknown.
func withOtherPaths(ctx context.Context, module *mlirtext.Module, first *machine, r Result) Result {
	if len(first.forks) == 0 {
		return r
	}
	rule := first.forks[0].rule
	r.paths = paths{rule: rule + ", and the program's path depends on that", forked: first.forked}
	doubtf := func(format string, args ...any) Result {
		r.Status, r.Reason = Unknown, r.paths.rule+fmt.Sprintf(format, args...)
		r.paths.more, r.finished = true, false
		return r
	}
	complete := true
	for m := first; ; {
		for _, f := range m.forks {
			complete = complete && f.complete
		}
		route, opts := nextRoute(m.forks), first.Options
		if route == nil && complete {
			return r
		}
		opts.MaxSteps -= r.Steps
		if route == nil || len(r.predictions) == mostPaths || opts.MaxSteps <= 0 {
			return doubtf(" in more ways than were followed")
		}
		m = newMachine(ctx, module, opts)
		m.route = route
		other := m.runToEnd()
		r.Steps += other.Steps
		if other.Fault != nil {
			return doubtf(": on another path %s %s", other.Fault.Op.Name, other.Fault.What)
		} else if other.Status != r.Status || !other.finished {
			return doubtf(": on another path %s", other.Reason)
		}
		other.predictions[0].forced = true
		r.predictions = append(r.predictions, other.predictions[0])
	}
}

// withOtherWidth adds to the result of a clean run what the program does if index has another width.
func withOtherWidth(r, other Result, bits int) Result {
	const rule = "the width of index is the target's, and the commands differ in it"
	switch {
	case other.Status == Faulty:
		other.Fault.What += fmt.Sprintf(", if index has %d bits", bits)
		return other
	case other.Status != Clean:
		r.Status, r.Reason = Unknown, other.Reason
		r.paths, r.finished = paths{rule: rule, more: true}, false
	case other.Output != r.Output:
		r.paths.rule = cmp.Or(r.paths.rule, rule)
		r.predictions = append(r.predictions, other.predictions...)
	}
	return r
}
