package interestingness

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/internal/side"
	"mlir-reduce-diff/interestingness/internal/symptom"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Kind is what a program shows.
type Kind string

// The kinds, as --json spells them.
const (
	WrongCode              = Kind(symptom.WrongCode)
	Crash                  = Kind(symptom.Crash)
	InvalidIR              = Kind(symptom.InvalidIR)    // the program verifies, and the IR after a pass does not
	CompileError           = Kind(symptom.CompileError) // the program verifies, and a pass fails
	UndefinedInput         = Kind(symptom.UndefinedInput)
	AllowedDifference      = Kind(symptom.AllowedDifference) // the program is defined, and both results are legal
	NotReproduced          = Kind(symptom.NotReproduced)
	Inconclusive           = Kind(symptom.Inconclusive) // it could not be checked
	Accepted          Kind = "interesting"              // by a script
)

// Reproduced reports whether there is anything to reduce.
func (k Kind) Reproduced() bool { return k != "" && k != NotReproduced && k != Inconclusive }

// Config says how two commands are run and compared.
type Config struct {
	Pool      *toolchain.Pool
	Lines     pipeline.Pair
	Tolerance Tolerance
	Timeout   time.Duration // for one run; if zero, it is set from the first
	Exact     bool          // use no shortcuts
	// Screening is for commands that are only a guess: if they behave alike, nothing more is found out.
	Screening bool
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
	return symptom.Criteria{Tolerance: outcome.Tolerance(c.Tolerance), Named: c.Named, Diagnostic: c.Diagnostic}
}

// Diagnosis is what a program shows under two commands. Nothing changes it.
type Diagnosis struct {
	Kind Kind
	// Reason is the fault, the crash, or why there is no bug. It is empty if the outputs simply differ.
	Reason string
	Notes  []string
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

	// Defined is for a caller to set who has run a program as written, with the inputs that the commands give it.
	Defined bool

	config    Config
	input     string
	found     symptom.Finding
	limits    limits
	long      bool         // the input would outlast the interpreters, so they give up early
	batchers  *batchers    // nil if there are no shortcuts
	previewed *symptom.Run // the generic form, as far as the fastest shortcut has taken it
}

