package differential

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Step is one pass under test. Its commands end just before and just after that pass.
type Step struct {
	pipeline.Pair
	// Legality says whether the IR after it does only what the IR before it may. A shortcut has found that out, so it is no verdict.
	Legality eval.Legality
}

// stepsOf returns a step for each pass that only one command of a pair has.
func stepsOf(pairs []pipeline.Pair) (steps []Step) {
	seen := map[string]bool{}
	add := func(command, other pipeline.Command) {
		command = command.Lowering().WithoutTranslation()
		for _, i := range pipeline.Extra(command.Passes(), other.Passes()) {
			step := pipeline.Pair{Baseline: command.Slice(0, i), Variant: command.Slice(0, i+1)}
			if key := step.Variant.Shell(""); !seen[key] {
				seen[key] = true
				steps = append(steps, Step{step, eval.Undecided})
			}
		}
	}
	for _, pair := range pairs {
		add(pair.Variant, pair.Baseline)
		if pair.Variant.Plain() {
			add(pair.Baseline, pair.Variant)
		}
	}
	return steps
}

// ScreenSteps runs a program in generic form as written, before and after each pass under test of some pairs of commands.
// The commands of the config are not used.
func ScreenSteps(ctx context.Context, config Config, generic string, pairs []pipeline.Pair) ([]Step, error) {
	steps := stepsOf(pairs)
	if len(steps) == 0 || generic == "" {
		return nil, nil
	}
	s := stepScreen{config: config, generic: generic, runs: map[evaluation]outcome.Outcome{}}
	if source, err := s.evaluate(ctx, steps[0], generic); err != nil || !source.Written.Finishes() {
		return steps, err
	}
	commands := make([]pipeline.Command, len(steps))
	for i, step := range steps {
		commands[i] = step.Variant
	}
	fusion, err := pipeline.Fuse(ctx, config.Pool, commands...)
	if fusion == nil {
		return steps, err
	}
	// Once a program is half lowered it cannot be run any more, and the passes of a long pipeline after that are spared.
	const stepsPerProcess = 16
	for some := range slices.Chunk(steps, stepsPerProcess) {
		if anyRan, err := s.judge(ctx, fusion, some); err != nil || !anyRan {
			return steps, err
		}
	}
	return steps, nil
}

type stepScreen struct {
	config  Config
	generic string
	runs    map[evaluation]outcome.Outcome
}

type evaluation struct {
	text  string
	rules eval.Options
}

// judge sets the legality of some steps, and reports whether the IR before any of them could be run.
func (s stepScreen) judge(ctx context.Context, fusion *pipeline.Fusion, steps []Step) (anyRan bool, err error) {
	var pipelines []string
	for _, step := range steps {
		pipelines = append(pipelines, fusion.Text(step.Baseline.Passes()), fusion.Text(step.Variant.Passes()))
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(pipelines)))
	opt := batch.Opt{
		Pool: s.config.Pool, Stage: fusion.Opt, Label: "mlir-opt, trying passes",
		Timeout: s.config.Timeout, Layout: batch.Nested, Verify: true,
	}
	texts, err := opt.Texts(ctx, batch.Pipelines(s.generic, distinct))
	for i := 0; i < len(steps) && err == nil; i++ {
		var before, after outcome.Outcome
		before, err = s.evaluate(ctx, steps[i], texts[slices.Index(distinct, pipelines[2*i])])
		if err != nil || !before.Written.Finishes() {
			continue
		}
		anyRan = true
		after, err = s.evaluate(ctx, steps[i], texts[slices.Index(distinct, pipelines[2*i+1])])
		steps[i].Legality = symptom.JudgeStep(before, after, s.config.Tolerance)
	}
	return anyRan, err
}

func (s stepScreen) evaluate(ctx context.Context, step Step, text string) (outcome.Outcome, error) {
	m := Diagnosis{Commands: step.Pair, config: s.config}.machine()
	m.MaxSteps, m.Rules.MaxSteps = slowSteps, slowSteps
	key := evaluation{text, m.Rules}
	if seen, known := s.runs[key]; known {
		return seen, nil
	}
	seen, err := side.Evaluate(ctx, m, text)
	s.runs[key] = seen
	return seen, err
}
