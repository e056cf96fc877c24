package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/reduce/abandon"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/passes"
	"mlir-reduce-diff/reduce/report"
	"mlir-reduce-diff/reduce/task"
)

// inputFlags are what reduce and check have in common.
type inputFlags struct {
	Input string `arg:"" optional:"" help:"An MLIR program, a bug report or a crash reproducer; - for stdin."`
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

type checkCommand struct {
	inputFlags
	Explain bool `group:"Output" help:"Also find the passes that matter, and the side that is wrong. --report, --lit and --lit-ir imply it."`
}

type reduceCommand struct {
	inputFlags
	Output  string `short:"o" placeholder:"FILE" group:"Output" help:"The reduced program; - for stdout. Default: INPUT.reduced.mlir."`
	Explain bool   `default:"true" negatable:"" group:"Output" help:"Find the passes that matter, and the side that is wrong."`
	Stats   bool   `group:"Output" help:"Show where the time and the candidates went."`

	Passes     []string `placeholder:"NAME" group:"Search" help:"Use only these reduction passes."`
	SkipPasses []string `placeholder:"NAME" group:"Search" help:"Leave these reduction passes out."`
	ListPasses bool     `group:"Search" help:"List the reduction passes."`
}

// job is what reduce and check have made of their flags.
type job struct {
	request task.Request
	options task.Options
	plan    *outfile.Plan
}

// prepare reads the input and turns the flags into a job. Output is where the user wants the reduced program, or empty.
func (in inputFlags) prepare(ctx context.Context, c console, output string) (j job, err error) {
	switch {
	case in.Input == "":
		return j, errors.New("name a program or a bug report; --help shows how")
	case in.Test == "" && len(in.TestArg) > 0:
		return j, errors.New("--test-arg needs --test")
	case in.Test != "" && in.writesForMaintainers():
		return j, errors.New("--report, --lit and --lit-ir need the commands, so they do not go with --test")
	}
	started := time.Now()
	reading, cancel := abandon.Within(ctx, time.Duration(in.MaxTime))
	defer cancel()
	if j.options, err = in.bugFlags.options(ctx, in.toolFlags); err != nil {
		return j, err
	}
	opt := j.options.FirstOpt()
	if j.request, err = abandon.OnCancel(reading, func() (task.Request, error) { return in.read(c, opt) }); err != nil {
		return j, err
	}
	j.options.Started, j.options.MaxTime = started, time.Duration(in.MaxTime)
	j.options.Thorough = in.writesForMaintainers()
	j.options.Brief = !j.options.Thorough && in.JSON == ""
	j.plan = c.planFor(in.Input, j.request, j.options)
	j.plan.Reads("the expected output", in.Expect)
	return j, addNamed(j.plan, output, in.JSON, in.Report, in.Lit, in.LitIR)
}

func (in inputFlags) writesForMaintainers() bool {
	return in.Report != "" || in.Lit != "" || in.LitIR != ""
}

// read reads all the files that make up the request. A report may use opt.
func (in inputFlags) read(c console, opt string) (request task.Request, err error) {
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
		if request, err = issue.Read(issue.WithOpt(text, opt), request, in.Trust); err != nil {
			return request, err
		}
	}
	if in.Expect != "" {
		_, expected, err := c.read(in.Expect)
		if err != nil {
			return request, fmt.Errorf("--expect: %w", err)
		}
		request.Expected = &expected
	}
	return request, nil
}

// runSteps runs a finding, and shows its progress meanwhile.
func runSteps(ctx context.Context, c console, request task.Request, options task.Options, steps []task.Step) (finding.Result, error) {
	progress := startProgress(c.stderr, options.Pool.Jobs())
	defer progress.stop()
	options.Status, options.Progress = progress.status, progress.round
	return finding.Run(ctx, request, options, steps...)
}

// conclude prints the result and writes the files that were asked for.
func (in inputFlags) conclude(c console, request task.Request, r finding.Result, output string) error {
	s := newScreen(c.stdout)
	if slices.Contains([]string{output, in.JSON, in.Report, in.Lit, in.LitIR}, standardStream) {
		s = newScreen(c.stderr)
	}
	printResult(s, r, output)
	inNoFile := output == standardStream
	if r.After == nil {
		inNoFile = request.Embedded || r.Program != request.Program && r.Verdict.Reproduced()
	}
	if inNoFile && r.Baseline != nil {
		s.printf("Save the program as %s to run this.\n", task.PortableFile)
	}
	shown := r.Verdict.Reproduced() && strings.Count(r.Program, "\n") <= mostProgramLines
	if r.After == nil && r.Harness != nil && r.Baseline != nil && !shown {
		s.printf("%s is @%s with a @main, which --json and --report write out.\n", task.PortableFile, r.Harness.Entry)
	}
	// One file that cannot be written does not cost the others.
	err := errors.Join(
		writeJSON(c, in.JSON, r),
		in.writeReport(c, r),
		writeTest(c, "--lit", in.Lit, report.Lit, r),
		writeTest(c, "--lit-ir", in.LitIR, report.LitIR, r),
	)
	if err != nil {
		return err
	}
	if r.Stopped == task.StoppedByInterrupt {
		return interrupted
	}
	return statusOf(r.Verdict)
}

