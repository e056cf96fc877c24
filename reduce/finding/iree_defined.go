package finding

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/iree"
)

// This file keeps the plain search from undefined behaviour in a function whose inputs only IREE's commands know.

// admission says whether a candidate may be tested at all.
type admission func(ctx context.Context, program string) (bool, error)

// definedOnly returns the subject for a search whose candidates, run as written, must do no worse than the input.
func (r *reduction) definedOnly(ctx context.Context, c commands) commands {
	if _, calls := iree.CallOf(c.diagnosis.Commands.Variant); !calls || c.diagnosis.Compiling {
		return c
	}
	pool, pair, input := r.options.Pool, c.diagnosis.Commands, definedness(ctx, c.diagnosis.Commands, r.generic)
	c.admits = func(ctx context.Context, program string) (bool, error) {
		if m, err := mlirtext.Parse("", program); err == nil && !m.Generic() {
			if program, err = c.opt().Generic(ctx, pool, program, c.patience()); err != nil {
				return false, err
			}
		}
		return definedness(ctx, pair, program) >= input, ctx.Err()
	}
	return c
}

// definedness is -1 if a function breaks a rule as either command calls it, 1 if it is known not to, and else 0.
func definedness(ctx context.Context, pair pipeline.Pair, generic string) int {
	level := 1
	for _, command := range []pipeline.Line{pair.Baseline, pair.Variant} {
		if _, calls := iree.CallOf(command); !calls {
			continue
		}
		if status := runCall(ctx, command, generic).Status; status == eval.Faulty {
			return -1
		} else if status != eval.Clean {
			level = 0
		}
	}
	return level
}

// admitted is a test that takes only some candidates.
type admitted struct {
	interestingness.Test
	admits admission
}

// Check implements [interestingness.Test].
func (t admitted) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	verdicts := make([]interestingness.Verdict, len(programs))
	var places []int
	var taken []string
	for i, program := range programs {
		ok, err := t.admits(ctx, program)
		if err != nil {
			return verdicts, err
		}
		if verdicts[i] = interestingness.Uninteresting; ok {
			places, taken = append(places, i), append(taken, program)
		}
	}
	if len(taken) == 0 {
		return verdicts, nil
	}
	found, err := t.Test.Check(ctx, taken)
	for i, verdict := range found {
		verdicts[places[i]] = verdict
	}
	return verdicts, err
}
