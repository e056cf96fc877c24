package interestingness

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// Dull is the verdict for a candidate that does not show the bug.
//
// Deprecated: Use [Uninteresting].
const Dull = Uninteresting

// Side is what one command made of a program.
//
// Deprecated: Use [Run].
type Side struct {
	pipeline.Outcome
	Sanitized sanitize.Result
	Signature string // in what way it broke, if it did
}

// Replay is what the exact commands make of a program.
//
// Deprecated: Use [Evidence].
type Replay struct {
	Kind              Kind
	Reason            string
	Baseline, Variant Side
}

// Case is a program with two commands, and the [Test] for what it shows.
//
// Deprecated: Use [Diagnosis] and [Differential].
type Case struct {
	Replay
	diagnosis Diagnosis
	test      *Differential
}

// Examine runs both commands on a program and finds out what, if anything, it shows.
// What could not be checked has the kind [NotReproduced].
//
// Deprecated: Use [Diagnose].
func Examine(ctx context.Context, config Config, program string) (*Case, error) {
	d, err := Diagnose(ctx, config, program)
	if err != nil {
		return nil, err
	}
	if !d.Kind.Reproduced() {
		d.Kind = NotReproduced
	}
	c := &Case{diagnosis: d, test: NewDifferential(d)}
	c.Replay = c.replay(d.Evidence)
	return c, nil
}

func (c *Case) replay(e Evidence) Replay {
	side := func(run Run) Side {
		s := Side{Outcome: run.Outcome, Sanitized: run.Sanitized}
		if run.Crash != nil {
			s.Signature = run.Crash.String()
		}
		return s
	}
	return Replay{c.diagnosis.Kind, c.diagnosis.Reason, side(e.Baseline), side(e.Variant)}
}

// Lines returns [Diagnosis.Commands].
func (c *Case) Lines() pipeline.Pair { return c.diagnosis.Commands }

// Generic returns [Diagnosis.Generic].
func (c *Case) Generic() string { return c.diagnosis.Generic }

// Opt returns [Diagnosis.Opt].
func (c *Case) Opt() pipeline.Stage { return c.diagnosis.Opt() }

// Timeout returns [Diagnosis.Timeout].
func (c *Case) Timeout() time.Duration { return c.diagnosis.Timeout }

// Swapped returns [Diagnosis.InBaseline].
func (c *Case) Swapped() bool { return c.diagnosis.InBaseline }

// Compiling returns [Diagnosis.Compiling].
func (c *Case) Compiling() bool { return c.diagnosis.Compiling }

// Start calls [Differential.Start].
func (c *Case) Start(ctx context.Context) (string, error) { return c.test.Start(ctx) }

// Shortcuts calls [Differential.Shortcuts].
func (c *Case) Shortcuts() []string { return c.test.Shortcuts() }

// Check calls [Differential.Check].
func (c *Case) Check(ctx context.Context, programs []string) ([]Verdict, error) {
	return c.test.Check(ctx, programs)
}

// Confirm calls [Differential.Confirm].
func (c *Case) Confirm(ctx context.Context, program string) (bool, error) {
	return c.test.Confirm(ctx, program)
}

// Observe calls [Differential.Observe].
func (c *Case) Observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]Observation, error) {
	return c.test.Observe(ctx, programs, probes)
}

// Rerun calls [Differential.Establish].
func (c *Case) Rerun(ctx context.Context, program, generic string) (Replay, bool, error) {
	e, shows, err := c.test.Establish(ctx, program, generic)
	return c.replay(e), shows, err
}

// TryLines calls [Differential.TryEach].
func (c *Case) TryLines(ctx context.Context, program string, pairs []pipeline.Pair) ([]bool, error) {
	return c.test.TryEach(ctx, program, pairs, Evidence{})
}

// ReplayWith calls [Differential.Try].
func (c *Case) ReplayWith(ctx context.Context, program string, lines pipeline.Pair) (Replay, bool, error) {
	e, shows, err := c.test.Try(ctx, program, lines, Evidence{})
	return c.replay(e), shows, err
}

// Preview returns what the two sides print for a program in generic form when another mlir-opt lowers it, if both run to the end.
func (c *Case) Preview(ctx context.Context, program, opt string) (r Replay, known bool, err error) {
	on := func(command pipeline.Line) pipeline.Line {
		command.Stages = append([]pipeline.Stage(nil), command.Stages...)
		for i := range command.Lowering().Stages {
			command.Stages[i].Tool = opt
		}
		return command
	}
	e, _, err := c.test.TryElsewhere(ctx, program, program, pipeline.Pair{Baseline: on(c.Lines().Baseline), Variant: on(c.Lines().Variant)})
	return c.replay(e), err == nil && e.Baseline.Ran && e.Baseline.OK() && e.Variant.Ran && e.Variant.OK(), err
}
