package finding

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// This file keeps candidates with undefined behaviour from a test that cannot see it.

// admission says whether a candidate may be tested at all.
type admission func(ctx context.Context, program string) (bool, error)

// inGenericForm returns an admission that is only given programs in generic form, or "" for one that a tool does not read.
func inGenericForm(admits admission, pool *toolchain.Pool, opt pipeline.Stage, timeout time.Duration) admission {
	return func(ctx context.Context, program string) (bool, error) {
		if m, err := mlirtext.Parse("", program); err == nil && !m.Generic() {
			if program, err = opt.Generic(ctx, pool, program, timeout); err != nil {
				return false, err
			}
		}
		return admits(ctx, program)
	}
}

// admitting returns the test itself if any candidate may be tested.
func admitting(test interestingness.Test, admits admission) interestingness.Test {
	if admits == nil {
		return test
	}
	return admitted{test, admits}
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
