package setup

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/repair"
)

// This file looks for undefined behaviour that no comparison has met, and for a bug beside undefined behaviour.

// mostRepairs is how many faults are taken out that only the interpreter of lowered code finds, since each takes a new verdict.
const mostRepairs = 3

// Fault returns the program's undefined behaviour, or nil.
func (a Attempt) Fault() *Fault {
	if a.Verdict != verdict.UndefinedInput || a.Diagnosis == nil {
		return nil
	}
	return TraceFault(a.Diagnosis.Baseline.Sanitized.Fault, a.Program.Name)
}

// unchangedProgram yields a program that the flag leaves as it is, with one command on both sides.
// Undefined behaviour can make even those differ, and is then what the user has seen.
func (l *level) unchangedProgram(ctx context.Context, chosen Attempt) setups {
	wasRun := slices.ContainsFunc(l.tried, func(a Attempt) bool { return a.rank() == compared })
	runsAsGiven := chosen.Program.hasMain() && chosen.Program.Harness == nil && chosen.Job(l.Options).Toolchain.Runner != ""
	if len(chosen.Flags) == 0 || chosen.rank() != unchanged || wasRun || !runsAsGiven {
		return none
	}
	command, err := chosen.Compiler.Plain(ctx, chosen.Job(l.Options))
	if err == nil && command.Empty() {
		return none
	}
	return onlyUnless(err, chosen.comparing(command, command).Noting(FlagHasNoEffect))
}

// withoutFaults yields the program with its undefined behaviour taken out in a few ways.
func (l *level) withoutFaults(ctx context.Context, faulty Attempt) setups {
	if faulty.Fault() == nil || l.repairs == mostRepairs || l.repairs == 0 && sidesAgree(faulty) {
		return none
	}
	l.announce("without the undefined behaviour")
	m, first, err := l.locateFault(ctx, faulty)
	if err != nil {
		return failing(err)
	}
	if m == nil {
		return none
	}
	d, s := faulty.Diagnosis, l.repairing(faulty)
	return func(yield func(Setup, error) bool) {
		var texts []string
		for mended := range repair.Attempts(ctx, m, first, d.Rules()) {
			text, err := d.Reader().Print(ctx, l.Options.Pool, mended.String(), l.Options.Timeout)
			if err == nil && (text == "" || slices.Contains(texts, text)) {
				continue
			}
			texts = append(texts, text)
			if len(texts) == 2 { // one search for the flag's place is enough
				s.Commands, s.Flags = d.Commands, nil
			}
			s.Program = s.Program.With(text)
			// A fault that is left has had its own repairs by then.
			if !yield(s, err) || l.retried[len(l.retried)-1].Fault() != nil && s.repairs < mostRepairs {
				return
			}
		}
		if ctx.Err() != nil {
			yield(s, ctx.Err())
		}
	}
}

// sidesAgree reports whether there is no difference but the fault.
func sidesAgree(a Attempt) bool {
	baseline, variant := a.Diagnosis.Baseline, a.Diagnosis.Variant
	return baseline.Ran && baseline.OK() && variant.OK() && !a.Tolerance.Differ(baseline.Stdout, variant.Stdout)
}

// repairing returns the setup in which to try a repaired program: on the same toolchain, with the commands yet to be worked out.
func (l *level) repairing(faulty Attempt) Setup {
	s := l.offered[0].at(compilersStage)
	s.Program = faulty.Program
	s.Function.Entry = ""
	s.Function.Inputs = nil
	s.toolchains = []toolchain.Toolchain{faulty.Toolchain}
	s.Request.Expected = nil // which is for the program with its fault
	s.repairs++
	if s.Program.Repaired == nil {
		s.Program.Repaired, s.Program.inputSize = faulty.Fault(), new(faulty.Program.InputSize())
		s = s.Noting(FaultTakenOut{*s.Program.Repaired})
	}
	return s
}

func showsBugBesideFault(faulty, repaired Attempt) bool {
	if repaired.Verdict != verdict.WrongCode && repaired.Verdict != verdict.Crash {
		return false
	}
	// What fails on both sides is not the difference that was asked about.
	return !repaired.Diagnosis.Commands.Baseline.OnlyReads() || faulty.Diagnosis.Commands.Baseline.OnlyReads()
}

// locateFault returns the program in generic form, or nil, and its fault if only lowered code shows that.
func (l *level) locateFault(ctx context.Context, faulty Attempt) (*mlirtext.Module, *eval.Fault, error) {
	reader, fault := faulty.Diagnosis.Reader(), faulty.Fault()
	if reader.Tool == "" {
		return nil, nil, nil
	}
	text, err := reader.Located(ctx, l.Options.Pool, faulty.Program.Text, l.Options.Timeout)
	if err != nil || text == "" {
		return nil, nil, err
	}
	m, err := mlirtext.Parse("", text)
	if err != nil {
		return nil, nil, err
	}
	m.Normalize()
	var first *eval.Fault
	for op := range m.Ops() {
		if !fault.AsWritten && first == nil && op.Origin() == (mlirtext.Position{Line: fault.Line, Column: fault.Column}) {
			first = &eval.Fault{Kind: eval.Kind(fault.Kind), Op: op}
		}
		op.DropLocations()
	}
	if first == nil && !fault.AsWritten {
		return nil, nil, nil
	}
	return m, first, nil
}
