package screen

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/internal/side"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// A baseline is interpreted for about as long as the runner would take to compile it, and a variant gets some times as long.
const (
	writtenSteps, loweredSteps = 300_000, 3_000_000
	variantAllowance           = 4
)

// runner runs the levels and variants of one program.
type runner struct {
	planner pipeline.Planner
	machine side.Machine
	batcher *side.Batcher
	method  side.Method
	// own is the lowering with only the passes that the program needs, and shared the one for all its variants.
	own, shared pipeline.Line
}

func (s *Screen) newRunner(lowering pipeline.Line) *runner {
	entry := side.OptionsFor(lowering)
	m := side.Machine{Pool: s.config.Pool, Timeout: s.timeout()}
	m.Rules = eval.Options{Entry: entry.Entry, PrintResult: entry.PrintResult, Release: s.config.Toolchain.Release, MaxSteps: writtenSteps}
	return &runner{
		planner: s.planner(), machine: m, batcher: side.NewBatcher(m, &pipeline.Fusion{Opt: s.opt()}),
		method: side.Method{Nested: true, Interpret: true, Merged: true, MaxSteps: loweredSteps},
		// The plain lowering also takes what the passes bring in, but not rare ops.
		own: lowering, shared: pipeline.PlainLowering(s.opt(), lowering),
	}
}

// establish runs the program as it is and settles how the others are run. It reports whether there is a baseline to compare with.
func (r *runner) establish(ctx context.Context, program *observed) (bool, error) {
	if err := r.asWritten(ctx, program); err != nil || program.written.fault != "" {
		return false, err
	}
	// It is run twice, since what prints the time is no baseline.
	again := &observed{text: program.text}
	outcomes, err := r.lowered(ctx, r.shared, program, again)
	if err == nil && !program.lowered.known {
		r.shared = r.own
		outcomes, err = r.lowered(ctx, r.shared, program, again)
	}
	if err != nil {
		return false, err
	}
	if program.lowered != again.lowered || outcomes[0].Interpreted.Fault != nil {
		program.lowered = behaviour{}
	}
	r.machine.Rules.MaxSteps *= variantAllowance
	if r.method.MaxSteps *= variantAllowance; outcomes[0].Interpreted.OutOfSteps {
		r.method.MaxSteps = 1 // straight to the runner
	}
	return program.written.sound() || program.lowered.sound(), nil
}

// observe runs all but the first baseline. The variants of the program as it is are always lowered too,
// since one may be right and yet trip a later pass. The others are lowered only if the rules do not settle them.
func (r *runner) observe(ctx context.Context, comparisons []comparison) error {
	program := comparisons[0].baseline
	var baselines, variants []*observed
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
		unsettled := slices.DeleteFunc(slices.Clone(c.variants), func(v *observed) bool { return i > 0 && v.written.sound() })
		if variants = append(variants, unsettled...); i > 0 && len(unsettled) > 0 {
			baselines = append(baselines, c.baseline)
		}
	}
	if !program.lowered.sound() {
		return nil
	}
	if _, err := r.lowered(ctx, r.shared, slices.Concat(baselines, variants)...); err != nil {
		return err
	}
	return r.lowerApart(ctx, variants)
}

// lowerApart works out a lowering for variants that could not be run yet. That takes several processes, so each trial gets only one.
func (r *runner) lowerApart(ctx context.Context, variants []*observed) error {
	tried := map[int]bool{}
	for _, v := range variants {
		if v.written.known || v.lowered.known || tried[v.trial] {
			continue
		}
		tried[v.trial] = true
		command, err := r.planner.Lowering(ctx, v.text)
		if _, stuck := errors.AsType[*pipeline.StuckError](err); stuck || err == nil && !command.MayRun() {
			continue
		}
		if err == nil {
			_, err = r.lowered(ctx, command, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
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

// lowered lowers programs by a command and runs them, in the interpreter where it can.
func (r *runner) lowered(ctx context.Context, command pipeline.Line, programs ...*observed) ([]*outcome.Outcome, error) {
	outcomes := make([]*outcome.Outcome, len(programs))
	for i, p := range programs {
		outcomes[i] = new(outcome.Of(p.text))
	}
	if err := side.Complete(ctx, side.Batched(r.batcher, r.method, command), outcome.Execute, outcomes...); err != nil {
		return nil, err
	}
	for i, o := range outcomes {
		switch {
		case o.Garbage:
			programs[i].lowered = behaviour{known: true, fault: "prints memory that it never wrote"}
		case o.Succeeded():
			programs[i].lowered = behaviour{known: true, output: outcome.MaskAddresses(o.Stdout)}
		case o.Ran && o.Broke():
			programs[i].lowered = behaviour{known: true, fault: o.Ending()}
		}
	}
	return outcomes, nil
}
