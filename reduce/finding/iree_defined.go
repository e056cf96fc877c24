package finding

import (
	"context"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/iree"
)

// This file keeps the plain search from undefined behaviour in a function whose inputs only IREE's commands know.

// definedOnly returns the subject for a search whose candidates, run as written, must do no worse than the input.
func (r *reduction) definedOnly(ctx context.Context, c commands) commands {
	if _, calls := iree.CallOf(c.diagnosis.Commands.Variant); !calls || c.diagnosis.Compiling {
		return c
	}
	pair, input := c.diagnosis.Commands, definedness(ctx, c.diagnosis.Commands, r.generic)
	c.admits = inGenericForm(func(ctx context.Context, generic string) (bool, error) {
		return definedness(ctx, pair, generic) >= input, ctx.Err()
	}, r.options.Pool, c.opt(), c.patience())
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