// Diagnose runs both commands on a program as often as it takes to tell what, if anything, it shows.
func Diagnose(ctx context.Context, config Config, program string) (Diagnosis, error) {
	d := Diagnosis{Commands: config.Lines, Timeout: config.Timeout, config: config, input: program}
	first := symptom.RunOf(program)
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
		if found, dismissed := symptom.Dismiss(first, outcome.Tolerance(config.Tolerance)); dismissed {
			if first.Variant.Slowest >= symptom.SlowRun {
				return d.with(found), nil
			}
			if _, differs, err := d.onDirtyHeap(ctx, first); err != nil || !differs {
				return d.with(found), err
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
	d.long = first.Variant.Ran && isLong(generic, d.Rules().Entry)
	first.Baseline.Generic, first.Variant.Generic = generic, generic
	d.batchers = newBatchers(d.machine(), fusions)
	if d.previewed, err = d.forecast(ctx, first); err != nil {
		return d, err
	}
	return d.classify(ctx, first)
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
	foretell(first, run.Baseline.Interpreted, run.Variant.Interpreted, false)
	return run, err
}

// foretell gives a run what the interpreter has seen before. Faults are left out unless they need no locations.
func foretell(run *symptom.Run, baseline, variant sanitize.Result, faults bool) {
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
	if err != nil || found.Verdict != symptom.NotReproduced {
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
	if !baselineOK || !variantOK || !run.Baseline.Succeeded() || !run.Variant.Succeeded() || run.Variant.Corroborated {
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
	d.found, d.Kind, d.Reason, d.Notes = found, Kind(found.Verdict), found.Reason, found.Notes
	d.Evidence = evidenceOf(found.Bug, found.Tally, found.Typical, d.config.Tolerance)
	d.InBaseline, d.Blame, d.Compiling, d.Varies = found.Bad == symptom.Baseline, found.Blame, found.Compiling, found.Varies
	d.Unusable, d.Hopeless = found.Unusable, found.Hopeless
	if _, bad := found.Typical.Sides(found.Bad); found.Compiling {
		d.Culprit = bad.Culprit
	}
	return d
}

// unlessRejected tells a toolchain that does not even read the program from one that fails on it later.
func (d Diagnosis) unlessRejected() Diagnosis {
	for _, run := range []Run{d.Baseline, d.Variant} {
		if d.Kind == Inconclusive && !d.Unusable && d.Generic == "" && d.Opt().Tool != "" && run.Status != 0 && strings.Contains(run.Stderr, "error:") {
			d.Kind, d.Reason = NotReproduced, "the toolchain does not accept the program: "+run.Failure()
		}
	}
	return d
}

// Opt returns the commands' first mlir-opt without its passes. It has no tool if they name none.
func (d Diagnosis) Opt() pipeline.Stage {
	command := d.Commands.Variant
	if command.Lowering().Plain() {
		return command.Stages[0].Bare()
	}
	return pipeline.Stage{Tool: command.Opt()}
}

// Reader is [Diagnosis.Opt], with the toolchain's tool where the commands name none.
func (d Diagnosis) Reader() pipeline.Stage {
	opt := d.Opt()
	opt.Tool = cmp.Or(opt.Tool, d.config.Opt)
	return opt
}

// Rules returns the options under which a program that is run as written does what the commands ask for.
func (d Diagnosis) Rules() eval.Options {
	command := d.Commands.Baseline
	if !command.MayRun() {
		command = d.Commands.Variant
	}
	runner := side.OptionsFor(pipeline.PlainLowering(pipeline.Stage{}, command))
	rules := eval.Options{Entry: runner.Entry, PrintResult: runner.PrintResult, Release: d.config.Release}
	rules.Reassociation = cmp.Or(d.Commands.Variant.Reassociation(), d.Commands.Baseline.Reassociation())
	widths := slices.Concat(command.IndexWidths(), d.Commands.Variant.IndexWidths(), []int{0})
	rules.IndexBits = widths[0]
	for _, width := range widths {
		if width != 0 && width != rules.IndexBits {
			rules.OtherIndexBits = width
		}
	}
	return rules
}

func (d Diagnosis) machine() side.Machine {
	m := side.Machine{Pool: d.config.Pool, Timeout: d.Timeout, Reader: d.Reader(), Rules: d.Rules()}
	if d.Defined {
		m.Written = &outcome.Written{Result: eval.Result{Status: eval.Clean}}
	} else if d.Commands.Variant.PrintsResults() {
		m.Written = &outcome.Written{Result: eval.Result{Reason: "its inputs are on the command line"}}
	}
	if d.long {
		m.MaxSteps, m.Rules.MaxSteps = slowSteps, slowSteps
	}
	return m
}

// isLong reports whether neither interpreter would get to the end of a program in generic form.
func isLong(generic, entry string) bool {
	const interpretable = 20_000_000
	m, err := mlirtext.Parse("", generic)
	return err == nil && dialect.Work(m, entry) > interpretable
}

func (d Diagnosis) exact() sides { return exactSides(d.machine(), d.Commands, d.reference()) }

// reference returns a plain lowering, unless the baseline is one or there is no tool for it.
func (d Diagnosis) reference() pipeline.Line {
	opt, like := d.Reader(), d.Commands.Baseline
	_, runs := like.Runner()
	if opt.Tool == "" || d.Commands.Variant.PrintsResults() || runs && !slices.ContainsFunc(like.Passes(), func(p pipeline.Pass) bool { return !p.Ordinary() }) {
		return pipeline.Line{}
	}
	if like.Plain() && !runs {
		like = d.Commands.Variant
	}
	return pipeline.PlainLowering(opt, like)
}
