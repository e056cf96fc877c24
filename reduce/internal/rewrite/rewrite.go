// Package rewrite finds the first step of a compilation after which a program means something else, or the compiler fails.
//
// It narrows in three stages, each a search for the boundary between good and bad IR:
//
//   - Passes: the IR after each is judged.
//   - Patterns: mlir-opt logs its attempts to apply them, and has a counter that lets only the first so many happen.
//   - Ops: the pass is given the IR with the ops from some place on hidden under unknown names. That finds
//     the op whose folder is wrong, and for a pass without patterns the smallest change that does harm.
//
// IR is judged by running it as it is written, so a step that only prepares the ground for a wrong one is not taken for it.
package rewrite

import (
	"context"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Kind says what does the rewriting.
type Kind string

// The kinds.
const (
	Pattern Kind = "pattern"
	Fold    Kind = "fold"
	Pass    Kind = "pass" // its own code, or something in it that could not be told apart
)

// Rewrite is a step at fault.
type Rewrite struct {
	Kind    Kind
	Pass    pipeline.Pass
	Pattern string // its C++ name, which a pattern that is made from a function lacks
	Op      string // the op that is rewritten, if one stands out
	// Scheduled says that Op is no op of the program, but one of a transform schedule that the pass carries out.
	Scheduled bool

	before, after ir
	opt           pipeline.Stage // prints them
}

// Given returns the IR just before the rewrite, in generic form.
func (r Rewrite) Given() string { return r.before.text }

// Same reports whether two rewrites can be one bug. A pass as a whole may be any of its parts.
func (r Rewrite) Same(other Rewrite) bool {
	switch {
	case r.Kind == Fold && other.Kind == Fold: // any pass may fold
		return r.Op == other.Op
	case r.Pattern != "" && other.Pattern != "": // and several may have a pattern
		return r.Pattern == other.Pattern
	case r.Pass.Name != other.Pass.Name:
		return false
	case r.Scheduled && other.Scheduled:
		return r.Op == other.Op
	}
	return r.Kind == Pass || other.Kind == Pass || r.Kind == other.Kind && r.Op == other.Op
}

// Tools says how to run mlir-opt.
type Tools struct {
	Pool    *toolchain.Pool
	Timeout time.Duration
}

// ir is what some passes have made of a program.
type ir struct {
	text    string // in generic form; empty if they failed
	invalid bool   // it does not verify
	ending  pipeline.Outcome
	// The stages have made it of the source.
	source string
	stages []pipeline.Stage
}

// module parses the IR. It returns nil if there is none.
func (i ir) module() *mlirtext.Module {
	m, err := mlirtext.Parse("", i.text)
	if err != nil || i.text == "" || !m.Generic() {
		return nil
	}
	m.Normalize()
	return m
}

// judge says whether IR is good or bad.
type judge func(context.Context, ir) (minimize.Answer, error)

// run puts a program through stages of mlir-opt, each with some more options. Threads would make the order of rewrites vary.
func (t Tools) run(ctx context.Context, program string, stages []pipeline.Stage, options ...string) (ir, error) {
	stages = slices.Clone(stages)
	for i, stage := range stages {
		stages[i].Args = stage.Bare().Args
		for _, option := range append([]string{"--mlir-print-op-generic", "--mlir-disable-threading"}, options...) {
			if !slices.Contains(stages[i].Args, option) {
				stages[i].Args = append(stages[i].Args, option)
			}
		}
	}
	conditions := pipeline.Conditions{Label: "finding the rewrite", Timeout: t.Timeout, Purpose: toolchain.Lookup}
	conditions.Collect = []string{logFile}
	ending, err := pipeline.Command{Stages: stages}.Run(ctx, t.Pool, program, conditions)
	made := ir{ending: ending, source: program, stages: stages}
	if err == nil && ending.OK() {
		made.text = ending.Stdout
	}
	return made, err
}

// unverified returns the IR of a run that has failed, if only the verifier has refused that. It returns any other as it is.
func (t Tools) unverified(ctx context.Context, i ir) (ir, error) {
	if i.text != "" || i.ending.Broke() {
		return i, nil
	}
	again, err := t.run(ctx, i.source, i.stages, "--verify-each=false")
	i.text, i.invalid = again.text, again.text != ""
	return i, err
}

// stagesOf returns a stage for each pass of a plain command.
func stagesOf(command pipeline.Command) (stages []pipeline.Stage) {
	for _, stage := range command.Lowering().Stages {
		for _, pass := range stage.Passes {
			stages = append(stages, with(stage, pass))
		}
	}
	return stages
}

func with(stage pipeline.Stage, passes ...pipeline.Pass) pipeline.Stage {
	stage.Passes = passes
	return stage
}
