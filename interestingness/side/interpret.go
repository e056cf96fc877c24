package side

import (
	"cmp"
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

const notAPipe = "the command is not a plain pipe that ends in the runner"

// Sanitize lowers a program as a command does, but with locations, and interprets it.
func Sanitize(ctx context.Context, m Machine, command pipeline.Command, program string) (sanitize.Result, error) {
	if _, ok := command.Runner(); !ok {
		return sanitize.Result{Reason: notAPipe}, nil
	}
	program = pipeline.Unlocated(program)
	lowered, err := LowerByStages(ctx, m, command, program, "--mlir-print-debuginfo")
	if err != nil || !lowered.OK() {
		return sanitize.Result{Reason: "the program does not lower: " + lowered.Failure().String()}, err
	}
	opts := OptionsFor(command)
	opts.MaxSteps = m.MaxSteps
	result, err := Interpret(ctx, m.Pool, lowered.Stdout, opts)
	if result.Fault != nil {
		result.Fault.Source = opAt(program, result.Fault.At)
	}
	return result, err
}

// opAt names the op that has a location, or is empty.
func opAt(program string, at mlirtext.Position) (name string) {
	m, err := mlirtext.Parse("", program)
	if err != nil || at.Line == 0 {
		return ""
	}
	m.Normalize()
	for op := range m.Ops() {
		if cmp.Or(op.Origin(), op.Pos) == at {
			name = op.Name
		}
	}
	return name
}

// LowerByStages runs a command up to its runner, and has the result printed in generic form.
func LowerByStages(ctx context.Context, m Machine, command pipeline.Command, program string, args ...string) (pipeline.Outcome, error) {
	stages := slices.Clone(command.Lowering().Stages)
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
	lowered, err := pipeline.Command{Stages: stages}.Run(ctx, m.Pool, program, pipeline.Conditions{
		Label:   "mlir-opt, for the sanitizer",
		Timeout: m.Timeout,
		Purpose: m.Purpose,
	})
	var resources mlirtext.Resources // which a local scope leaves out
	resources.Detach(program)
	lowered.Stdout = resources.Attach(lowered.Stdout)
	return lowered, err
}

// OptionsFor returns the options under which the interpreter does what a command's runner does.
func OptionsFor(command pipeline.Command) sanitize.Options {
	runner, _ := command.Runner()
	return sanitize.Options{Entry: runner.Entry(), PrintResult: runner.Option("entry-point-result") != "void"}
}

// Interpret runs a program in the LLVM dialect, in generic form, as one job.
func Interpret(ctx context.Context, pool *toolchain.Pool, lowered string, opts sanitize.Options) (result sanitize.Result, err error) {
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
