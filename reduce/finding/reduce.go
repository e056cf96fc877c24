package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

var errOutOfTime = errors.New("the time for the reduction is up")

// Reduce shrinks a finding that reproduces. If ctx ends, it returns ctx's error,
// and the result describes the best program so far.
func (f *Finding) Reduce(ctx context.Context) error {
	defer f.stamp()
	if f.options.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, f.started.Add(f.options.MaxTime), errOutOfTime)
		defer cancel()
	}
	f.History = []Point{{0, f.Before.Ops}}
	err := f.keep(f.Program, f.generic)
	if err == nil {
		err = f.runSearch(ctx, 0)
	}
	if f.script != nil && f.script.Flaky() {
		f.note("The test script gave different answers for the same file, so each win was put to it several times.")
	}
	switch {
	case ctx.Err() == nil || !errors.Is(err, ctx.Err()):
		return err
	case errors.Is(context.Cause(ctx), errOutOfTime):
		f.Stopped = "max-time"
		return nil
	}
	f.Stopped = "interrupted"
	return err
}

// keep makes a confirmed program the result.
func (f *Finding) keep(program, generic string) error {
	if f.options.Save != nil {
		if err := f.options.Save(program); err != nil {
			return err
		}
	}
	size := sizeOf(program, generic)
	f.Program, f.generic, f.After = program, generic, &size
	return nil
}

func (f *Finding) runSearch(ctx context.Context, maxRounds int) error {
	var test interestingness.Test = f.script
	start := f.scriptStart
	if f.lines != nil {
		test, start = f.lines, f.lines.Start
	}
	text, err := start(ctx)
	if err != nil {
		return err
	}
	m, err := mlirtext.Parse(f.request.Name, text)
	if err != nil {
		return err
	}
	if m.Normalize(); !m.Generic() {
		f.note("The program was reduced in custom form, where fewer edits are possible, since " + f.whyCustom() + ".")
	}
	selected, err := selectPasses(f, f.options)
	if err != nil {
		return err
	}
	result, err := reduce.Reduce(ctx, m, reduce.Options{
		Test: test, Passes: selected, Removable: passes.Removable, Hazards: passes.Hazards,
		BatchOps: f.batchOps(), Jobs: f.options.Pool.Jobs(), MaxRounds: maxRounds,
		Save: func(m *mlirtext.Module) error { return f.keep(m.String(), "") }, Finish: f.finish, Progress: f.progress,
	})
	f.Checks, f.Stats = result.Checks, f.stats(result)
	return err
}

// batchOps estimates how many of the program's ops are lowered in the time that
// mlir-opt takes to start. It goes by sizes, since times would make results vary.
func (f *Finding) batchOps() int {
	const loweredPerStart, least, most = 4000, 150, 600
	lowered := strings.Count(f.replay.Baseline.Lowered, "\n")
	return min(max(loweredPerStart*strings.Count(f.generic, "\n")/max(lowered, 1), least), most)
}

func (f *Finding) whyCustom() string {
	if f.generic == "" {
		return "no toolchain could print it in generic form"
	}
	return "its generic form does not pass the test"
}

func (f *Finding) progress(p reduce.Progress) {
	elapsed := time.Since(f.started)
	if len(f.History) == 0 || f.History[len(f.History)-1].Ops != p.Ops {
		f.History = append(f.History, Point{elapsed.Seconds(), p.Ops})
	}
	if f.options.Progress != nil {
		f.options.Progress(Progress{p.Ops, p.Checks, p.Pass, elapsed})
	}
}

// opt returns the tool that converts between the forms of the program. It has no path if there is none.
func (f *Finding) opt() pipeline.Stage {
	if f.lines != nil {
		return f.lines.Opt()
	}
	return f.script.Verifier
}

// finish confirms the search's result and keeps it, in custom form if that shows the same.
func (f *Finding) finish(ctx context.Context, m *mlirtext.Module) (ok bool, err error) {
	text := m.String()
	custom, generic := "", text
	switch opt := f.opt(); {
	case opt.Tool == "":
	case m.Generic():
		custom, err = opt.Print(ctx, f.options.Pool, text, f.options.Timeout)
	default:
		generic, err = opt.Generic(ctx, f.options.Pool, text, f.options.Timeout)
	}
	for _, program := range []string{custom, text} {
		if program == "" || err != nil {
			continue
		}
		program = strings.TrimSpace(program) + "\n"
		var replay interestingness.Replay
		if f.lines == nil {
			ok, err = f.script.Confirm(ctx, program)
		} else if replay, ok, err = f.lines.Rerun(ctx, program, text); ok && err == nil {
			f.describe(replay, cmp.Or(f.options.File, f.request.Name), program)
		}
		if ok && err == nil {
			return true, f.keep(program, generic)
		}
	}
	if f.lines != nil && err == nil {
		_, err = f.lines.Confirm(ctx, text) // so that it learns that a shortcut was wrong
	}
	return false, err
}

// selectPasses returns the passes that the options ask for. With no finding it only checks their names.
func selectPasses(f *Finding, options Options) ([]reduce.Pass, error) {
	var config passes.Config
	if f != nil {
		config = f.passConfig()
	}
	all := passes.All(config)
	for _, name := range slices.Concat(options.Passes, options.SkipPasses) {
		if !slices.ContainsFunc(all, func(p reduce.Pass) bool { return p.Name == name }) {
			return nil, fmt.Errorf("the reducer has no pass %q; --list-passes shows them", name)
		}
	}
	return slices.DeleteFunc(all, func(p reduce.Pass) bool {
		return slices.Contains(options.SkipPasses, p.Name) || len(options.Passes) > 0 && !slices.Contains(options.Passes, p.Name)
	}), nil
}

func (f *Finding) passConfig() passes.Config {
	var config passes.Config
	if opt := f.opt(); opt.Tool != "" {
		config.Transform = func(ctx context.Context, program string, names ...string) ([]string, error) {
			return opt.Each(ctx, f.options.Pool, program, f.options.Timeout, names...)
		}
	}
	if f.lines == nil || f.lines.Compiling() {
		return config
	}
	baseline := f.lines.Lines().Baseline
	runner, runs := baseline.Runner()
	config.Entry = cmp.Or(runner.Option("e"), "main")
	for _, dialect := range []string{"vector", "index"} {
		if slices.ContainsFunc(baseline.Passes(), func(p pipeline.Pass) bool { return p.Name == "convert-"+dialect+"-to-llvm" }) {
			config.Dialects = append(config.Dialects, dialect)
		}
	}
	if runs {
		config.Observe = f.lines.Observe
	}
	config.Independent = func(ops []string) {
		f.note(fmt.Sprintf("The two sides part at %d independent places in the input (%s). The result shows one; the others may be other bugs.",
			len(ops), strings.Join(ops, ", ")))
	}
	return config
}

func (f *Finding) stats(result reduce.Result) *Stats {
	stats := &Stats{Rounds: result.Rounds, Rollbacks: result.Rollbacks, Stages: stageStats(f.options.Pool)}
	if f.lines != nil {
		stats.Shortcuts = f.lines.Shortcuts()
	}
	for _, p := range result.Passes {
		stats.Passes = append(stats.Passes, PassStats{p.Name, p.Checks, p.Wins, p.Invalid, p.Panics, p.Time.Seconds()})
	}
	return stats
}

func stageStats(pool *toolchain.Pool) []StageStats {
	var stages []StageStats
	for _, usage := range pool.Usage() {
		stages = append(stages, StageStats{usage.Label, usage.Runs, usage.Time.Seconds()})
	}
	return stages
}
