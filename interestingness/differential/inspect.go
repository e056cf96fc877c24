package differential

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Inspect looks for undefined behaviour in a program as it is written, and as the baseline of a config lowers it.
// Nothing else of the commands is run.
func Inspect(ctx context.Context, config Config, program string) (Evidence, error) {
	config.Commands.Variant = config.Commands.Baseline
	m := Diagnosis{Commands: config.Commands, Timeout: config.Timeout, config: config}.machine()
	run := symptom.RunOf(program)
	err := together.Run(ctx, func(ctx context.Context) (err error) {
		run.Baseline.Written, err = side.Examine(ctx, m, program, "")
		return err
	}, func(ctx context.Context) (err error) {
		run.Baseline.Interpreted, err = side.Sanitize(ctx, m, config.Commands.Baseline, program)
		return err
	})
	run.Baseline.Done = outcome.Examine | outcome.Interpret
	return evidenceOf(symptom.Bug{}, symptom.Tally{}, run, config.Tolerance), err
}

// Lower returns a program in the LLVM dialect in generic form, as a command lowers it, or "" if that fails.
func Lower(ctx context.Context, pool *toolchain.Pool, command pipeline.Command, program string, timeout time.Duration) (string, error) {
	lowered, err := side.LowerByStages(ctx, side.Machine{Pool: pool, Timeout: timeout, Purpose: toolchain.Trial}, command, program)
	if err != nil || !lowered.OK() {
		return "", err
	}
	return lowered.Stdout, nil
}
