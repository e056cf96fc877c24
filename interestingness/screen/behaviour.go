package screen

import (
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/internal/side"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// This file finds the variants that print something else than the level that they were made of.

// A baseline is interpreted for about as long as the runner would take to compile it, and a variant gets some times as long.
const (
	writtenSteps, loweredSteps = 300_000, 3_000_000
	variantAllowance           = 4
)

// behaviour is what a program was seen to do in one way of running it.
type behaviour struct {
	known  bool
	output string
	fault  string // why it did not get to the end
}

func (b behaviour) sound() bool { return b.known && b.fault == "" }

// observed is a program as it was run by the rules of its dialects, and after it was lowered.
type observed struct {
	text             string
	rules            eval.Result
	written, lowered behaviour
}

// comparison is a level with its variants.
type comparison struct {
	baseline *observed
	variants []*observed
}

// miscompiles returns the trials after which a program seems to do something else, grouped by how. It reports whether the program could be run.
func (s *Screen) miscompiles(ctx context.Context, c compiled) (groups [][]int, ran bool, err error) {
	if c.lowering.Empty() {
		return nil, false, nil
	}
	r := s.newRunner(c.lowering)
	comparisons := make([]comparison, len(c.levels))
	for i, l := range c.levels {
		comparisons[i].baseline = &observed{text: l.text}
		for _, v := range l.variants {
			comparisons[i].variants = append(comparisons[i].variants, &observed{text: v.text})
		}
	}
	if ran, err = r.establish(ctx, comparisons[0].baseline); !ran || err != nil {
		return nil, false, err
	}
	if err := r.observe(ctx, comparisons); err != nil {
		return nil, false, err
	}
	g := newGrouping()
	for i, l := range c.levels {
		var folded string // what -canonicalize gets wrong here
		for j, v := range l.variants {
			symptom := s.deviation(comparisons[0].baseline.rules, comparisons[i].baseline, comparisons[i].variants[j])
			if slices.ContainsFunc(v.trials, s.folds) {
				folded = symptom
			}
			switch {
			case symptom == "":
			case symptom == folded && symptom != unknowable: // most passes fold as they go
				g.add(symptom, v.trials...)
			default:
				g.add(v.text, v.trials...)
			}
		}
	}
	return g.groups, true, nil
}

func (s *Screen) folds(trial int) bool { return s.config.Trials[trial].String() == "-canonicalize" }

// unknowable is the deviation of a variant that could not be run as its baseline was.
const unknowable = "unknown"

// deviation says how a variant differs from its baseline in a way that the rules do not allow, or is empty.
func (s *Screen) deviation(rules eval.Result, baseline, variant *observed) string {
	runnable, compared := false, false
	for _, pair := range [][2]behaviour{{baseline.written, variant.written}, {baseline.lowered, variant.lowered}} {
		want, got := pair[0], pair[1]
		if runnable = runnable || want.sound(); !want.sound() || !got.known {
			continue
		}
		if compared = true; got.fault != "" {
			return "fails: " + got.fault
		}
		if s.config.Tolerance.Differ(want.output, got.output) {
			if legality, _ := rules.Compare(want.output, got.output); legality != eval.Legal {
				return "prints: " + got.output
			}
		}
	}
	if runnable && !compared {
		return unknowable
	}
	return ""
}

// runner runs the levels and variants of one program.
type runner struct {
	machine side.Machine
	batcher *side.Batcher
	method  side.Method
	// commands are the lowerings that are left to choose from. The first is used.
	commands []pipeline.Line
}

func (s *Screen) newRunner(lowering pipeline.Line) *runner {
	entry := side.OptionsFor(lowering)
	m := side.Machine{Pool: s.config.Pool, Timeout: s.timeout()}
	m.Rules = eval.Options{Entry: entry.Entry, PrintResult: entry.PrintResult, Release: s.config.Toolchain.Release, MaxSteps: writtenSteps}
	return &runner{
		machine: m, batcher: side.NewBatcher(m, &pipeline.Fusion{Opt: s.opt()}),
		method: side.Method{Nested: true, Interpret: true, Merged: true, MaxSteps: loweredSteps},
		// The plain lowering also takes what the passes bring in, but not rare ops.
		commands: []pipeline.Line{pipeline.PlainLowering(s.opt(), lowering), lowering},
	}
}

// establish runs the program as it is and settles how the others are run. It reports whether there is a baseline to compare with.
func (r *runner) establish(ctx context.Context, program *observed) (bool, error) {
	if err := r.asWritten(ctx, program); err != nil || program.written.fault != "" {
		return false, err
	}
	r.machine.Rules.MaxSteps *= variantAllowance
	for ; ; r.commands = r.commands[1:] {
		// What prints the time, or garbage, is no baseline.
		again := &observed{text: program.text}
		interpreted, err := r.lowered(ctx, program, again)
		if err != nil {
			return false, err
		}
		if program.lowered.known || len(r.commands) == 1 {
			if r.method.MaxSteps *= variantAllowance; interpreted.OutOfSteps {
				r.method.MaxSteps = 1
			}
			if program.lowered != again.lowered {
				program.lowered = behaviour{}
			}
			return program.written.sound() || program.lowered.sound(), nil
		}
	}
}

// observe runs all but the first baseline. The variants of the program as it is are always lowered too,
// since one may be right and yet trip a later pass. The others are lowered only if the rules do not settle them.
func (r *runner) observe(ctx context.Context, comparisons []comparison) error {
	program := comparisons[0].baseline
	var unsettled []*observed
	for i, c := range comparisons {
		if i > 0 && len(c.variants) > 0 && program.written.sound() {
			if err := r.asWritten(ctx, c.baseline); err != nil {
				return err
			}
		}
		if c.baseline.written.sound() {
			if err := r.asWritten(ctx, c.variants...); err != nil {
				return err
			}
		}
		some := slices.DeleteFunc(slices.Clone(c.variants), func(v *observed) bool { return i > 0 && v.written.known })
		if unsettled = append(unsettled, some...); i > 0 && len(some) > 0 {
			unsettled = append(unsettled, c.baseline)
		}
	}
	if !program.lowered.sound() {
		return nil
	}
	_, err := r.lowered(ctx, unsettled...)
	return err
}

func (r *runner) asWritten(ctx context.Context, programs ...*observed) error {
	for _, p := range programs {
		written, err := side.Examine(ctx, r.machine, p.text, "")
		if err != nil {
			return err
		}
		switch p.rules = written.Result; {
		case written.Fault != nil:
			p.written = behaviour{known: true, fault: fmt.Sprint(written.Fault.Op, " ", written.Fault.What)}
		case written.Status == eval.Aborted:
			p.written = behaviour{known: true, fault: written.Reason}
		case written.Status == eval.Clean && written.Predicts():
			p.written = behaviour{known: true, output: written.Output}
		}
	}
	return nil
}

// lowered lowers programs and runs them, in the interpreter where it can. It returns what that made of the first.
func (r *runner) lowered(ctx context.Context, programs ...*observed) (sanitize.Result, error) {
	if len(programs) == 0 {
		return sanitize.Result{}, nil
	}
	outcomes := make([]*outcome.Outcome, len(programs))
	for i, p := range programs {
		outcomes[i] = new(outcome.Of(p.text))
	}
	if err := side.Complete(ctx, side.Batched(r.batcher, r.method, r.commands[0]), outcome.Execute, outcomes...); err != nil {
		return sanitize.Result{}, err
	}
	for i, o := range outcomes {
		switch fault := o.Interpreted.Fault; {
		case fault != nil:
			programs[i].lowered = behaviour{known: true, fault: fmt.Sprint(fault.Op, " ", fault.What)}
		case o.Succeeded():
			programs[i].lowered = behaviour{known: true, output: outcome.MaskAddresses(o.Stdout)}
		case o.Ran && o.Broke():
			programs[i].lowered = behaviour{known: true, fault: o.Ending()}
		}
	}
	return outcomes[0].Interpreted, nil
}
