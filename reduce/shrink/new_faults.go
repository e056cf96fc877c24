package shrink

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/mlirtext"
)

// A compiler may not fail on an undefined program either, so that is not checked as the search goes.
// But a reader who sees a division by zero in a test case suspects the test case.

// avoidNewFaults reduces the input again, with that check, if the result for a failure of the compiler has become undefined.
func (r *reducer) avoidNewFaults(ctx context.Context) error {
	d := r.input.Diagnosis
	if d == nil || !d.Compiling || !r.isUndefined(ctx, r.best.Program.Generic) || r.isUndefined(ctx, r.input.Program.Generic) {
		return ctx.Err()
	}
	again := r.aside(r.input)
	again.plan.Progress = nil
	again.plan.Stricter = func(test interestingness.Test) interestingness.Test {
		return WinsOnlyIf(test, func(ctx context.Context, generic string) (bool, error) {
			return !r.isUndefined(ctx, generic), ctx.Err()
		})
	}
	err := again.search(ctx)
	r.Checks += again.Checks
	// Where it takes much more to do without, the smaller program is the better one.
	const spareOps = 6
	if err != nil || again.best.Program.Size().Ops > 2*r.best.Program.Size().Ops+spareOps {
		return ctx.Err()
	}
	return r.keep(again.best)
}

func (r *reducer) isUndefined(ctx context.Context, generic string) bool {
	m, err := mlirtext.Parse("", generic)
	if err != nil || !m.Generic() {
		return false
	}
	m.Normalize()
	return harness.Undefined(ctx, m, r.input.Toolchain.Release)
}

// WinsOnlyIf returns a test whose wins must also meet an expensive condition. That is only asked up to the first that does.
// The search takes no other as it is: it merges their edits into candidates, which come here in turn.
func WinsOnlyIf(test interestingness.Test, condition func(ctx context.Context, program string) (bool, error)) interestingness.Test {
	return conditional{test, condition}
}

type conditional struct {
	interestingness.Test
	condition func(ctx context.Context, program string) (bool, error)
}

// Check implements [interestingness.Test].
func (t conditional) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	verdicts, err := t.Test.Check(ctx, programs)
	for i := 0; i < len(verdicts) && err == nil; i++ {
		if verdicts[i] == interestingness.Untested { // after a win that has been refused
			var rest []interestingness.Verdict
			rest, err = t.Test.Check(ctx, programs[i:])
			copy(verdicts[i:], rest)
		}
		if err != nil || !verdicts[i].Wins() {
			continue
		}
		var holds bool
		if holds, err = t.condition(ctx, programs[i]); holds {
			break
		}
		verdicts[i] = interestingness.Uninteresting
	}
	return verdicts, err
}
