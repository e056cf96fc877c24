package interestingness

import (
	"context"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Sanitize lowers a program as a line does, but with locations, and interprets it.
func Sanitize(ctx context.Context, pool *toolchain.Pool, line pipeline.Line, program string, timeout time.Duration) (sanitize.Result, error) {
	runner, ok := line.Runner()
	if !ok {
		return sanitize.Result{Reason: "the command is not a plain pipe that ends in the runner"}, nil
	}
	lowered, err := lowerByStages(ctx, pool, line, program, timeout, "--mlir-print-debuginfo")
	if err != nil || !lowered.OK() {
		return sanitize.Result{Reason: "the program does not lower: " + lowered.Failure()}, err
	}
	return interpret(ctx, pool, lowered.Stdout, optionsFor(runner))
}

// lowerByStages runs a line up to its runner, and has the result printed in generic form.
func lowerByStages(ctx context.Context, pool *toolchain.Pool, line pipeline.Line, program string, timeout time.Duration, args ...string) (pipeline.Outcome, error) {
	stages := slices.Clone(line.Lowering().Stages)
	if len(stages) == 0 {
		return pipeline.Outcome{Result: toolchain.Result{Stdout: program}}, nil
	}
	for i := range stages {
		wanted := args
		if i == len(stages)-1 {
			wanted = append(slices.Clip(args), "--mlir-print-op-generic", "--mlir-print-local-scope")
		}
		stages[i].Args = slices.Concat(stages[i].Bare().Args, wanted)
	}
	return pipeline.Line{Stages: stages}.Run(ctx, pool, program, pipeline.Conditions{Label: "mlir-opt, for the sanitizer", Timeout: timeout})
}

func optionsFor(runner pipeline.Stage) sanitize.Options {
	return sanitize.Options{Entry: batch.Entry(runner), PrintResult: runner.Option("entry-point-result") != "void"}
}

func interpret(ctx context.Context, pool *toolchain.Pool, lowered string, opts sanitize.Options) (result sanitize.Result, err error) {
	err = pool.Do(ctx, "sanitizer", func() {
		m, err := mlirtext.Parse("the lowered program", lowered)
		if err != nil {
			result.Reason = err.Error()
			return
		}
		if len(m.Definitions) > 0 {
			m.Normalize()
		}
		result = sanitize.Run(ctx, m, opts)
	})
	return result, err
}
