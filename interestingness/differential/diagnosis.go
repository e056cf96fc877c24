// Package differential is the judge. [Diagnose] finds out what a program shows under two commands, and
// [Test] is the test for that. It is no library API, and may change.
//
// Running and judging are kept apart. Sides run programs and know nothing of bugs; symptoms judge
// what was seen and start no process. This package only passes work between them.
package differential

import (
	"context"
	"regexp"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// Config says how two commands are run and compared.
type Config struct {
	Pool *toolchain.Pool
	// Commands may lack a baseline. The good side is then the program as written, or Expected if that is not nil.
	Commands pipeline.Pair
	Expected *string
	// Compiler is the one whose commands those are.
	Compiler  compiler.Compiler
	Tolerance output.Tolerance
	Timeout   time.Duration // for one run; if zero, it is set from the first
	Exact     bool          // use no shortcuts
	// Entry is the function to run as written if the commands run none. By default it is @main.
	Entry string
	// Screening is for commands that are only a guess: if they behave alike, nothing more is found out.
	Screening bool
	// Earlier has diagnoses of other guesses. A command that one of those has run on the same program need not have its first run again.
	Earlier []*Diagnosis
	// Opt is the mlir-opt for a plain lowering where the commands name none.
	Opt string
	// Release is that of the toolchain, or 0 if it is not known.
	Release int
	// Named, if not empty, holds the only passes that are the user's. The failure of any other is no finding.
	Named []pipeline.Pass
	// Diagnostic, if not nil, is what the error of a pass must match, in place of being the same as the input's.
	Diagnostic *regexp.Regexp
}

func (c Config) criteria() symptom.Criteria {
	return symptom.Criteria{Tolerance: c.Tolerance, Named: c.Named, Diagnostic: c.Diagnostic}
}

// Diagnosis is what a program shows under two commands. Nothing changes it.
type Diagnosis struct {
	Kind   verdict.Kind
	Reason verdict.Reason
	Notes  []verdict.Note
	Evidence

	// Commands are those that show it. If the variant only goes wrong on a dirty heap, their runners have been given one.
	Commands pipeline.Pair
	Generic  string        // the program in generic form; empty if it has none
	Timeout  time.Duration // for one run

	// InBaseline says that the baseline is the side that goes wrong, and
	// Blame, if it is not empty, why that side must be the one at fault.
	InBaseline bool
	Blame      string
	// Compiling says that the bug shows before the program is run, and Varies that it shows in one side's disagreeing with itself.
	Compiling, Varies bool
	// Culprit is the pass at which compiling fails, or nil. For a crash it takes [Locate].
	Culprit *pipeline.Culprit
	// Unusable says that a pass, a tool or a library is missing. Hopeless says that
	// the program itself is why nothing can be told, so that other commands will do no better.
	Unusable, Hopeless bool

	// Disputed says that the verdict rests on what the rules leave open, so that a miscompile may hide in it.
	Disputed bool
	// Rejected says that the toolchain does not read the program.
	Rejected bool

	config       Config
	input        string
	found        symptom.Finding
	limits       limits
	purpose      toolchain.Purpose // of the runs of the commands
	long         bool              // the input would outlast the interpreters, so they give up early
	batchers     *batchers         // nil if there are no shortcuts
	onlyFunction string            // of the input, if that has but one
	dismissed    bool              // the commands were a guess, and behaved alike in their only run
	previewed    *symptom.Run      // the generic form, as far as the fastest shortcut has taken it
}

// Diagnose runs both commands on a program as often as it takes to tell what, if anything, it shows.
func Diagnose(ctx context.Context, config Config, program string) (Diagnosis, error) {
	d := Diagnosis{Commands: config.Commands, Timeout: config.Timeout, config: config, input: program}
	if d.Commands.Baseline.Empty() {
		d.Commands.Baseline = d.readerFor(d.Commands.Variant)
	}
	first := d.recalled()
	d.config.Earlier = nil // this diagnosis need not keep their outputs alive
	var limits limits
	execute := func(ctx context.Context) (err error) {
		if limits.long == 0 {
			limits, err = firstRun(ctx, d, first)
		}
		return err
	}
	var fusions []*pipeline.Fusion
	setUp := func(ctx context.Context) (err error) {
		if !config.Exact && fusions == nil {
			fusions, err = fuse(ctx, config.Pool, d.Commands)
		}
		return err
	}
	if config.Screening {
		tasks := []together.Task{execute}
		if !d.Commands.Variant.MayRun() { // such commands leave a job free, and are seldom tried unless they fail
			tasks = append(tasks, setUp)
		}
		if err := together.Run(ctx, tasks...); err != nil {
			return d, err
		}
		if found, dismissed := symptom.Dismiss(first, config.Tolerance); dismissed {
			guess := d.with(found)
			guess.dismissed = true
			if first.Variant.Slowest >= symptom.SlowRun {
				return guess, nil
			}
			if _, differs, err := d.onDirtyHeap(ctx, first); err != nil || !differs {
				return guess, err
			}
		}
	}
	var generic string
	err := together.Run(ctx, execute, func(ctx context.Context) (err error) {
		if opt := d.Opt(); opt.Tool != "" {
			generic, err = opt.Generic(ctx, config.Pool, program, config.Timeout)
		}
		return err
	}, setUp)
	if err != nil {
		return d, err
	}
	d.Generic, d.Timeout, d.limits = generic, limits.usual, limits
	if d.caller() != nil {
		d.onlyFunction = onlyFunctionIn(generic)
	}
	d.long = first.Variant.Ran && isLong(generic, d.Rules().Entry)
	first.Baseline.Generic, first.Variant.Generic = generic, generic
	d.batchers = newBatchers(d.machine(), fusions)
	if d.previewed, err = d.forecast(ctx, first); err != nil {
		return d, err
	}
	if d, err = d.classify(ctx, first); err != nil {
		return d, err
	}
	return d.unlessTheCommandIsAtFault(ctx)
}

// recalled returns a first run of the input, with those of its sides that an earlier guess has run to their end.
func (d Diagnosis) recalled() *symptom.Run {
	run := symptom.RunOf(d.input)
	same := func(a, b pipeline.Command) bool { return a.Shell("") == b.Shell("") }
	for _, earlier := range d.config.Earlier {
		if earlier == nil || !earlier.dismissed || earlier.input != d.input {
			continue
		}
		if seen := earlier.found.Typical.Baseline; seen.Succeeded() && same(earlier.Commands.Baseline, d.Commands.Baseline) {
			run.Baseline = seen
		}
		if seen := earlier.found.Typical.Variant; seen.Succeeded() && same(earlier.Commands.Variant, d.Commands.Variant) {
			run.Variant = seen
		}
	}
	return run
}

// forecast interprets the input by the fastest shortcut. That is cheaper than by the exact commands, and gives the shortcut its trial.
func (d Diagnosis) forecast(ctx context.Context, first *symptom.Run) (*symptom.Run, error) {
	if d.batchers == nil || d.Generic == "" || !first.Baseline.Succeeded() || !first.Variant.Ran {
		return nil, nil
	}
	run := symptom.RunOf(d.Generic)
	method := runningMethods[0]
	method.MaxSteps = d.machine().MaxSteps
	err := d.batchers.sides(method, d.Commands, false).complete(ctx, run, outcome.Interpret)
	reuseInterpreted(first, run.Baseline.Interpreted, run.Variant.Interpreted, false)
	return run, err
}

// reuseInterpreted gives a run what the interpreter has seen before. Faults are left out unless they need no locations.
func reuseInterpreted(run *symptom.Run, baseline, variant sanitize.Result, faults bool) {
	for o, seen := range map[*outcome.Outcome]sanitize.Result{&run.Baseline: baseline, &run.Variant: variant} {
		if seen.Fault == nil || faults && strings.HasPrefix(seen.Fault.Op, "llvm.") {
			o.Forecast = seen
		}
	}
}

func (d Diagnosis) classify(ctx context.Context, first *symptom.Run) (Diagnosis, error) {
	found, err := d.exact().classify(ctx, first, d.config.criteria())
	if err == nil {
		found, err = d.unlessRecoded(ctx, found)
	}
	if err != nil || found.Verdict != verdict.NotReproduced {
		return d.with(found).unlessRejected(), err
	}
	dirty, differs, err := d.onDirtyHeap(ctx, found.Typical)
	if err != nil || !differs {
		return d.with(found), err
	}
	rewound := &symptom.Run{Baseline: found.Typical.Baseline.Rewound(), Variant: found.Typical.Variant.Rewound()}
	there, err := dirty.exact().classify(ctx, rewound, d.config.criteria())
	if there.Symptom == nil {
		return d.with(found), err
	}
	return dirty.with(there), err
}

// onDirtyHeap returns the diagnosis with junk in its runners' fresh memory, and whether the variant then prints something else.
func (d Diagnosis) onDirtyHeap(ctx context.Context, run *symptom.Run) (dirty Diagnosis, differs bool, err error) {
	baseline, baselineOK := side.OnDirtyHeap(d.Commands.Baseline)
	variant, variantOK := side.OnDirtyHeap(d.Commands.Variant)
	bothRan := run.Baseline.Succeeded() && run.Variant.Succeeded()
	if !baselineOK || !variantOK || !bothRan || run.Variant.Corroborated {
		return d, false, nil
	}
	d.Commands = pipeline.Pair{Baseline: baseline, Variant: variant}
	again := run.Variant.Rewound()
	err = side.Complete(ctx, d.exact().variant, outcome.Execute, &again)
	return d, again.Succeeded() && d.config.Tolerance.Differ(run.Baseline.Stdout, again.Stdout), err
}

func (d Diagnosis) with(found symptom.Finding) Diagnosis {
	if found.Typical == nil {
		return d
	}
	d.found = found
	d.Kind = found.Verdict
	d.Reason = found.Reason
	d.Notes = found.Notes
	d.Evidence = evidenceOf(found.Bug, found.Tally, found.Typical, d.config.Tolerance)
	d.InBaseline = found.Bad == symptom.Baseline
	d.Blame = found.Blame
	d.Compiling = found.Compiling
	d.Varies = found.Varies
	d.Unusable, d.Hopeless = found.Unusable, found.Hopeless
	d.Disputed = found.Dispute != nil && d.Generic != ""
	if _, bad := found.Typical.Sides(found.Bad); found.Compiling {
		d.Culprit = bad.Culprit
	}
	return d
}

// unlessRejected tells a toolchain that does not even read the program from one that fails on it later.
func (d Diagnosis) unlessRejected() Diagnosis {
	unread := d.Generic == "" && d.Opt().Tool != ""
	if d.Kind != verdict.Inconclusive || d.Unusable || !unread {
		return d
	}
	for _, run := range []Run{d.Baseline, d.Variant} {
		if run.Status != 0 && strings.Contains(run.Stderr, "error:") {
			d.Kind, d.Reason = verdict.NotReproduced, verdict.Failing("the toolchain does not accept the program: ", run.Outcome)
			d.Rejected = true
			break
		}
	}
	return d
}

// ReasonOn returns the reason for a smaller program that shows the same. An error changes its types and lines with that.
func (d Diagnosis) ReasonOn(e Evidence) verdict.Reason {
	reason := d.Reason
	if reason.Failure != nil && !e.Of(d.Bad()).OK() {
		reason.Failure = new(e.Of(d.Bad()).Failure())
	}
	return reason
}

// Bad returns the side that goes wrong.
func (d Diagnosis) Bad() symptom.Role {
	if d.InBaseline {
		return symptom.Baseline
	}
	return symptom.Variant
}

// mayDependOnAddresses reports whether runs have disagreed, so that the one layout which all forks of a tool share could hide the bug.
func (d Diagnosis) mayDependOnAddresses() bool { return d.Varies || d.Shown < d.Runs }
