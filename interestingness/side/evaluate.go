package side

import (
	"context"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Evaluate runs IR from any step of a pipeline, in generic form, by the documented meaning of its ops. It starts no process.
// The outcome has not Ran if that cannot be done.
func Evaluate(ctx context.Context, m Machine, text string) (seen outcome.Outcome, err error) {
	err = m.Pool.Do(ctx, "checking the rules", func() {
		module, malformed := mlirtext.Parse("", text)
		if malformed != nil || text == "" || !module.Generic() {
			return
		}
		module.Normalize()
		if dialect.IsLowered(module) {
			options := sanitize.Options{Entry: m.Rules.Entry, PrintResult: m.Rules.PrintResult, MaxSteps: m.MaxSteps}
			seen = outcome.OfInterpreted(sanitize.Run(ctx, module, options))
			return
		}
		dialect.Raise(module)
		m.Rules.Speculation = true
		seen = outcome.OfWritten(outcome.WrittenOf(eval.Run(ctx, module, m.Rules), (*mlirtext.Op).Origin))
	})
	seen.Program = text
	return seen, err
}

// evaluateAll meets the need [outcome.Evaluate], given a way to get the IR that the passes make. That may be "".
func evaluateAll(ctx context.Context, m Machine, requests []Request, made func(context.Context, Request) (string, error)) error {
	tasks := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(m.Pool.Jobs())
	for _, r := range requests {
		tasks.Go(func(ctx context.Context) error {
			r.Done |= outcome.Evaluate
			text, err := made(ctx, r)
			if text == "" {
				return err
			}
			seen, err := Evaluate(ctx, m, text)
			r.Made = &seen
			return err
		})
	}
	return tasks.Wait()
}

// made returns what the passes make of a program, with the locations that a fault is traced by.
func (s pipe) made(ctx context.Context, r Request) (string, error) {
	hasEntry := strings.Contains(r.Program, s.Rules.Entry)
	if !hasEntry || s.command.Translates() {
		return "", nil
	}
	ending, err := LowerByStages(ctx, s.Machine, s.command, pipeline.Unlocated(r.Program), "--mlir-print-debuginfo")
	if err != nil || !ending.OK() {
		return "", err
	}
	return ending.Stdout, nil
}
