package pipeline

import (
	"context"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Bare returns the stage without its passes and without options that affect its output.
func (s Stage) Bare() Stage {
	s.Passes, s.Timeout = nil, 0
	s.Args = slices.DeleteFunc(slices.Clone(s.Args), outputOption.MatchString)
	return s
}

// Print returns a program as the stage prints it with some more options, or "" if the stage fails.
func (s Stage) Print(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration, options ...string) (string, error) {
	command := s.Command(program, Conditions{Label: "mlir-opt, converting", Timeout: timeout})
	command.Args = append(command.Args, options...)
	result, err := pool.Run(ctx, command)
	if err != nil || !result.OK() {
		return "", err
	}
	return result.Stdout, nil
}

// Generic returns a program in normalised generic form, or "" if the stage refuses it.
func (s Stage) Generic(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration) (string, error) {
	text, err := s.Print(ctx, pool, program, timeout, "--mlir-print-op-generic")
	if text == "" {
		return "", err
	}
	m, err := mlirtext.Parse("the program in generic form", text)
	if err != nil {
		return "", err
	}
	m.Normalize()
	return m.String(), nil
}

// Each returns what each of some passes makes of a module in generic form, or
// nil if one of them fails. It takes one process: the copies of the module are
// nested at different depths, and the pipeline has one pass for each depth.
func (s Stage) Each(ctx context.Context, pool *toolchain.Pool, m *mlirtext.Module, timeout time.Duration, passes ...string) ([]*mlirtext.Module, error) {
	if len(m.Definitions) > 0 || m.Top() == m.Body {
		return nil, nil
	}
	var pipeline strings.Builder
	for _, pass := range passes {
		pipeline.WriteString("builtin.module(func.func(builtin.module(" + pass + ")),")
	}
	closing := strings.Repeat(")", len(passes))
	text, err := s.Print(ctx, pool, strings.Repeat("module { func.func @holder() {\n"+m.String()+"return }\n", len(passes))+strings.Repeat("}", len(passes)),
		timeout, "--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-disable-threading",
		"--pass-pipeline="+strings.TrimSuffix(pipeline.String(), ",")+closing)
	if text == "" {
		return nil, err
	}
	all, err := mlirtext.Parse("the output of mlir-opt", text)
	if err != nil {
		return nil, err
	}
	all.Normalize()
	var results []*mlirtext.Module
	for level := all.Top(); ; level = level.Ops[1].Regions[0].Blocks[0] {
		result := &mlirtext.Module{Body: &mlirtext.Block{}}
		result.Body.Append(level.Ops[0].Regions[0].Blocks[0].Ops[0])
		if results = append(results, result); len(results) == len(passes) {
			return results, nil
		}
	}
}
