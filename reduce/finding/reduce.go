package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// The shares of the time left that the search may take. The rest is for confirming its result, and for explaining it.
const searchShare, searchShareBeforeExplaining = 0.9, 0.7

// shrink reduces a finding that reproduces. If ctx is cancelled, it returns ctx's error with the best program so far.
func shrink(ctx context.Context, s state, thenExplain bool) (state, error) {
	if !s.result.Verdict.Reproduced() || s.subject == nil {
		return s, nil
	}
	if s.slip == nil {
		s.announce(Reducing, "")
	} else {
		s.announce(Reducing, "again, since the result shows another bug than the input")
	}
	share := searchShare
	if thenExplain {
		share = searchShareBeforeExplaining
	}
	searching, cancel := s.withinBudget(ctx, share)
	defer cancel()
	s, err := locate(searching, s)
	r := newReduction(ctx, s)
	r.result.History = []Point{{0, s.result.Before.Ops}}
	if err = cmp.Or(r.keepInput(), err); err == nil {
		err = r.searchFromCulprit(searching)
	}
	if test, ok := r.subject.(script); ok && test.test.Flaky() {
		r.state = r.noting("The test script gave different answers for the same file, so each win was put to it several times.")
	}
	switch {
	case r.refuted, errors.Is(err, reduce.ErrNotConfirmed):
		return r.withdraw()
	case ranOutOfTime(searching, err):
		r.result.Stopped, err = StoppedByMaxTime, nil
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		r.result.Stopped = StoppedByInterrupt
	}
	return r.state, err
}

// reduction is the state of a finding while the search changes it.
type reduction struct {
	state
	input    state     // as it was before
	start    string    // the input as the search has it
	refuted  bool      // even that has failed the final test, which a search that is out of time does not say
	deadline time.Time // of the whole job; zero if there is none
}

func newReduction(job context.Context, s state) *reduction {
	deadline, _ := job.Deadline()
	return &reduction{state: s, input: s, deadline: deadline}
}

func (r *reduction) search(ctx context.Context, maxRounds int) error {
	test, text, err := r.subject.start(ctx)
	if err != nil {
		return err
	}
	m, malformed := mlirtext.Parse(r.request.Name, text)
	if malformed != nil {
		return r.searchLines(ctx, test, text)
	}
	if m.Normalize(); !m.Generic() {
		why := "its generic form does not pass the test"
		if r.generic == "" {
			why = "no toolchain could print it in generic form"
		}
		r.state = r.noting("The program was reduced in custom form, where fewer edits are possible, since " + why + ".")
	}
	r.start = m.String()
	config := r.passConfig()
	result, err := reduce.Reduce(ctx, m, reduce.Options{
		Test: r.keepingRewrite(test), Passes: selectPasses(config, r.options), Removable: passes.Removable, RunOps: runOps(config.Entry),
		BatchOps: r.batchOps(), Jobs: r.options.Pool.Jobs(), MaxRounds: maxRounds,
		Save: r.save, Finish: r.confirm, Progress: r.progress,
	})
	r.record(result)
	return err
}

// batchOps estimates how many of the program's ops are lowered in the time that
// mlir-opt takes to start. It goes by sizes, since times would make results vary.
func (r *reduction) batchOps() int {
	const loweredPerStart, compiledPerStart, least, most = 4000, 1000, 150, 600
	lowered := 0
	if c, ok := r.subject.(commands); ok && c.diagnosis.Compiling {
		return compiledPerStart
	} else if ok {
		lowered = strings.Count(c.diagnosis.Baseline.Lowered, "\n")
	}
	return min(max(loweredPerStart*strings.Count(r.generic, "\n")/max(lowered, 1), least), most)
}

// runOps estimates the time that a candidate runs for. Like batchOps it goes by sizes alone.
func runOps(entry string) func(*mlirtext.Module) int {
	const workPerOp, most = 5000, 1 << 30
	if entry == "" {
		return nil
	}
	return func(m *mlirtext.Module) int { return int(min(dialect.Work(m, entry)/workPerOp, most)) }
}

func (r *reduction) progress(p reduce.Progress) {
	elapsed, history := time.Since(r.started), r.result.History
	if len(history) == 0 || history[len(history)-1].Ops != p.Ops {
		r.result.History = append(r.result.History, Point{elapsed.Seconds(), p.Ops})
	}
	if r.options.Progress != nil {
		r.options.Progress(Progress{p.Ops, p.Checks, p.Pass, elapsed})
	}
}

func (r *reduction) passConfig() passes.Config {
	config := passes.Config{Independent: func(ops []string) {
		r.state = r.noting(fmt.Sprintf("The two sides diverge at %d independent places in the input (%s). The result shows one; the others may be other bugs.",
			len(ops), strings.Join(ops, ", ")))
	}}
	if r.subject.opt().Tool != "" {
		config.Transform = r.transform
	}
	// A function that was given inputs keeps them as arguments, which is how its report shows it.
	if config = r.subject.passConfig(config); config.Entry != "" && r.result.Harness == nil {
		config.Dialects = append(config.Dialects, "llvm")
	}
	return config
}

// record keeps the search's figures, and owns up to its panics.
func (r *reduction) record(result reduce.Result) {
	stats := &Stats{Rounds: result.Rounds, Rollbacks: result.Rollbacks}
	if c, ok := r.subject.(commands); ok {
		stats.Shortcuts = c.test.Shortcuts()
	}
	for _, p := range result.Passes {
		stats.Passes = append(stats.Passes, PassStats{p.Name, p.Checks, p.Wins, p.Invalid, p.Panics, p.Time.Seconds()})
		if p.Panics > 0 {
			r.state = r.noting(fmt.Sprintf("The reduction pass %s panicked, which is a bug in mlir-reduce-diff: %s. The result holds, but may not be the smallest.", p.Name, p.FirstPanic))
		}
	}
	r.result.Checks, r.result.Stats = result.Checks, stats
}

func checkPassNames(options Options) error {
	all := passes.All(passes.Config{})
	for _, name := range slices.Concat(options.Passes, options.SkipPasses) {
		if !slices.ContainsFunc(all, func(p reduce.Pass) bool { return p.Name == name }) {
			return fmt.Errorf("the reducer has no pass %q; --list-passes shows them", name)
		}
	}
	return nil
}

func selectPasses(config passes.Config, options Options) []reduce.Pass {
	return slices.DeleteFunc(passes.All(config), func(p reduce.Pass) bool {
		return slices.Contains(options.SkipPasses, p.Name) || len(options.Passes) > 0 && !slices.Contains(options.Passes, p.Name)
	})
}

// outputFile returns the name by which commands read the reduced program.
func (s state) outputFile() string { return cmp.Or(s.options.File, s.request.file()) }
