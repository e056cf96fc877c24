package differential

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// Dispute has the tests for a closer look at a difference that lies within what the rules leave open.
type Dispute struct {
	// Refuted accepts a program that is wrong code by itself. Unexplained also accepts one
	// whose outputs differ in more than rounding, as long as nothing shows that to be allowed.
	Refuted, Unexplained *Test
}

// NewDispute takes a diagnosis that is disputed. The input is no wrong code yet, so the shortcuts only have to show its difference.
func NewDispute(ctx context.Context, d Diagnosis) (Dispute, error) {
	bugs, run := d.found.Dispute, d.found.Typical
	d.Kind, d.found.Bug = verdict.WrongCode, bugs.Differs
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
	return Dispute{testFor(bugs.Refuted), testFor(bugs.Unexplained)}, nil
}
