// Package judge gives the verdict on one setup, by running it. It is no library API, and may change.
package judge

import (
	"cmp"
	"context"
	"errors"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

// Judge is the [setup.Judge] that looks for a bug.
type Judge struct{ Options task.Options }

// OnlyAText is the note on a bug whose good side is a text of the user's.
const OnlyAText verdict.Remark = "It cannot be reduced: no toolchain prints the expected output, " +
	"and the program cannot be run as written, so nothing tells what a smaller one should print."

// RunOnceImported is the note on a program whose own dialect has no rules.
const RunOnceImported verdict.Remark = "What was run as written is the IR after the compiler's input phase, " +
	"since the program's own ops have no rules here."

// Diagnose implements [setup.Judge].
func (j Judge) Diagnose(ctx context.Context, s setup.Setup) (setup.Attempt, error) {
	if len(s.Request.Script) > 0 {
		return j.byScript(ctx, s)
	}
	a, err := j.byOutputs(ctx, s)
	if err != nil || !a.Disputed {
		return a, err
	}
	return j.opByOp(ctx, a)
}

// byOutputs judges the program as a whole.
func (j Judge) byOutputs(ctx context.Context, s setup.Setup) (setup.Attempt, error) {
	o := j.Options
	d, err := differential.Diagnose(ctx, differential.Config{
		Pool: o.Pool, Timeout: o.Timeout, Exact: o.Exact, Diagnostic: o.Diagnostic,
		Commands: s.Commands, Expected: s.Expected, Compiler: s.Compiler, Tolerance: s.Tolerance, Named: s.Flags,
		Screening: s.Guessed, Earlier: s.Earlier,
		Opt: s.Toolchain.Opt, Release: s.Toolchain.Release, Entry: s.Entry,
	}, s.Program.Text)
	if err != nil {
		return setup.Attempt{}, err
	}
	s.Earlier = nil // the attempt need not keep their outputs alive
	s.Program.Generic = cmp.Or(d.Generic, s.Program.Generic)
	a := setup.Attempt{
		Setup: s, Verdict: d.Kind, Reason: d.Reason.In(s.Program.Name), Remarks: d.Notes,
		Diagnosis: &d, Hopeless: d.Hopeless, Disputed: d.Disputed, Rejected: d.Rejected,
	}
	if fault := a.Fault(); fault != nil {
		a.Reason = verdict.Reason{Summary: fault.Message}
	}
	if d.Imported {
		a = a.Remarking(RunOnceImported)
	}
	if d.Unusable {
		a.Unusable = errors.New(a.Reason.String())
	}
	if d.Reference == symptom.ExpectedOutput {
		a.Irreducible = true
		a = a.Remarking(OnlyAText)
	}
	if good, bad := s.Commands.Baseline.Opt(), s.Commands.Variant.Opt(); good != bad && good != "" && bad != "" && !d.Compiling {
		a.BaselineToolchain = compilers.ToolchainOf(ctx, o.Pool, good)
	}
	return a, nil
}
