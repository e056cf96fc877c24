package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/pipeline"
)

// This file finds out how each trial is written in a pipeline, where nothing nests by itself as a flag does.

// hosts are the ops that a flag may run on, in the order in which they are preferred. Each probe has one, with a dead op in it.
var hosts = []struct {
	anchors []string
	probe   string
}{
	{[]string{moduleName}, "module { module { " + deadOp + " } }"},
	{[]string{moduleName, "func.func"}, "module { func.func @f() { " + deadOp + " return } }"},
}

const (
	moduleName = "builtin.module"
	deadOp     = "%dead = arith.constant 0 : i32"
)

// scheduled is a trial with what the toolchain makes of it.
type scheduled struct {
	Trial
	// pipeline is the inside of one, or "" if the trial cannot share a process.
	pipeline string
	// refusing says that it gives an error even on an empty module.
	refusing bool
}

// With returns a screen that has some more trials. It is an error if the toolchain does not know one that is not guessed.
func (s *Screen) With(ctx context.Context, trials []Trial) (*Screen, error) {
	more := make([]scheduled, len(trials))
	for i, trial := range trials {
		more[i].Trial = trial
	}
	if s.streams && len(more) > 0 {
		if err := s.schedule(ctx, more); err != nil {
			return nil, err
		}
	}
	more = slices.DeleteFunc(more, func(t scheduled) bool { return t.Guessed && t.pipeline == "" })
	wider := *s
	wider.trials = slices.Concat(s.trials, more)
	return &wider, s.checkUnscheduled(ctx, more)
}

// Trials returns those that are tried, in the order in which they are preferred where several do the same.
func (s *Screen) Trials() []Trial {
	trials := make([]Trial, len(s.trials))
	for i, t := range s.trials {
		trials[i] = t.Trial
	}
	return trials
}

// schedule works out the pipeline of each trial that can share a process.
func (s *Screen) schedule(ctx context.Context, trials []scheduled) error {
	var flags []pipeline.Pass
	for _, trial := range trials {
		flags = append(flags, slices.DeleteFunc(slices.Clone(trial.Passes), func(p pipeline.Pass) bool { return len(p.Anchors) > 0 })...)
	}
	anchors, err := s.anchorsOf(ctx, flags)
	if err != nil {
		return err
	}
	for i, trial := range trials {
		anchored := slices.Clone(trial.Passes)
		for j, pass := range anchored {
			if len(pass.Anchors) == 0 {
				anchored[j].Anchors = anchors[pass.String()]
			}
		}
		if !slices.ContainsFunc(anchored, func(p pipeline.Pass) bool { return p.Anchors[0] != moduleName }) {
			trials[i].pipeline = pipelineText(anchored...)
		}
	}
	tasks := make([]batch.Task, len(trials))
	for i, trial := range trials {
		tasks[i] = batch.Task{Program: "module {}", Passes: trial.pipeline}
	}
	swept, err := s.sweep.Run(ctx, tasks)
	for i, result := range swept {
		trials[i].refusing = result.Status == batch.Failed
		if result.Status == batch.Invalid {
			trials[i].pipeline = ""
		}
	}
	return err
}

// anchorsOf returns the ops that each flag runs on. A nest for any op skips those
// that one of its passes cannot take, so a probe keeps its dead op only if the flag cannot.
func (s *Screen) anchorsOf(ctx context.Context, flags []pipeline.Pass) (map[string][]string, error) {
	var tasks []batch.Task
	for _, flag := range flags {
		for _, host := range hosts {
			tasks = append(tasks, batch.Task{Program: host.probe, Passes: "any(cse," + pipelineText(flag) + ")"})
		}
	}
	swept, err := s.sweep.Run(ctx, tasks)
	anchors := map[string][]string{}
	for i, flag := range flags {
		anchors[flag.String()] = []string{moduleName, "any"}
		taken := func(probed batch.Output) bool { return !strings.Contains(probed.Text, "arith.constant") }
		if host := slices.IndexFunc(swept[i*len(hosts):][:len(hosts)], taken); host >= 0 {
			anchors[flag.String()] = hosts[host].anchors
		}
	}
	return anchors, err
}

// checkUnscheduled tells a trial that cannot share a process from one that the toolchain does not know.
func (s *Screen) checkUnscheduled(ctx context.Context, trials []scheduled) error {
	for _, trial := range trials {
		if trial.pipeline != "" {
			continue
		}
		outcome, err := s.alone(trial.Trial).Run(ctx, s.config.Pool, "", pipeline.SetUp(s.config.Timeout))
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
func (s *Screen) alone(trial Trial) pipeline.Command {
	stage := s.opt()
	stage.Passes = trial.Passes[:1]
	return pipeline.Command{Stages: []pipeline.Stage{stage}}.Replace(func(int, pipeline.Pass) []pipeline.Pass { return trial.Passes })
}
