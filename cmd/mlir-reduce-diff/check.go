package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/stored"
	"mlir-reduce-diff/reduce/task"
)

type checkCommand struct {
	inputFlags
	Explain bool `group:"Output" help:"Also find the passes that matter, and the side that is wrong. --report, --lit and --lit-ir imply it."`
	Bisect  bool `group:"Output" help:"Exit as git bisect run wants: 0 without the bug, 1 with it, 125 if that cannot be told."`
}

// asksForBisect goes by the words, since they may be what cannot be parsed.
func asksForBisect(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--bisect") && arg != "--bisect=false" })
}

// The statuses that git bisect run knows.
const (
	bisectGood  exitStatus = 0
	bisectBad   exitStatus = 1
	bisectSkip  exitStatus = 125
	bisectAbort exitStatus = 128
)

func (cmd *checkCommand) Run(ctx context.Context, c console) error {
	if cmd.Bisect {
		return cmd.bisect(ctx, c)
	}
	j, err := cmd.prepare(ctx, c, "")
	if err != nil {
		return err
	}
	defer j.options.Pool.Close()
	result, err := cmd.judge(ctx, c, j)
	if err != nil {
		return err
	}
	return cmd.conclude(c, j.request, result, "")
}

func (cmd *checkCommand) judge(ctx context.Context, c console, j job) (finding.Result, error) {
	var steps []task.Step
	// Whether a bug is the one in a directory goes by its explanation.
	if cmd.Explain || j.options.Thorough || cmd.Bisect && j.directory != nil {
		steps = append(steps, task.Explaining)
	}
	result, err := runSteps(ctx, c, j.request, j.options, steps)
	if j.directory != nil {
		result = stored.Retested(j.directory.Result, result)
	}
	return result, err
}

// bisect judges one commit. What is wrong with its build skips it. An error is in the command or the input, and so ends the bisection.
func (cmd *checkCommand) bisect(ctx context.Context, c console) error {
	if err := cmd.validate(); err != nil {
		return err
	}
	skip := func(why error) error {
		if ctx.Err() != nil {
			return interrupted
		}
		c.sayf("mlir-reduce-diff: skipping this commit: %s\n", why)
		return bisectSkip
	}
	options, err := cmd.options(ctx)
	if err != nil {
		return skip(err)
	}
	defer options.Pool.Close()
	// What another toolchain does says nothing about the commit.
	options.Toolchains = options.Toolchains[:min(1, len(options.Toolchains))]
	j, err := cmd.jobWith(ctx, c, options, "")
	if err != nil {
		return err
	}
	if j.request.BaselineRelease != 0 && j.options.Good == nil {
		return errors.New("the report compares two releases; name its triaged directory, or a toolchain that gets it right with --good")
	}
	result, err := cmd.judge(ctx, c, j)
	if err != nil {
		return skip(err)
	}
	if err := cmd.conclude(c, j.request, result, ""); !errors.Is(err, statusOf(result.Verdict)) {
		return err
	}
	switch {
	case stored.Gone(result.Verdict):
		return bisectGood
	case !result.Verdict.IsBug():
		return skip(fmt.Errorf("the verdict is %s", result.Verdict))
	case j.directory == nil:
		return bisectBad
	}
	if same, err := j.directory.Shows(ctx, j.options, result); err != nil || !same {
		return skip(fmt.Errorf("this is another bug than that of %s", cmd.Input))
	}
	return bisectBad
}
