package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
)

// This file finds out how each trial is written in a pipeline, where nothing nests by itself as a flag does.

// probe is a module that holds another. The inner one has a function that nothing uses.
const probe = `module { module { func.func private @unused() } }`

// schedule works out the pipeline of each trial that can share a process.
func (s *Screen) schedule(ctx context.Context) error {
	var flags []pipeline.Pass
	for _, trial := range s.config.Trials {
		flags = append(flags, slices.DeleteFunc(slices.Clone(trial), func(p pipeline.Pass) bool { return len(p.Anchors) > 0 })...)
	}
	onModule, err := s.runOnModules(ctx, flags)
	if err != nil {
		return err
	}
	for i, trial := range s.config.Trials {
		anchored := slices.Clone(trial)
		for j, pass := range anchored {
			switch {
			case len(pass.Anchors) > 0:
			case onModule[pass.String()]:
				anchored[j].Anchors = []string{"builtin.module"}
			default:
				anchored[j].Anchors = []string{"builtin.module", "any"}
			}
		}
		if !slices.ContainsFunc(anchored, func(p pipeline.Pass) bool { return p.Anchors[0] != "builtin.module" }) {
			s.pipelines[i] = pipelineText(anchored...)
		}
	}
	tasks := make([]batch.Task, len(s.pipelines))
	for i, passes := range s.pipelines {
		tasks[i] = batch.Task{Program: "module {}", Passes: passes}
	}
	swept, err := s.sweep.Run(ctx, tasks)
	for i, result := range swept {
		if result.Status == batch.Invalid {
			s.pipelines[i] = ""
		}
	}
	return err
}

// runOnModules reports for each flag whether it runs on a module, and not on the ops in one.
// A nest for any op skips those that one of its passes cannot take, so the function in the probe is erased only if it does.
func (s *Screen) runOnModules(ctx context.Context, flags []pipeline.Pass) (map[string]bool, error) {
	tasks := make([]batch.Task, len(flags))
	for i, flag := range flags {
		tasks[i] = batch.Task{Program: probe, Passes: "any(symbol-dce," + pipelineText(flag) + ")"}
	}
	swept, err := s.sweep.Run(ctx, tasks)
	onModule := map[string]bool{}
	for i, result := range swept {
		onModule[flags[i].String()] = !strings.Contains(result.Text, `"unused"`)
	}
	return onModule, err
}

// checkUnscheduled tells a trial that cannot share a process from one that the toolchain does not know.
func (s *Screen) checkUnscheduled(ctx context.Context) error {
	for i, trial := range s.config.Trials {
		if s.pipelines[i] != "" {
			continue
		}
		outcome, err := s.alone(trial).Run(ctx, s.config.Pool, "", pipeline.Conditions{Label: "set-up", Timeout: s.config.Timeout})
		if err != nil {
			return err
		}
		if outcome.LacksPass() && !strings.Contains(outcome.Stderr, "unable to schedule pass") {
			return fmt.Errorf("%s cannot run %s: %s", s.config.Toolchain, trial, outcome.Failure())
		}
	}
	return nil
}

// alone returns the command that runs only a trial.
func (s *Screen) alone(trial Trial) pipeline.Line {
	stage := s.opt()
	stage.Passes = trial[:1]
	return pipeline.Line{Stages: []pipeline.Stage{stage}}.Replace(func(int, pipeline.Pass) []pipeline.Pass { return trial })
}
