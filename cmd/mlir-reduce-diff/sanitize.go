package main

import (
	"cmp"
	"context"

	"mlir-reduce-diff/reduce/abandon"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/task"
)

type sanitizeCommand struct {
	Input    string `arg:"" help:"An MLIR program; - for stdin."`
	Baseline string `placeholder:"COMMAND" help:"The shell command that lowers and runs the program. Default: worked out from its ops."`
	JSON     string `name:"json" placeholder:"FILE" help:"Write the result for programs; - for stdout."`
	Seed     uint64 `placeholder:"N" group:"The function" help:"For the inputs that are generated."`
	functionFlags
	toolFlags
}

func (cmd *sanitizeCommand) read(c console) (task.Request, error) {
	name, text, err := c.read(cmd.Input)
	if err != nil {
		return task.Request{}, err
	}
	request, err := bugFlags{Baseline: cmd.Baseline, Seed: cmd.Seed}.request(name)
	request.Program = text
	err = cmp.Or(err, cmd.addTo(&request))
	return request, err
}

func (cmd *sanitizeCommand) Run(ctx context.Context, c console) error {
	request, err := abandon.OnCancel(ctx, func() (task.Request, error) { return cmd.read(c) })
	if err != nil {
		return err
	}
	options, err := cmd.options(ctx)
	if err != nil {
		return err
	}
	defer options.Pool.Close()
	if err := addNamed(c.planFor(cmd.Input, request, options), cmd.JSON); err != nil {
		return err
	}
	name := request.Name
	result, err := finding.Sanitize(ctx, request, options)
	if err != nil {
		return err
	}
	if err := writeJSON(c, cmd.JSON, result); err != nil {
		return err
	}
	if cmd.JSON == standardStream {
		c.stdout = c.stderr
	}
	switch {
	case result.Fault != nil:
		c.printf("%s\n", result.Fault.Message)
	case result.Reason != "":
		c.printf("%s: %s: %s\n", name, result.Status, result.Reason)
	case result.Unchecked != "":
		c.printf("%s: clean once it is lowered\n", name)
	case result.Harness != nil && result.Harness.Dropped > 0:
		c.printf("%s: clean on some inputs\n", name)
	default:
		c.printf("%s: clean: it runs to the end with no undefined behaviour\n", name)
	}
	if result.Harness != nil {
		c.printf("  %s\n", result.Harness.Tally())
	}
	if result.Functions > 1 {
		c.printf("  Of %d functions, none did worse.\n", result.Functions)
	}
	if result.Unchecked != "" {
		c.printf("  It was not checked against all rules of its dialects: %s.\n", result.Unchecked)
	}
	if result.Introduced != nil {
		c.printf("  The compiler introduces some as it lowers the program:\n  %s\n", result.Introduced.Message)
	}
	if result.Fault != nil {
		return undefinedInput
	}
	return nil
}
