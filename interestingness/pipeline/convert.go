package pipeline

import (
	"cmp"
	"context"
	"regexp"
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
	text, err := s.Print(ctx, pool, Unlocated(program), timeout, "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")
	var resources mlirtext.Resources
	resources.Detach(program)
	return resources.Attach(text), err
}

// Each returns what each of some pipelines makes of a module in generic form, or
// "" where one fails. Unless one crashes, it takes one process: each copy of the module is nested at
// a depth of its own, and the pipeline as a whole has one part for each depth.
func (s Stage) Each(ctx context.Context, pool *toolchain.Pool, program string, timeout time.Duration, pipelines ...string) ([]string, error) {
	jobs := make([]job, len(pipelines))
	for i, passes := range pipelines {
		jobs[i] = job{program, passes}
	}
	return s.each(ctx, pool, timeout, jobs)
}

// job is a module, and the inside of a pipeline to run on it.
type job struct{ program, passes string }

// chunkMarker stands between the programs of --split-input-file.
const chunkMarker = "// -----\n"

var leadingAliases = regexp.MustCompile(`^([#!].*\n)*`)

// nested returns the job's module in a function at some depth. Aliases and resources have to stay outside.
func (j job) nested(depth int) string {
	aliases := leadingAliases.FindString(j.program)
	module, _, _ := strings.Cut(j.program[len(aliases):], "\n{-#")
	resources := j.program[len(aliases)+len(module):]
	if strings.HasPrefix(module, "module") {
		module = "builtin." + module // the short name is not known inside a function
	}
	return aliases + strings.Repeat("module {", depth) + "func.func @holder() {\n" + module + "\nreturn }" + strings.Repeat("}", depth) + resources + "\n"
}

// each is [Stage.Each] with a module for each pipeline.
func (s Stage) each(ctx context.Context, pool *toolchain.Pool, timeout time.Duration, jobs []job) ([]string, error) {
	var nests strings.Builder
	chunks := make([]string, len(jobs))
	for i, j := range jobs {
		// A nest may not be empty, and the program has no locations to strip.
		nests.WriteString("builtin.module(func.func(builtin.module(" + cmp.Or(j.passes, "strip-debuginfo") + ")),")
		chunks[i] = j.nested(i + 1)
	}
	command := s.Command(strings.Join(chunks, chunkMarker), Conditions{Label: "mlir-opt, trying passes", Timeout: timeout})
	command.Args = append(command.Args, "--split-input-file", "--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-disable-threading",
		"--pass-pipeline="+strings.TrimSuffix(nests.String(), ",")+strings.Repeat(")", len(jobs)))
	result, err := pool.Run(ctx, command)
	texts := make([]string, len(jobs))
	chunks = strings.Split(result.Stdout, chunkMarker)
	whole := result.Signal == 0 && result.Limit == "" && len(chunks) == len(jobs)
	switch {
	case err != nil || !whole && len(jobs) <= 1:
		return texts, err
	case !whole:
		// One pipeline has ended the process, which says nothing about the others.
		middle := len(jobs) / 2
		halves, err := iter.MapErr([][]job{jobs[:middle], jobs[middle:]}, func(half *[]job) ([]string, error) {
			return s.each(ctx, pool, timeout, *half)
		})
		if err != nil {
			return texts, err
		}
		return slices.Concat(halves...), nil
	}
	for i, chunk := range chunks {
		// Between the line that opens the holder and its return stands the module.
		_, body, _ := strings.Cut(chunk, `sym_name = "holder"}> ({`)
		var resources mlirtext.Resources // which a local scope leaves out
		resources.Detach(jobs[i].program)
		texts[i] = resources.Attach(strings.TrimSpace(body[:max(0, strings.LastIndex(body, `"func.return"`))]))
	}
	return texts, nil
}
