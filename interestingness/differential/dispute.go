package differential

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
)

// Examiner is a test that can also look at the values on the way.
type Examiner interface {
	interestingness.Test
	Shortcuts() []string
	Observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error)
}

// Dispute has the tests for a closer look at a difference that lies within what the rules leave open.
type Dispute struct {
	// Refuted accepts a program that is wrong code by itself. Unexplained also accepts one
	// whose outputs differ in more than rounding, as long as nothing shows that to be allowed.
	Refuted, Unexplained Examiner
	// Program is the input in the form that those take. It is nil if it has none.
	Program *mlirtext.Module
	// Open returns a program of that form in generic form, with the commands for it.
	Open func(program string) (string, pipeline.Pair)
}

func disputeOverCall(d Diagnosis) Dispute {
	testFor := func(bug symptom.Bug) (*Calls, *mlirtext.Module) {
		d.found.Bug = bug
		calls, closed, _ := NewCalls(d)
		return calls, closed
	}
	refuted, closed := testFor(d.found.Dispute.Refuted)
	unexplained, _ := testFor(d.found.Dispute.Unexplained)
	return Dispute{refuted, unexplained, closed, func(program string) (string, pipeline.Pair) {
		opened, own, _ := refuted.Open(program)
		return opened.Program, own.Commands
	}}
}

// NewDispute takes a diagnosis that is disputed. The input is no wrong code yet, so the shortcuts only have to show its difference.
func NewDispute(ctx context.Context, d Diagnosis) (Dispute, error) {
	bugs, run := d.found.Dispute, d.found.Typical
	d.Kind, d.found.Bug = verdict.WrongCode, bugs.Differs
	if _, calls := d.Call(); calls {
		return disputeOverCall(d), nil
	}
	m, err := mlirtext.Parse("", d.Generic)
	if err != nil {
		return Dispute{}, err
	}
	m.Normalize()
	t := New(d)
	exactly := func(o outcome.Outcome) bool {
		return !o.Ran || !(output.Tolerance{}).Differ(o.Interpreted.Output, o.Stdout)
	}
	if !exactly(run.Baseline) || !exactly(run.Variant) { // what is disputed may be the very digits in which the interpreter is off
		t.filter.shortcuts = slices.DeleteFunc(t.filter.shortcuts, func(s shortcut) bool { return s.method.Interpret })
	}
	t.control = d.Generic
	if err := t.prove(ctx, nil); err != nil {
		return Dispute{}, err
	}
	t.filter.stepsFailed = true // their proof would take the control
	testFor := func(bug symptom.Bug) *Test {
		return &Test{diagnosis: d, bug: bug, filter: t.filter, control: t.control}
	}
	asItIs := func(program string) (string, pipeline.Pair) { return program, d.Commands }
	return Dispute{testFor(bugs.Refuted), testFor(bugs.Unexplained), m, asItIs}, nil
}
