package iree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/torch"
)

// Commands implements [compiler.Driver]. The flags are those of iree-compile.
func (Compiler) Commands(
	ctx context.Context, job compiler.Job, flags []pipeline.Pass, function compiler.Function,
) (pair pipeline.Pair, call compiler.Call, err error) {
	call, cannotRun := callFor(ctx, job, function)
	if _, compiles := errors.AsType[*compiler.CannotRunError](cannotRun); compiles {
		call = compiler.Call{}
	} else if cannotRun != nil {
		return pair, call, cannotRun
	}
	var options []string
	for _, flag := range flags {
		options = append(options, "-"+flag.String())
	}
	pair.Variant, err = commandFor(job.Toolchain.Opt, options, call)
	if err == nil && len(flags) > 0 {
		pair.Baseline, err = commandFor(job.Toolchain.Opt, nil, call)
	}
	return pair, call, cmp.Or(err, cannotRun)
}

// callFor returns the function to run, with the user's inputs or generated ones.
func callFor(ctx context.Context, job compiler.Job, function compiler.Function) (compiler.Call, error) {
	m, err := read(ctx, job)
	if err != nil {
		return compiler.Call{}, err
	}
	isTorch := torch.ToBuiltin(m)
	entries := harness.Entries(m, function.Entry)
	if len(entries) != 1 {
		return compiler.Call{}, compiler.CannotRun("%s has %d functions that could be run; name one with --entry", job.Name, len(entries))
	}
	call := compiler.Call{Function: entries[0].Name()}
	for _, input := range function.Inputs {
		call.Inputs = append(call.Inputs, input.String())
	}
	types, _, _ := mlirtext.Type(m.Symbols()[call.Function].Attr("function_type")).Function()
	if len(function.Inputs) == 0 && len(types) > 0 {
		call.Inputs, err = generatedInputs(ctx, entries[0], function.Seed)
		for i := 0; i < len(call.Inputs) && isTorch; i++ {
			call.Inputs[i] = asIndices(call.Inputs[i])
		}
	}
	for i, t := range types[:min(len(types), len(call.Inputs))] {
		call.Inputs[i] = spelled(call.Inputs[i], t)
	}
	return call, err
}

// read returns the program in generic form.
func read(ctx context.Context, job compiler.Job) (*mlirtext.Module, error) {
	reader := pipeline.Stage{Tool: job.Toolchain.Opt}
	generic, err := reader.Generic(ctx, job.Pool, job.Program, job.Timeout)
	if err != nil {
		return nil, err
	}
	if generic != "" {
		return mlirtext.Parse(job.Name, generic)
	}
	refusal, err := pipeline.Of(reader).Run(ctx, job.Pool, job.Program, pipeline.SetUp(0))
	return nil, cmp.Or(err, fmt.Errorf("IREE does not accept the program: %s", refusal.Failure().In(job.Name)))
}

func generatedInputs(ctx context.Context, entry harness.Entry, seed uint64) ([]string, error) {
	const longestCommandLine = 16 << 10
	h, err := harness.New(ctx, entry, harness.Options{Seed: seed})
	if err != nil {
		return nil, compiler.CannotRun("@%s cannot be run: %w; give its arguments with --input", entry.Name(), err)
	}
	m, err := mlirtext.Parse("", h.Program(harness.Form{Plain: true, Digits: true}))
	if err != nil {
		return nil, err
	}
	_, inputs, ok := harness.Bare(m)
	if !ok || len(strings.Join(inputs, " ")) > longestCommandLine {
		return nil, compiler.CannotRun("the arguments of @%s do not fit on a command line; give them with --input, as in @x.npy",
			entry.Name())
	}
	return inputs, nil
}

var integerArray = regexp.MustCompile(`^(\d+x)+i(32|64)=`)

// asIndices returns an array of integers with ones and zeros. Without rules, nothing tells which others a model may take as indices.
func asIndices(input string) string {
	head := integerArray.FindString(input)
	if head == "" {
		return input
	}
	numbers := strings.Fields(input[len(head):])
	for i := range numbers {
		numbers[i] = strconv.Itoa(1 - i%2)
	}
	return head + strings.Join(numbers, " ")
}

// Exact implements [compiler.Caller]. The runners spell narrow results differently, and the compiler may compute an f64 as an f32.
func (Compiler) Exact(m *mlirtext.Module, function string) bool {
	m = m.Clone()
	torch.ToBuiltin(m)
	isF64 := func(v *mlirtext.Value) bool { return v.Type.Element() == "f64" }
	for op := range m.Ops() {
		if slices.ContainsFunc(op.Operands, isF64) || slices.ContainsFunc(op.Results, isF64) {
			return false
		}
	}
	isNarrow := func(v *mlirtext.Value) bool {
		return !slices.Contains([]mlirtext.Type{"f32", "i32", "i64"}, v.Type.Element())
	}
	_, body := entryOf(m, function)
	return body != nil && !slices.ContainsFunc(body.Last().Operands, isNarrow)
}
