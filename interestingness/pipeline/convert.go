package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/conc/iter"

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
	command := s.Command(program, Conditions{Label: "mlir-opt, converting", Timeout: timeout, Reusable: true})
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

// Located returns a program in generic form in which each op has its location, or "" if the stage refuses it.
func (s Stage) Located(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration) (string, error) {
	text, err := s.Print(ctx, pool, program, timeout, "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")
	var resources mlirtext.Resources
	resources.Detach(program)
	return resources.Attach(text), err
}

// Each returns what each of some pipelines makes of a module in generic form, or
// "" where one fails. Unless one crashes, it takes one process: each copy of the module is nested at
// a depth of its own, and the pipeline as a whole has one part for each depth.
func (s Stage) Each(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration, pipelines ...string) ([]string, error) {
	const marker = "// -----\n"
	var resources mlirtext.Resources
	module := resources.Detach(program)
	section := resources.Section(module)
	var nests strings.Builder
	chunks := make([]string, len(pipelines))
	for i, passes := range pipelines {
		// A nest may not be empty, and the program has no locations to strip.
		nests.WriteString("builtin.module(func.func(builtin.module(" + cmp.Or(passes, "strip-debuginfo") + ")),")
		chunks[i] = strings.Repeat("module {", i+1) + "func.func @holder() {\n" + module + "\nreturn }" + strings.Repeat("}", i+1) + "\n" + section
	}
	command := s.Command(strings.Join(chunks, marker), Conditions{Label: "mlir-opt, trying passes", Timeout: timeout})
	command.Args = append(command.Args, "--split-input-file", "--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-disable-threading",
		"--pass-pipeline="+strings.TrimSuffix(nests.String(), ",")+strings.Repeat(")", len(pipelines)))
	result, err := pool.Run(ctx, command)
	texts := make([]string, len(pipelines))
	chunks = strings.Split(result.Stdout, marker)
	whole := result.Signal == 0 && result.Limit == "" && len(chunks) == len(pipelines)
	switch {
	case err != nil || !whole && len(pipelines) <= 1:
		return texts, err
	case !whole:
		// One pipeline has ended the process, which says nothing about the others.
		middle := len(pipelines) / 2
		halves, err := iter.MapErr([][]string{pipelines[:middle], pipelines[middle:]}, func(half *[]string) ([]string, error) {
			return s.Each(ctx, pool, program, timeout, *half...)
		})
		if err != nil {
			return texts, err
		}
		return slices.Concat(halves...), nil
	}
	for i, chunk := range chunks {
		// Between the line that opens the holder and its return stands the module.
		_, body, _ := strings.Cut(chunk, `sym_name = "holder"}> ({`)
		texts[i] = resources.Attach(strings.TrimSpace(body[:max(0, strings.LastIndex(body, `"func.return"`))]))
	}
	return texts, nil
}
