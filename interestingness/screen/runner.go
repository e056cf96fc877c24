package screen

import (
	"context"
	"errors"
	"slices"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// A baseline is interpreted for about as long as the runner would take to compile it, and a variant gets some times as long.
const (
	writtenSteps, loweredSteps = 300_000, 3_000_000
	variantAllowance           = 4
)

// runner runs the levels and variants of one program.
type runner struct {
	planner lowering.Planner
	machine side.Machine
	batcher *side.Batcher
	method  side.Method
	// own is the lowering with only the passes that the program needs, and shared the one for all its variants.
	own, shared pipeline.Command
}

func (s *Screen) newRunner(own pipeline.Command) *runner {
	entry := side.OptionsFor(own)
	m := side.Machine{Pool: s.config.Pool, Timeout: s.timeout(), MaxSteps: loweredSteps, Purpose: toolchain.Trial}
	m.Rules = eval.Options{Entry: entry.Entry, PrintResult: entry.PrintResult, Release: s.config.Toolchain.Release, MaxSteps: writtenSteps}
	return &runner{
		planner: s.planner(), machine: m, batcher: side.NewBatcher(m, &pipeline.Fusion{Opt: s.opt()}),
		method: side.Method{Nested: true, Interpret: true, Merged: true, MaxSteps: loweredSteps},
		// The plain lowering also takes what the passes bring in, but not rare ops.
		own: own, shared: lowering.PlainLowering(s.opt(), own),
	}
}

// establish runs the program as it is and decides how the others are run. If there is no baseline to compare with, it says why.
func (r *runner) establish(ctx context.Context, program *observed) (NotRun, error) {
	written, err := side.Examine(ctx, r.machine, program.text, "")
	program.written = outcome.OfWritten(written)
	if err != nil || program.written.Problem == outcome.Crashed {
		return NotRun{Why: Undefined}, err
	}
	// It is run twice, since what prints the time is no baseline.
	again := &observed{text: program.text}
	err = r.lowered(ctx, r.shared, program, again)
	if err == nil && !program.lowered.Ran {
		r.shared = r.own
		err = r.lowered(ctx, r.shared, program, again)
	}
	if err != nil {
		return NotRun{}, err
	}
	interpreted, why := program.lowered.Interpreted, whyNoBaseline(program.lowered, again.lowered)
	if why != "" {
		program.lowered = outcome.Outcome{}
	}
	r.machine.Rules.MaxSteps *= variantAllowance
	r.method.MaxSteps *= variantAllowance
	if interpreted.OutOfSteps {
		r.method.MaxSteps = 1 // straight to the runner
	}
	if sound(program.written) {
		return NotRun{}, nil
	}
	return NotRun{Why: why}, nil
}

// whyNoBaseline judges two runs of a lowered program. It returns "" if others can be compared with them.
func whyNoBaseline(first, again outcome.Outcome) Why {
	switch {
	case first.Interpreted.Fault != nil, first.Garbage, again.Garbage:
		return Undefined
	case !first.Succeeded() || !again.Succeeded():
		return Fails
	case symptom.Shows(symptom.Changed(output.Tolerance{}), first, again):
		return Varies
	}
	return ""
}

// observe runs all but the first baseline. The variants of the program as it is are always lowered too,
// since one may be right and yet trip a later pass. The others are lowered only if the rules do not decide them.
func (r *runner) observe(ctx context.Context, comparisons []comparison) error {
	program := comparisons[0].baseline
	var baselines, variants []*observed
	for i, c := range comparisons {
		if i > 0 && len(c.variants) > 0 && sound(program.written) {
			if err := r.asWritten(ctx, c.baseline); err != nil {
				return err
			}
		}
		if sound(c.baseline.written) {
			if err := r.asWritten(ctx, c.variants...); err != nil {
				return err
			}
		}
		undecided := slices.DeleteFunc(slices.Clone(c.variants), func(v *observed) bool {
			return v.onlyWritten || i > 0 && sound(v.written)
		})
		variants = append(variants, undecided...)
		if i > 0 && len(undecided) > 0 {
			baselines = append(baselines, c.baseline)
		}
	}
	if !sound(program.lowered) {
		return nil
	}
	if err := r.lowered(ctx, r.shared, slices.Concat(baselines, variants)...); err != nil {
		return err
	}
	return r.lowerApart(ctx, variants)
}

// lowerApart works out a lowering for variants that could not be run yet. That takes several processes, so each trial gets only one.
func (r *runner) lowerApart(ctx context.Context, variants []*observed) error {
	tried := map[int]bool{}
	for _, v := range variants {
		if v.written.Ran || v.lowered.Ran || tried[v.trial] {
			continue
		}
		tried[v.trial] = true
		command, err := r.planner.Lowering(ctx, v.text)
		if _, stuck := errors.AsType[*lowering.StuckError](err); stuck || err == nil && !command.MayRun() {
			continue
		}
		if err == nil {
			err = r.lowered(ctx, command, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) asWritten(ctx context.Context, programs ...*observed) error {
	for _, p := range programs {
		var err error
		if p.written, err = side.Evaluate(ctx, r.machine, p.text); err != nil {
			return err
		}
	}
	return nil
}

// lowered lowers programs by a command and runs them, in the interpreter where it can.
func (r *runner) lowered(ctx context.Context, command pipeline.Command, programs ...*observed) error {
	outcomes := make([]*outcome.Outcome, len(programs))
	for i, p := range programs {
		outcomes[i] = new(outcome.Of(p.text))
	}
	if err := side.Complete(ctx, side.Batched(r.batcher, r.method, command), outcome.Execute, outcomes...); err != nil {
		return err
	}
	for i, o := range outcomes {
		if o.Succeeded() || o.Ran && o.Broke() {
			programs[i].lowered = *o
			programs[i].lowered.Lowered = "" // which would only hold memory
		}
	}
	return nil
}
