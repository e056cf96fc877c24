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
// That of a *-translate is the *-opt beside it.
func (s Stage) Bare() Stage {
	s.Tool, s.Passes, s.Timeout = optFor(s.Tool), nil, 0
	s.Args = slices.DeleteFunc(slices.Clone(s.Args), outputOption.MatchString)
	return s
}

// Print returns a program as the stage prints it with some more options, or "" if the stage fails.
func (s Stage) Print(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration, options ...string) (string, error) {
	command := s.Command(program, Conditions{Label: "mlir-opt, converting", Timeout: timeout, Purpose: toolchain.Lookup})
	command.Args = append(command.Args, options...)
	result, err := pool.Run(ctx, command)
	if err == nil && (result.Signal != 0 || result.Limit != "") { // callers take a failure for a refusal of the program
		result, err = pool.Run(ctx, command)
	}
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
	return Normalized(text)
}

// Normalized returns a program in generic form without its names, layout and aliases.
func Normalized(generic string) (string, error) {
	m, err := mlirtext.Parse("the program in generic form", generic)
	if err != nil {
		return "", err
	}
	m.Normalize()
	return m.String(), nil
}

// Unlocated returns a program without the locations that it has brought along, which are places in other files.
// Those that a stage has given it, as by [Stage.Located], are places in the input, and stay.
func Unlocated(program string) string {
	if strings.Contains(program, `"<stdin>":`) {
		return program
	}
	return mlirtext.BlankLocations(program)
}

// Located returns a program in generic form in which each op has its place in the input as its location, or "" if the stage refuses it.
func (s Stage) Located(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration) (string, error) {
	text, err := s.Print(ctx, pool, Unlocated(program), timeout,
		"--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")
	var resources mlirtext.Resources
	resources.Detach(program)
	return resources.Attach(text), err
}
