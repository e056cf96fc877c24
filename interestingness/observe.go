package interestingness

import (
	"context"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// Observation is what the interpreter saw of one program on each side.
type Observation struct{ Baseline, Variant sanitize.Result }

// Observe lowers programs on both sides and interprets them, recording the calls of probes.
func (c *Case) Observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]Observation, error) {
	opts := optionsFor(c.runner)
	opts.Probes = probes
	if steps, endless := c.budget(); endless {
		opts.MaxSteps = 8 * steps // probes take steps too
	}
	observations := make([]Observation, len(programs))
	observe := func(line pipeline.Line, result func(*Observation) *sanitize.Result) func() error {
		return func() error {
			lowered, err := c.lowerAll(ctx, line, programs)
			for i := 0; i < len(lowered) && err == nil; i++ {
				if lowered[i].Status == batch.Done {
					*result(&observations[i]), err = interpret(ctx, c.config.Pool, lowered[i].Text, opts)
				}
			}
			return err
		}
	}
	err := together(
		observe(c.config.Lines.Baseline, func(o *Observation) *sanitize.Result { return &o.Baseline }),
		observe(c.config.Lines.Variant, func(o *Observation) *sanitize.Result { return &o.Variant }))
	return observations, err
}

func (c *Case) lowerAll(ctx context.Context, line pipeline.Line, programs []string) ([]batch.Output, error) {
	if m, ok := c.method(); ok {
		return c.lowerBatch(ctx, m, c.fast.fusion.Text(line.Passes()), programs)
	}
	outputs := make([]batch.Output, len(programs))
	for i, program := range programs {
		outcome, err := lowerByStages(ctx, c.config.Pool, line, program, c.config.Timeout)
		if err != nil {
			return nil, err
		}
		if outputs[i].Text = outcome.Stdout; !outcome.OK() {
			outputs[i].Status = batch.Failed
		}
	}
	return outputs, nil
}
