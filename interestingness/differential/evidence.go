package differential

import (
	"slices"
	"sync"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// Evidence is what the exact commands made of a program.
type Evidence struct {
	Baseline, Variant Run // from a run that shows the bug, if there is one
	// Runs is how often the commands were run, and Shown how many of those runs showed the bug.
	Runs, Shown int
	// Passed lists the checks for undefined behaviour that were made, and found none.
	Passed []symptom.Check
	// Unchecked says why [symptom.Rules] is not among them, if the program has no fault either.
	Unchecked string
	// UncheckedPromise is one that the program may have broken, or "".
	UncheckedPromise string
	// FaultOf says whose doing the baseline's undefined behaviour is, if it has some.
	FaultOf outcome.Culpability
	// Meaning is what the program prints when it is run as written, or nil if that is not known.
	Meaning *string
	// Reference is set if the bug is a difference from what no command prints. The baseline's Stdout is then from there.
	Reference symptom.Reference
	// Stepwise says that the commands run nothing. The two runs are then those of the IR that they make, as it is written.
	Stepwise bool
	// Imported says that what was run as written is the IR after the compiler's first phase.
	Imported bool

	generic string // the program in that form, or ""
}

// Of returns the run of one side.
func (e Evidence) Of(role symptom.Role) Run {
	if role == symptom.Baseline {
		return e.Baseline
	}
	return e.Variant
}

// RightOutput returns what the variant's output is held against.
func (e Evidence) RightOutput() string {
	if !e.Baseline.Ran && e.Reference == "" && e.Meaning != nil {
		return *e.Meaning
	}
	return e.Baseline.Stdout
}

// Run is what one command made of a program.
type Run struct {
	pipeline.Outcome
	Crash *outcome.Signature // if it broke
	// Sanitized is what the interpreter made of the command's code, unless the program itself has a fault, which the baseline then holds.
	Sanitized sanitize.Result
	// Conforms says that the command printed what the program may print by the rules of its dialects,
	// and Deviates that it printed what the program may not. Both are false if that is not known.
	Conforms, Deviates bool
	// Recompiled is another compilation, if the bug is that the command disagrees with itself.
	Recompiled *pipeline.Outcome
}

func evidenceOf(bug symptom.Bug, tally symptom.Tally, run *symptom.Run, tolerance output.Tolerance) Evidence {
	e := Evidence{
		Baseline: runOf(run.Baseline),
		Variant:  runOf(run.Variant),
		Runs:     tally.Runs,
		Shown:    len(tally.Shown),
		generic:  run.Baseline.Generic,
	}
	if fault := run.Baseline.Fault(); fault != nil {
		e.Baseline.Sanitized = sanitize.Result{Status: sanitize.Faulty, Fault: fault}
	}
	good, bad := run.Sides(bug.Bad)
	e.FaultOf, e.UncheckedPromise = run.Baseline.Culpability(), good.Written.UncheckedPromise
	if written := good.Written; written.Fault == nil {
		e.Unchecked = written.Reason
		if written.Predicts() {
			e.Meaning = new(written.OutputLike(bad.Stdout))
		}
		for _, side := range []*Run{&e.Baseline, &e.Variant} {
			legality := written.Judge(side.Stdout)
			side.Conforms, side.Deviates = legality == eval.Legal, legality == eval.Illegal && side.Ran
		}
	}
	switch {
	case bug.Reference == symptom.ExpectedOutput:
		e.Reference, e.Baseline.Stdout = bug.Reference, *good.Expected
	case bug.Reference == symptom.AsWritten && e.Meaning != nil:
		e.Reference, e.Baseline.Stdout = bug.Reference, *e.Meaning
	}
	if bug.Varies && bad.Recompiled != nil {
		varying := &e.Variant
		if bug.Bad == symptom.Baseline {
			varying = &e.Baseline
		}
		varying.Recompiled = &bad.Recompiled.Outcome
	}
	if bug.Stepwise {
		e.takeStep(good.Made, bad.Made, tolerance)
	}
	e.Imported = good.Written.Imported
	e.Passed = symptom.Passed(*good, tolerance)
	return e
}

// takeStep puts the runs of the IR before and after a step in the place of the commands' own. Either may be nil.
func (e *Evidence) takeStep(before, after *outcome.Outcome, tolerance output.Tolerance) {
	e.Stepwise = true
	e.Baseline.Conforms, e.Variant.Conforms = false, false
	if before == nil || after == nil {
		return
	}
	for run, made := range map[*Run]*outcome.Outcome{&e.Baseline: before, &e.Variant: after} {
		run.Ran, run.Stdout = made.Ran, made.Stdout
		if fault := symptom.FaultIn(*made); fault != nil {
			run.Sanitized = sanitize.Result{Status: sanitize.Faulty, Fault: fault}
		} else if made.Ran {
			run.Sanitized.Status = sanitize.Clean
		}
	}
	legality := symptom.JudgeStep(*before, *after, tolerance)
	e.Baseline.Conforms = before.Ran
	e.Variant.Conforms, e.Variant.Deviates = legality == eval.Legal, legality == eval.Illegal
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
