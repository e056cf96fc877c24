package side

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Step is some passes that run in one process.
type Step struct {
	Passes []pipeline.Pass
	Shared bool // the other side runs them on the same programs
}

// batched is the shortcut for a pipe whose program is run. It lowers many programs
// in one process, and asks the runner only about those that the interpreter cannot follow.
type batched struct {
	batcher *Batcher
	method  Method
	command pipeline.Command
	steps   []Step
}

// Batched returns the batched side for a command. It lowers in some steps, or in one if none is given.
func Batched(b *Batcher, m Method, command pipeline.Command, steps ...Step) Side {
	if len(steps) == 0 {
		steps = []Step{{Passes: command.Passes()}}
	}
	return secondRuns{Side: batched{b, m, command, steps}, machine: b.Machine}
}

func (s batched) Advance(ctx context.Context, requests []Request) error {
	lacking := func(step, wantedFor outcome.Need) []Request {
		return slices.DeleteFunc(needing(requests, wantedFor), func(r Request) bool { return r.Lacks(step) == 0 })
	}
	if some := lacking(outcome.Compile, outcome.Compile|outcome.Execute|outcome.Interpret|outcome.Evaluate); len(some) > 0 {
		return s.lower(ctx, some)
	}
	if some := lacking(outcome.Evaluate, outcome.Evaluate); len(some) > 0 {
		m := s.batcher.Machine
		m.MaxSteps, m.Rules.MaxSteps = s.method.MaxSteps, s.method.MaxSteps
		return evaluateAll(ctx, m, some, func(_ context.Context, r Request) (string, error) { return r.Lowered, nil })
	}
	if some := lacking(outcome.Interpret, outcome.Execute|outcome.Interpret); len(some) > 0 {
		tasks := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(s.batcher.Pool.Jobs())
		for _, r := range some {
			tasks.Go(func(ctx context.Context) error { return s.interpret(ctx, r.Outcome) })
		}
		return tasks.Wait()
	}
	if some := lacking(outcome.Execute, outcome.Execute); len(some) > 0 {
		return s.execute(ctx, some)
	}
	for _, r := range requests {
		r.Done |= outcome.Perturb | outcome.Locate // those are left to the exact commands
	}
	return nil
}

// lower takes the programs that are furthest behind one step further.
func (s batched) lower(ctx context.Context, requests []Request) error {
	at := slices.MinFunc(requests, func(a, b Request) int { return a.Steps - b.Steps }).Steps
	requests = slices.DeleteFunc(requests, func(r Request) bool { return r.Steps != at })
	programs := make([]string, len(requests))
	for i, r := range requests {
		programs[i] = r.Lowered
		if at == 0 {
			programs[i] = r.Program
		}
	}
	outputs := make([]batch.Output, len(programs))
	var err error
	switch step := s.steps[at]; {
	case len(step.Passes) == 0 && at > 0:
		for i := range outputs {
			outputs[i].Text = programs[i]
		}
	case step.Shared:
		outputs, err = s.batcher.lowerOnce(ctx, s.method, step.Passes, programs)
	default:
		outputs, err = s.batcher.Lower(ctx, s.method, step.Passes, programs)
	}
	if err != nil {
		return err
	}
	var rest []pipeline.Pass
	for _, step := range s.steps[at+1:] {
		rest = append(rest, step.Passes...)
	}
	for i, r := range requests {
		r.Steps++
		lowered(r.Outcome, outputs[i], s.command, s.batcher.Fusion.Text(rest))
	}
	return nil
}

var problems = map[batch.Status]outcome.Problem{
	batch.Invalid: outcome.RejectedInput,
	batch.Failed:  outcome.Failed,
	batch.Broke:   outcome.Failed,
}

// lowered records what a command's passes, but for the rest, have made of a program.
func lowered(o *outcome.Outcome, output batch.Output, command pipeline.Command, rest string) {
	o.Problem = problems[output.Status]
	if o.Problem != outcome.None {
		o.Done |= outcome.Compile | outcome.Execute | outcome.Interpret | outcome.Evaluate
		return
	}
	runner, _ := command.Runner()
	o.Lowered = output.Text
	o.Code = sha256.Sum256(fmt.Appendf(nil, "%x %q %q %q %q", batch.DigestOf(output.Text), rest, runner.Tool, runner.Args, runner.Env))
	if rest == "" {
		o.Done |= outcome.Compile
	}
}

func (s batched) interpret(ctx context.Context, o *outcome.Outcome) (err error) {
	opts := OptionsFor(s.command)
	opts.MaxSteps = s.method.MaxSteps
	o.Interpreted, err = s.batcher.interpret(ctx, o.Code, o.Lowered, opts)
	o.Done |= outcome.Interpret
	switch r := o.Interpreted; {
	case r.NotLowered:
		ran(o, toolchain.Result{Status: 1})
	case r.OutOfSteps && s.method.Endless:
		ran(o, toolchain.Result{Limit: toolchain.TimeLimit})
	case s.method.Interpret && (r.Status == sanitize.Clean || outcome.PrintsGarbage(r)):
		o.Garbage = r.Status != sanitize.Clean
		ran(o, toolchain.Result{Stdout: r.Output})
	}
	return err
}

func (s batched) execute(ctx context.Context, requests []Request) error {
	stage, _ := s.command.Runner()
	runner := batch.Runner{
		Pool:    s.batcher.Pool,
		Stage:   stage,
		Timeout: s.batcher.Timeout,
		Merged:  s.method.Merged,
		Fresh:   s.method.Fresh,
	}
	programs := make([]string, len(requests))
	for i, r := range requests {
		programs[i] = r.Lowered
	}
	results, err := inShards(ctx, programs, min(runner.Pool.Jobs()/2, len(programs)/leastShard), runner.Run)
	for i, r := range requests {
		ran(r.Outcome, results[i])
	}
	return err
}

func ran(o *outcome.Outcome, result toolchain.Result) {
	o.End(pipeline.Outcome{Result: result, Ran: true, Lowered: o.Lowered})
	o.Done |= outcome.Execute
}
