package rewrite

import (
	"context"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// knowing returns the case with a limit for IR that should behave in some way.
// It is so far beyond what any rewrite costs, that what reaches it does not end.
func (c WrongCode) knowing(right outcome.Outcome) WrongCode {
	const factor, least, most = 1000, 1 << 20, 1 << 23
	if limit := least + factor*right.Written.Steps; right.Written.Steps > 0 && limit <= most {
		c.endless, c.Rules.MaxSteps = limit, limit
	}
	return c
}

// runner finds out what IR does. The outcome has not Ran if that cannot be told.
type runner func(context.Context, ir) (outcome.Outcome, error)

// rememberingLast returns a runner that does not run the same IR twice in a row. A search often ends on what it has just judged.
func (run runner) rememberingLast() runner {
	var last ir
	var seen outcome.Outcome
	return func(ctx context.Context, i ir) (_ outcome.Outcome, err error) {
		if i.text != last.text || i.invalid != last.invalid {
			seen, err = run(ctx, i)
			last = i
		}
		return seen, err
	}
}

// asWritten runs IR by the documented meaning of its ops.
func (c WrongCode) asWritten(ctx context.Context, i ir) (outcome.Outcome, error) {
	if i.invalid {
		return outcome.Outcome{}, nil
	}
	seen, err := side.Evaluate(ctx, side.Machine{Pool: c.Pool, Rules: c.Rules}, i.text)
	if written := seen.Written; written.Status == eval.Unknown && c.endless > 0 && written.Steps >= c.endless {
		seen = outcome.Endless()
	}
	return seen, err
}

// faultOf returns the undefined behaviour of interpreted IR, as in "arith.shrsi shifts an i32 by -1", or "".
func faultOf(seen outcome.Outcome) string { return seen.Crash.Message }

// onceLowered returns a runner that takes IR through a plain lowering, which knows more ops and may itself be wrong.
func (c WrongCode) onceLowered(command pipeline.Command) runner {
	plain := lowering.PlainLowering(command.Stages[0].Bare(), command)
	return func(ctx context.Context, i ir) (outcome.Outcome, error) {
		if i.text == "" {
			return outcome.Outcome{}, nil
		}
		lowered, err := differential.Lower(ctx, c.Pool, plain, i.text, c.Timeout)
		if err != nil {
			return outcome.Outcome{}, err
		}
		return c.asWritten(ctx, ir{text: lowered})
	}
}

// judgeBy returns the judge that holds IR against the right outcome. Wrong is what the side at fault prints in the end.
func (c WrongCode) judgeBy(run runner, right outcome.Outcome, wrong string) judge {
	return func(ctx context.Context, i ir) (minimize.Answer, error) {
		seen, err := run(ctx, i)
		// A change that the rules may allow is only the one to name if it leads to the very output that is wrong.
		isBad := symptom.Miscompiled(c.Tolerance)
		if !c.Tolerance.Differ(wrong, seen.Stdout) {
			isBad = symptom.Changed(c.Tolerance)
		}
		switch {
		case !seen.Ran:
			return minimize.Unknown, err
		case symptom.Shows(isBad, right, seen):
			return minimize.Bad, err
		}
		return minimize.Good, err
	}
}
