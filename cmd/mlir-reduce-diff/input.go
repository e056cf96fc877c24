package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"mlir-reduce-diff/reduce/abandon"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/stored"
	"mlir-reduce-diff/reduce/task"
)

// inputFlags are what reduce and check have in common.
type inputFlags struct {
	Input string `arg:"" optional:"" help:"An MLIR program, a bug report, a crash reproducer, or the directory of a finding; - for stdin."`
	bugFlags
	Expect  string   `placeholder:"FILE" group:"The bug" help:"What the program should print, for a bug that both sides share."`
	Test    string   `placeholder:"SCRIPT" group:"The bug" help:"A program that exits with 0 if the file it is given is interesting."`
	TestArg repeated `placeholder:"ARG" group:"The bug" help:"An argument for the test, before the file; may repeat."`
	functionFlags
	toolFlags
	MaxTime duration `placeholder:"TIME" group:"Search" help:"Budget for the whole command: reproducing, reducing and explaining."`
	JSON    string   `name:"json" placeholder:"FILE" group:"Output" help:"Write the result for programs; - for stdout."`
	Report  string   `placeholder:"FILE" group:"Output" help:"Write a bug report in Markdown, ready to file."`
	Lit     string   `placeholder:"FILE" group:"Output" help:"Write a lit test that runs the program and checks its output."`
	LitIR   string   `name:"lit-ir" placeholder:"FILE" group:"Output" help:"Write a lit test that checks the IR after the one pass at fault."`
}

// job is what reduce and check have made of their flags.
type job struct {
	request   task.Request
	directory *stored.Finding // nil unless the input is one
	options   task.Options
	plan      *outfile.Plan
}

// validate refuses flags that do not go together.
func (in inputFlags) validate() error {
	switch {
	case in.Input == "":
		return errors.New("name a program or a bug report; --help shows how")
	case in.Test == "" && len(in.TestArg) > 0:
		return errors.New("--test-arg needs --test")
	case in.Test != "" && in.writesForMaintainers():
		return errors.New("--report, --lit and --lit-ir need the commands, so they do not go with --test")
	case in.isDirectory() && (in.Test != "" || in.Baseline != "" || in.Variant != "" || len(in.Flag) > 0):
		return fmt.Errorf("%s is a directory; that of a finding has its own commands, and for other ones name the program in it", in.Input)
	}
	return nil
}

func (in inputFlags) isDirectory() bool {
	info, err := os.Stat(in.Input)
	return err == nil && info.IsDir() && in.Input != standardStream
}

// options finds the toolchains. The budget starts with that.
func (in inputFlags) options(ctx context.Context) (task.Options, error) {
	started := time.Now()
	options, err := in.bugFlags.options(ctx, in.toolFlags)
	options.Started, options.MaxTime = started, time.Duration(in.MaxTime)
	return options, err
}

// prepare turns the flags into a job. Output is where the user wants the reduced program, or empty.
func (in inputFlags) prepare(ctx context.Context, c console, output string) (job, error) {
	if err := in.validate(); err != nil {
		return job{}, err
	}
	options, err := in.options(ctx)
	if err != nil {
		return job{}, err
	}
	return in.jobWith(ctx, c, options, output)
}

// jobWith reads the input, and plans the outputs.
func (in inputFlags) jobWith(ctx context.Context, c console, options task.Options, output string) (job, error) {
	reading, cancel := abandon.Within(ctx, options.MaxTime)
	defer cancel()
	j, err := abandon.OnCancel(reading, func() (job, error) { return in.read(c, options) })
	if err != nil {
		return j, err
	}
	j.options.Thorough = in.writesForMaintainers()
	j.options.Brief = !j.options.Thorough && in.JSON == ""
	j.plan = c.planFor(in.Input, j.request, j.options)
	j.plan.Reads("the expected output", in.Expect)
	if j.directory != nil {
		j.plan.Reads("a file of the finding", j.directory.Files...)
	}
	return j, addNamed(j.plan, output, in.JSON, in.Report, in.Lit, in.LitIR)
}

func (in inputFlags) writesForMaintainers() bool {
	return in.Report != "" || in.Lit != "" || in.LitIR != ""
}

// read reads all the files that make up the request.
func (in inputFlags) read(c console, options task.Options) (j job, err error) {
	j.options = options
	if in.isDirectory() {
		j.directory, j.request, err = in.readDirectory(options)
	} else {
		j.request, err = in.readFile(c, options.FirstOpt())
	}
	if err != nil || in.Expect == "" {
		return j, err
	}
	_, expected, err := c.read(in.Expect)
	if err != nil {
		return j, fmt.Errorf("--expect: %w", err)
	}
	j.request.Expected = &expected
	return j, nil
}

func (in inputFlags) readDirectory(options task.Options) (*stored.Finding, task.Request, error) {
	directory, err := stored.Read(in.Input, in.Trust)
	if err != nil {
		return nil, task.Request{}, err
	}
	request, err := directory.RequestFor(options, true)
	if err != nil {
		return nil, request, err
	}
	request.Seed = cmp.Or(in.Seed, request.Seed)
	err = in.addTo(&request)
	return &directory, request, err
}

// readFile reads a program or a report. A report may use opt.
func (in inputFlags) readFile(c console, opt string) (request task.Request, err error) {
	name, text, err := c.read(in.Input)
	if err != nil {
		return request, err
	}
	if request, err = in.request(name); err != nil {
		return request, err
	}
	if err := in.addTo(&request); err != nil {
		return request, err
	}
	request.Program, request.Embedded = text, in.Input == standardStream
	if in.Test != "" {
		request.Script = append([]string{in.Test}, in.TestArg...)
	}
	if issue.Is(name, text) {
		return issue.Read(issue.WithOpt(text, opt), request, in.Trust)
	}
	return request, nil
}
