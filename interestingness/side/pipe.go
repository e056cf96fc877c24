package side

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// exactLabel is the name under which the user's own commands are accounted.
const exactLabel = "the exact commands"

// pipe runs a plain pipe of MLIR tools, stage by stage.
type pipe struct {
	Machine
	command pipeline.Command
}

func (s pipe) Advance(ctx context.Context, requests []Request) (err error) {
	if some := needing(requests, outcome.Evaluate); len(some) > 0 {
		return evaluateAll(ctx, s.Machine, some, s.made)
	}
	for _, r := range requests {
		switch {
		case r.Need&outcome.Execute != 0:
			err = s.execute(ctx, r.Outcome)
		case r.Need&outcome.Compile != 0:
			err = s.compile(ctx, r.Outcome)
		case r.Need&outcome.Locate != 0:
			err = s.locate(ctx, r.Outcome)
		case r.Need&outcome.Interpret != 0:
			err = s.interpret(ctx, r.Outcome)
		default:
			err = s.perturb(ctx, r.Outcome)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s pipe) conditions() pipeline.Conditions {
	return pipeline.Conditions{Label: exactLabel, Timeout: s.Timeout, Purpose: s.Purpose}
}

func (s pipe) compile(ctx context.Context, o *outcome.Outcome) error {
	lowering := s.command.Lowering()
	ending, err := lowering.Run(ctx, s.Pool, o.Program, s.conditions())
	o.End(ending)
	o.Done |= outcome.Compile
	return err
}

func (s pipe) execute(ctx context.Context, o *outcome.Outcome) error {
	command, text, skipped := s.command, o.Program, 0
	if runner, ok := s.runner(); ok && o.Lowered != "" {
		command, text, skipped = runner, o.Lowered, len(s.command.Stages)-1
	}
	ending, err := command.Run(ctx, s.Pool, text, s.conditions())
	ending.Stage += skipped
	o.End(ending)
	o.Done |= outcome.Compile | outcome.Execute
	return err
}

func (s pipe) locate(ctx context.Context, o *outcome.Outcome) error {
	o.Done |= outcome.Locate
	if o.Ran || o.OK() {
		return nil
	}
	message := outcome.Diagnostic(o.Stderr)
	culprit, err := pipeline.FindCulprit(ctx, s.Pool, s.command, o.Program,
		s.conditions(), o.Outcome, o.Generic != "", func(other pipeline.Outcome) bool {
			if o.Broke() {
				return other.Broke()
			}
			return !other.OK() && slices.Contains(append(outcome.Diagnostics(other.Stderr), ""), message)
		})
	o.Culprit = &culprit
	return err
}

// runner returns the last stage as a command of its own, if it runs the program.
func (s pipe) runner() (pipeline.Command, bool) {
	stage, ok := s.command.Runner()
	return pipeline.Command{Stages: []pipeline.Stage{stage}}, ok
}

// interpret trusts a clean run of the interpreter only if that prints what the runner did.
func (s pipe) interpret(ctx context.Context, o *outcome.Outcome) (err error) {
	o.Done |= outcome.Interpret
	tooLong := o.Forecast.OutOfSteps && s.MaxSteps > 0 && o.Forecast.Steps >= s.MaxSteps
	o.Interpreted = o.Forecast
	if o.Forecast.Fault == nil && !o.Agrees(o.Forecast) && !tooLong {
		o.Interpreted, err = Sanitize(ctx, s.Machine, s.command, o.Program)
	}
	o.Corroborated = o.Agrees(o.Interpreted)
	if err != nil || o.Corroborated || o.Interpreted.Status != sanitize.Clean || o.Lacks(outcome.Execute) != 0 {
		return err
	}
	// The compiler may have made other code this time, so the very code that ran decides.
	if lowering := s.command.Lowering(); o.Succeeded() && lowering.Plain() {
		runner, _ := s.command.Runner()
		reader := pipeline.Command{Stages: []pipeline.Stage{lowering.Stages[0].Bare(), runner}}
		o.Interpreted, err = Sanitize(ctx, s.Machine, reader, o.Lowered)
	}
	o.Contradicted = o.Agrees(o.Interpreted)
	if !o.Contradicted {
		o.Interpreted = sanitize.Result{Reason: "the interpreter and the runner disagree"}
	}
	return err
}

func (s pipe) perturb(ctx context.Context, o *outcome.Outcome) error {
	runner, _ := s.runner()
	conditions := []outcome.Condition{outcome.Again, outcome.DirtyHeap}
	// The runner does not let a second level override the first.
	if !slices.ContainsFunc(runner.Stages[0].Args, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "O") }) {
		conditions = slices.Insert(conditions, 0, outcome.Optimized) // it takes longest
	}
	return perturb(ctx, s.Machine, o, runner, o.Lowered, conditions...)
}
