package interestingness

import (
	"context"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// TryLines reports which of some other lines show on a program, given in generic
// form, what this case's lines do. Like [Case.Check] it may take shortcuts, so
// the lines may have no flags but this case's and -canonicalize.
func (c *Case) TryLines(ctx context.Context, program string, pairs []pipeline.Pair) ([]bool, error) {
	m, ok := c.method()
	if !ok || !m.nested {
		return iter.MapErr(pairs, func(pair *pipeline.Pair) (bool, error) {
			_, shows, err := c.ReplayWith(ctx, program, *pair)
			return shows, err
		})
	}
	var lowered [2][]string
	lower := func(side int) func() error {
		pipelines := make([]string, len(pairs))
		for i, pair := range pairs {
			line := pair.Baseline
			if (side == badSide) != c.goal.swapped {
				line = pair.Variant
			}
			pipelines[i] = c.fast.fusion.Text(line.Passes())
		}
		return func() (err error) {
			lowered[side], err = c.fast.fusion.Opt.Each(ctx, c.config.Pool, program, 2*c.config.Timeout, pipelines...)
			return err
		}
	}
	if err := together(lower(goodSide), lower(badSide)); err != nil {
		return nil, err
	}
	candidates := make([]*candidate, len(pairs))
	for i := range pairs {
		candidates[i] = &candidate{texts: [2]string{lowered[goodSide][i], lowered[badSide][i]}}
		if lowered[goodSide][i] == "" || lowered[badSide][i] == "" {
			candidates[i].verdict = Uninteresting
		}
	}
	err := c.settle(ctx, m, candidates)
	shows := make([]bool, len(pairs))
	for i, cand := range candidates {
		shows[i] = cand.verdict.Wins()
	}
	return shows, err
}

// ReplayWith runs other lines on a program, exactly as they are, and reports
// whether they fail or differ as this case's lines do. It does not sanitize.
func (c *Case) ReplayWith(ctx context.Context, program string, lines pipeline.Pair) (Replay, bool, error) {
	other := &Case{Replay: c.Replay, config: c.config, goal: c.goal}
	other.config.Lines = lines
	return other.replay(ctx, program)
}

// Preview returns what the two sides print for a program in generic form when
// another mlir-opt lowers it, if one process and the interpreter can tell.
func (c *Case) Preview(ctx context.Context, program, opt string) (r Replay, known bool, err error) {
	if m, ok := c.method(); !ok || !m.nested || !m.interpret || c.Kind != WrongCode {
		return r, false, nil
	}
	fusion, stage := c.fast.fusion, c.fast.fusion.Opt
	stage.Tool = opt
	lines := c.config.Lines
	lowered, err := stage.Each(ctx, c.config.Pool, program, c.config.Timeout, fusion.Text(lines.Baseline.Passes()), fusion.Text(lines.Variant.Passes()))
	opts := optionsFor(c.runner)
	opts.MaxSteps, _ = c.budget()
	for i, side := range []*Side{&r.Baseline, &r.Variant} {
		if err != nil || lowered[i] == "" {
			return r, false, err
		}
		if side.Sanitized, err = interpret(ctx, c.config.Pool, lowered[i], opts); side.Sanitized.Status != sanitize.Clean {
			return r, false, err
		}
		side.Stdout = side.Sanitized.Output
	}
	return r, err == nil, err
}

// Swapped reports whether it is the baseline that crashes.
func (c *Case) Swapped() bool { return c.goal.swapped }

// Compiling reports whether the finding is a crash or hang before the program is run.
func (c *Case) Compiling() bool { return c.goal.compiling }