func (in inputFlags) writeReport(c console, r finding.Result) error {
	if in.Report == "" {
		return nil
	}
	return c.write(in.Report, report.Markdown(r))
}

// writeTest writes the file that a flag names, if the path is not empty.
func writeTest(c console, flag, path string, testFor func(finding.Result) (string, error), r finding.Result) error {
	if path == "" {
		return nil
	}
	test, err := testFor(r)
	switch {
	case err == nil:
		return c.write(path, test)
	case statusOf(r.Verdict) == reproduced:
		return fmt.Errorf("%s: no test was written: %w", flag, err)
	}
	// The verdict is the reason, so its status says more than that of bad usage would.
	c.sayf("mlir-reduce-diff: %s: no test was written: %s\n", flag, err)
	return nil
}

func (cmd *checkCommand) Run(ctx context.Context, c console) error {
	j, err := cmd.prepare(ctx, c, "")
	if err != nil {
		return err
	}
	request, options := j.request, j.options
	var steps []task.Step
	if cmd.Explain || options.Thorough {
		steps = append(steps, task.Explaining)
	}
	result, err := runSteps(ctx, c, request, options, steps)
	if err != nil {
		return err
	}
	return cmd.conclude(c, request, result, "")
}

func (cmd *reduceCommand) Run(ctx context.Context, c console) error {
	if cmd.ListPasses {
		for _, pass := range passes.All(passes.Config{}) {
			c.printf("%-20s%s\n", pass.Name, pass.Description)
		}
		return nil
	}
	j, err := cmd.prepare(ctx, c, cmd.Output)
	if err != nil {
		return err
	}
	output, err := cmd.output(c, j.plan)
	if err != nil {
		return err
	}
	request, options := j.request, j.options
	options.Passes = cmd.Passes
	options.SkipPasses = cmd.SkipPasses
	options.File = task.PortableFile
	if output != standardStream {
		options.File, options.Save = output, func(program string) error { return outfile.Write(output, program) }
	}
	steps := []task.Step{task.Reducing}
	if cmd.Explain || options.Thorough {
		steps = append(steps, task.Explaining)
	}
	result, err := runSteps(ctx, c, request, options, steps)
	if result.After != nil && output == standardStream {
		err = cmp.Or(c.write(output, result.Program), err)
	}
	if result.OtherBug != nil && output != standardStream {
		if err := saveBeside(j.plan, output, result.OtherBug); err != nil {
			c.sayf("mlir-reduce-diff: %s\n", err)
		}
	}
	switch {
	case err != nil && result.After != nil && ctx.Err() != nil:
		result.Stopped = task.StoppedByInterrupt
	case err != nil && result.After != nil && output != standardStream:
		return fmt.Errorf("%w\nThe best result so far, of %d ops, is in %s", err, result.After.Ops, output)
	case err != nil:
		return err
	}
	if cmd.Stats && result.Stats != nil {
		printStats(newScreen(c.stderr), *result.Stats)
	}
	return cmd.conclude(c, request, result, output)
}

func saveBeside(plan *outfile.Plan, output string, other *explain.OtherBug) error {
	beside, err := plan.Unnamed(strings.TrimSuffix(output, filepath.Ext(output)) + ".other.mlir")
	if err != nil {
		return err
	}
	if err := outfile.Write(beside, other.Program); err != nil {
		return err
	}
	other.File = beside
	return nil
}

// output returns where the reduced program goes.
func (cmd *reduceCommand) output(c console, plan *outfile.Plan) (string, error) {
	if cmd.Output != "" {
		return cmd.Output, nil
	}
	input := cmd.Input
	if input == standardStream {
		input = "stdin"
	}
	usual := strings.TrimSuffix(input, filepath.Ext(input)) + ".reduced.mlir"
	path, err := plan.Unnamed(usual)
	if err == nil && path != usual {
		c.sayf("%s is not known to be an unedited result, so this one goes to %s. With -o it would be replaced.\n", usual, path)
	}
	return path, err
}
