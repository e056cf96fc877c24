package interestingness

import (
	"slices"
	"sync"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/internal/symptom"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Evidence is what the exact commands made of a program.
type Evidence struct {
	Baseline, Variant Run // from a run that shows the bug, if there is one
	// Runs is how often the commands were run, and Shown how many of those runs showed the bug.
	Runs, Shown int
	// Passed lists the checks for undefined behaviour that were made, and found none.
	Passed []Check
	// Unchecked says why [Rules] is not among them, if the program has no fault either.
	Unchecked string
	// UncheckedPromise is one that the program may have broken, or "".
	UncheckedPromise string
	// FaultOf says whose doing the baseline's undefined behaviour is, if it has some.
	FaultOf Culpability
	// Meaning is what the program prints when it is run as written, or nil if that is not known.
	Meaning *string

	generic string // the program in that form, or ""
}

// Culpability says whose doing undefined behaviour is.
type Culpability = outcome.Culpability

// Any other value says that this is not known.
const (
	ProgramsFault  = outcome.ProgramsFault
	LoweringsFault = outcome.LoweringsFault
)

// Run is what one command made of a program.
type Run struct {
	pipeline.Outcome
	Crash *Signature // if it broke
	// Sanitized is what the interpreter made of the command's code, unless the program itself has a fault, which the baseline then holds.
	Sanitized sanitize.Result
	// Conforms says that the command printed what the program may print by the rules of its dialects,
	// and Deviates that it printed what the program may not. Both are false if that is not known.
	Conforms, Deviates bool
	// Recompiled is another compilation, if the bug is that the command disagrees with itself.
	Recompiled *pipeline.Outcome
}

// Stack returns the frames that have a name in what a tool has printed as it crashed, innermost first.
func Stack(stderr string) []string { return outcome.Stack(stderr) }

// Diagnostic returns the first error in what a tool has printed, without the names, types and numbers that a reduction changes. It is empty if there is none.
func Diagnostic(stderr string) string { return append(outcome.Diagnostics(stderr), "")[0] }

// Check is a way of looking for undefined behaviour.
type Check string

// The checks, as --json spells them.
const (
	Rules         = Check(symptom.Rules)         // the program as written, by the rules of its dialects
	Interpreted   = Check(symptom.Interpreter)   // the command's own code, in the interpreter
	PlainLowering = Check(symptom.PlainLowering) // a plain lowering, in the interpreter
	Repeated      = Check(outcome.Again)
	DirtyHeap     = Check(outcome.DirtyHeap)
	OtherStack    = Check(outcome.OtherStack)
	Optimized     = Check(outcome.Optimized)
)

func evidenceOf(bug symptom.Bug, tally symptom.Tally, run *symptom.Run, tolerance Tolerance) Evidence {
	e := Evidence{Baseline: runOf(run.Baseline), Variant: runOf(run.Variant), Runs: tally.Runs, Shown: len(tally.Shown), generic: run.Baseline.Generic}
	if fault := run.Baseline.Fault(); fault != nil {
		e.Baseline.Sanitized = sanitize.Result{Status: sanitize.Faulty, Fault: fault}
	}
	good, bad := run.Sides(bug.Bad)
	e.FaultOf, e.UncheckedPromise = run.Baseline.Culpability(), good.Written.UncheckedPromise
	if written := good.Written; written.Fault == nil {
		if e.Unchecked = written.Reason; written.Predicts() {
			e.Meaning = &written.Output
		}
		for _, side := range []*Run{&e.Baseline, &e.Variant} {
			legality := written.Judge(side.Stdout)
			side.Conforms, side.Deviates = legality == eval.Legal, legality == eval.Illegal && side.Ran
		}
	}
	if bug.Varies && bad.Recompiled != nil {
		varying := &e.Variant
		if bug.Bad == symptom.Baseline {
			varying = &e.Baseline
		}
		varying.Recompiled = &bad.Recompiled.Outcome
	}
	for _, check := range symptom.Passed(*good, outcome.Tolerance(tolerance)) {
		e.Passed = append(e.Passed, Check(check))
	}
	return e
}

func runOf(o outcome.Outcome) Run {
	run := Run{Outcome: o.Outcome, Sanitized: o.Interpreted}
	if o.Problem == outcome.Crashed {
		run.Crash = &o.Crash
	}
	return run
}

// evidenceLog holds the evidence on the latest few programs.
type evidenceLog struct {
	mu      sync.Mutex
	entries []logEntry
}

type logEntry struct {
	program  string
	evidence Evidence
}

func (l *evidenceLog) add(program string, evidence Evidence) {
	const kept = 16
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries[max(0, len(l.entries)-kept):], logEntry{program, evidence})
}

func (l *evidenceLog) find(program string) (Evidence, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.entries, func(e logEntry) bool { return e.program == program }); i >= 0 {
		return l.entries[i].evidence, true
	}
	return Evidence{}, false
}
