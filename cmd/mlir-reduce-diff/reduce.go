package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/passes"
	"mlir-reduce-diff/reduce/report"
	"mlir-reduce-diff/reduce/task"
)

type reduceCommand struct {
	inputFlags
	Output  string `short:"o" placeholder:"FILE" group:"Output" help:"The reduced program; - for stdout. Default: INPUT.reduced.mlir."`
	Explain bool   `default:"true" negatable:"" group:"Output" help:"Find the passes that matter, and the side that is wrong."`
	Stats   bool   `group:"Output" help:"Show where the time and the candidates went."`

	Passes     []string `placeholder:"NAME" group:"Search" help:"Use only these reduction passes."`
	SkipPasses []string `placeholder:"NAME" group:"Search" help:"Leave these reduction passes out."`
	ListPasses bool     `group:"Search" help:"List the reduction passes."`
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
	case statusOf(r.Verdict) == reproduced && r.Stopped != task.StoppedByInterrupt:
		return fmt.Errorf("%s: no test was written: %w", flag, err)
	}
	// The verdict or the interrupt is the reason, so its status says more than that of bad usage would.
	c.sayf("mlir-reduce-diff: %s: no test was written: %s\n", flag, err)
	return nil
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
	defer j.options.Pool.Close()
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
	stem := strings.TrimSuffix(cmd.Input, filepath.Ext(cmd.Input))
	switch {
	case cmd.Input == standardStream:
		stem = "stdin"
	case cmd.isDirectory():
		stem = filepath.Join(cmd.Input, "input")
	}
	usual := stem + ".reduced.mlir"
	path, err := plan.Unnamed(usual)
	if err == nil && path != usual {
		c.sayf("%s is not known to be an unedited result, so this one goes to %s. With -o it would be replaced.\n", usual, path)
	}
	return path, err
}
