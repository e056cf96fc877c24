package explain

import (
	"context"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/internal/rewrite"
	"mlir-reduce-diff/reduce/setup"
)

// This file has what a report shows besides the cause.

// build returns what the toolchain says of itself, or nil.
func (s subject) build(ctx context.Context) (*toolchain.Build, error) {
	if s.Toolchain.Opt == "" || s.Options.Brief {
		return nil, nil
	}
	build, err := s.Toolchain.Build(ctx, s.Options.Pool)
	if build.Version == "" {
		return nil, err
	}
	return &build, err
}

// stack returns the top of the stack of a tool that crashes. For a report it has the tool look the frames up.
func (s subject) stack(ctx context.Context, needed pipeline.Pair) ([]string, error) {
	run := s.diagnosis.Of(s.diagnosis.Bad())
	if run.Crash == nil || run.Crash.Hang || run.Ran && run.Crash.Message == "" {
		return nil, nil
	}
	frames := outcome.Stack(run.Stderr)
	if s.Options.Thorough {
		again, err := s.badOf(needed).Run(ctx, s.Options.Pool, s.Program.Text, pipeline.Conditions{Label: "explaining", Symbolize: true})
		if err != nil {
			return nil, err
		}
		if symbolized := outcome.Stack(again.Stderr); len(symbolized) > 0 {
			frames = symbolized
		}
	}
	return topOf(frames), nil
}

// badOf returns the one of two commands that stands for the side that goes wrong.
func (s subject) badOf(pair pipeline.Pair) pipeline.Command {
	if s.diagnosis.InBaseline {
		return pair.Baseline
	}
	return pair.Variant
}

func topOf(frames []string) []string {
	const most = 8
	return frames[:min(len(frames), most)]
}

// bareFunction returns the harness with the function that is left in it, before and after the pass at fault.
func (s subject) bareFunction(ctx context.Context, needed pipeline.Pair, change *rewrite.Change) (*setup.Harness, error) {
	if s.Program.Harness == nil || s.Verdict != verdict.WrongCode {
		return s.Program.Harness, nil
	}
	m, err := mlirtext.Parse("", s.Program.Generic)
	if err != nil {
		return nil, err
	}
	h := *s.Program.Harness
	function, inputs, ok := harness.Bare(m)
	found, err := s.narrowSuspects(ctx, needed, change)
	if !ok || err != nil || len(found.places) == 0 {
		return &h, err
	}
	command, first, last := found.passAtFault(needed, change)
	before, err := s.through(ctx, command.Slice(0, first), function)
	if before == "" {
		return &h, err
	}
	after, err := s.through(ctx, command.Slice(first, last+1), before)
	if after != "" && after != before {
		h.Before, h.After, h.Inputs = before, after, inputs
	}
	return &h, err
}
