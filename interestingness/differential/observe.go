package differential

import (
	"context"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/verdict"
)

// Observe lowers programs on both sides and runs them, recording the calls of probes. Where
// the interpreter cannot follow a side, or would take too long, the runner takes both.
func (t *Test) Observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
	d := t.diagnosis
	opts := side.OptionsFor(d.Commands.Baseline)
	steps, endless := stepBudget(d)
	opts.Probes = probes
	interpret := func(ctx context.Context, lowered string) (sanitize.Result, error) {
		// The runner takes as long to compile a byte of IR as the interpreter does for this many steps.
		const stepsPerByte = 64
		opts := opts
		opts.MaxSteps = 8 * steps // probes take steps too
		if !endless {
			opts.MaxSteps = max(opts.MaxSteps, stepsPerByte*int64(len(lowered)))
		}
		return side.Interpret(ctx, d.config.Pool, lowered, opts)
	}
	// A shortcut without the interpreter is in use where that does not show the bug.
	runnerOnly := t.filter.proven && !t.filter.method().Interpret && d.Kind == verdict.WrongCode
	var lowered [2][]batch.Output
	seen := [2][]sanitize.Result{make([]sanitize.Result, len(programs)), make([]sanitize.Result, len(programs))}
	onBothSides := func(work func(ctx context.Context, role int) error) error {
		return together.Run(ctx, func(ctx context.Context) error { return work(ctx, 0) },
			func(ctx context.Context) error { return work(ctx, 1) })
	}
	err := onBothSides(func(ctx context.Context, role int) (err error) {
		lowered[role], err = t.lower(ctx, role == 0, programs)
		for i := 0; i < len(lowered[role]) && err == nil; i++ {
			if lowered[role][i].Status == batch.Done && !runnerOnly {
				seen[role][i], err = interpret(ctx, lowered[role][i].Text)
			}
		}
		return err
	})
	observations := make([]sanitize.Observation, len(programs))
	for i := 0; i < len(programs) && err == nil; i++ {
		lost := func(r sanitize.Result) bool {
			return r.Status == sanitize.Unknown && !r.NotLowered && (!endless || !r.OutOfSteps)
		}
		if lowered[0][i].Status == batch.Done && lowered[1][i].Status == batch.Done && (lost(seen[0][i]) || lost(seen[1][i])) {
			err = onBothSides(func(ctx context.Context, role int) (err error) {
				stage, _ := []pipeline.Command{d.Commands.Baseline, d.Commands.Variant}[role].Runner()
				runner := batch.Runner{Pool: d.config.Pool, Stage: stage, Timeout: d.Timeout}
				seen[role][i], err = runner.Observe(ctx, lowered[role][i].Text, probes)
				return err
			})
		}
		observations[i] = sanitize.Observation{Baseline: seen[0][i], Variant: seen[1][i]}
	}
	return observations, err
}

func (t *Test) lower(ctx context.Context, inBaseline bool, programs []string) ([]batch.Output, error) {
	command := t.diagnosis.Commands.Variant
	if inBaseline {
		command = t.diagnosis.Commands.Baseline
	}
	if b := t.filter.batchers; len(t.filter.shortcuts) > 0 && inBaseline {
		return b.baseline.Lower(ctx, t.filter.method(), command.Passes(), programs)
	} else if len(t.filter.shortcuts) > 0 {
		return b.variant.Lower(ctx, t.filter.method(), command.Passes(), programs)
	}
	outputs := make([]batch.Output, len(programs))
	for i, program := range programs {
		lowered, err := side.LowerByStages(ctx, t.experimenting().machine(), command, program)
		if err != nil {
			return nil, err
		}
		outputs[i].Text = lowered.Stdout
		if !lowered.OK() {
			outputs[i].Status = batch.Failed
		}
	}
	return outputs, nil
}
