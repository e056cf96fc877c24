package side

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// otherStack has the dynamic loader do all its work first, so that a program finds other junk on its stack.
var otherStack = []string{"LD_BIND_NOW=1"}

// OnDirtyHeap returns a command whose runner gets memory that is full of junk, if it is a plain pipe with one.
func OnDirtyHeap(command pipeline.Command) (pipeline.Command, bool) {
	runner, ok := command.Runner()
	runner.Env = slices.Concat(runner.Env, pipeline.DirtyHeap())
	return pipeline.Command{Stages: append(slices.Clip(command.Lowering().Stages), runner)}, ok
}

// perturb records what a command makes of its input under some conditions, if the program has run well without them.
func perturb(
	ctx context.Context, m Machine, o *outcome.Outcome, command pipeline.Command, input string, conditions ...outcome.Condition,
) error {
	o.Done |= outcome.Perturb
	if !o.Succeeded() {
		return nil
	}
	results := make([]toolchain.Result, len(conditions))
	var tasks []together.Task
	for i, condition := range conditions {
		changed := pipeline.Conditions{Label: exactLabel, Timeout: m.Timeout}
		switch condition {
		case outcome.DirtyHeap:
			changed.Env = pipeline.DirtyHeap()
		case outcome.OtherStack:
			changed.Env = otherStack
		case outcome.Optimized:
			changed.RunnerArgs = []string{"-O3"}
		case outcome.Again:
		}
		tasks = append(tasks, func(ctx context.Context) error {
			ending, err := command.Run(ctx, m.Pool, input, changed)
			results[i] = ending.Result
			return err
		})
	}
	err := together.Run(ctx, tasks...)
	o.Perturbed = map[outcome.Condition]toolchain.Result{}
	for i, condition := range conditions {
		o.Perturbed[condition] = results[i]
	}
	return err
}
