package differential

import (
	"context"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
)

// The methods for programs that are run, fastest first.
var runningMethods = []side.Method{
	{Nested: true, Interpret: true, Merged: true},
	{Interpret: true, Merged: true},
	{Nested: true, Merged: true},
	{},
}

// shortcut is a cheap stand-in for the exact commands.
type shortcut struct {
	method side.Method
	// passes, for a bug that shows in compiling, are those of the bad side that are run.
	passes  []pipeline.Pass
	limit   time.Duration // for those passes on one program
	culprit *pipeline.Culprit
	// translating, if not nil, is the bad side of a bug in a *-translate.
	translating side.Side
	names       []string
}

// shortcutsFor lists the shortcuts that may serve a diagnosis, fastest first.
func shortcutsFor(d Diagnosis) []shortcut {
	_, baselineRuns := d.Commands.Baseline.Runner()
	_, variantRuns := d.Commands.Variant.Runner()
	names := func(used map[string]bool) []string {
		list := []string{"batches", "fused stages"}
		for name, yes := range used {
			if yes {
				list = append(list, name)
			}
		}
		return slices.Sorted(slices.Values(list))
	}
	var list []shortcut
	switch bad := d.BadCommand(); {
	case d.Compiling && d.Generic != "" && !d.config.Exact && len(bad.Stages) == 1 && bad.Translates():
		for _, fresh := range d.freshnessToTry() {
			translator := batch.Translator{Pool: d.config.Pool, Stage: bad.Stages[0], Timeout: d.Patience(), Fresh: fresh}
			list = append(list, shortcut{translating: side.Translating(translator, d.Culprit), names: []string{"batches"}})
		}
	case d.batchers == nil, d.Compiling && d.Generic == "": // a batch cannot tell on which program its parser crashes
	case d.Compiling:
		s := shortcut{method: side.Method{Verify: true}, passes: bad.Passes(), limit: d.Patience(), culprit: d.Culprit}
		if d.Culprit != nil {
			s.passes = s.passes[:d.Culprit.Index+1]
		}
		s.names = names(map[string]bool{"no passes after the failure": len(s.passes) < len(bad.Passes())})
		for _, fresh := range d.freshnessToTry() {
			s.method.Fresh = fresh
			list = append(list, s)
		}
	case d.Stepwise:
		steps := max(leastSteps, 4*d.found.Typical.Baseline.Made.Written.Steps)
		for _, nested := range []bool{true, false} {
			method := side.Method{Nested: nested, Verify: true, MaxSteps: steps, Fresh: d.mayDependOnAddresses()}
			list = append(list, shortcut{method: method, names: names(map[string]bool{"nested modules": nested})})
		}
	case variantRuns && (baselineRuns || d.Kind == verdict.WrongCode):
		for _, m := range runningMethods {
			if m.Interpret && d.Kind == verdict.UndefinedInput {
				continue // only the runner can say what such a program prints
			}
			m.MaxSteps, m.Endless = stepBudget(d)
			m.Fresh = d.mayDependOnAddresses()
			list = append(list, shortcut{
				method: m,
				names:  names(map[string]bool{"nested modules": m.Nested, "interpreter": m.Interpret, "merged runner": m.Merged}),
			})
		}
	}
	return list
}

// freshnessToTry says whether the batches for a compiler's failure get new processes or forks, the faster way first.
// Runs that agree do not rule out that the failure depends on addresses.
func (d Diagnosis) freshnessToTry() []bool {
	if d.mayDependOnAddresses() {
		return []bool{true}
	}
	return []bool{false, true}
}

// Step budgets for candidates. Beyond slowSteps the runner is the faster of the two.
const leastSteps, slowSteps = 200_000, 4_000_000

// stepBudget returns how long a candidate is interpreted, and whether one that takes longer is in an endless loop.
func stepBudget(d Diagnosis) (steps int64, endless bool) {
	good, bad := d.found.Typical.Sides(d.found.Bad)
	steps = good.Interpreted.Steps
	if bad.Succeeded() {
		steps = max(steps, bad.Interpreted.Steps)
	}
	if !good.Ran {
		good = bad
	}
	if good.Interpreted.Status == sanitize.Unknown || steps > slowSteps {
		return slowSteps, false
	}
	return max(leastSteps, 4*steps), true
}

// filter judges candidates by the fastest shortcut that gets a known program right.
type filter struct {
	batchers  *batchers
	commands  pipeline.Pair
	shortcuts []shortcut // those that have not failed
	// proven says that the first has got the control right, and the other two what is known about lowering in steps.
	proven, stepsProven, stepsFailed bool
	verify                           bool // after every pass
}

// prove drops shortcuts until one shows the bug on the control, which is known to have it. It returns
// the bug, widened if the control showed it in another way, and the control's run, or nil if no shortcut is left.
// Started, if not nil, is a run of the control that the first shortcut has begun.
func (f *filter) prove(ctx context.Context, bug symptom.Bug, control string, started *symptom.Run) (symptom.Bug, *symptom.Run, error) {
	for ; len(f.shortcuts) > 0; f.shortcuts, started = f.shortcuts[1:], nil {
		run := started
		if run == nil {
			run = symptom.RunOf(control)
		}
		if _, err := f.sides(bug, false).judge(ctx, bug, false, run); err != nil {
			return bug, nil, err
		}
		wider := symptom.Covering(bug, run)
		if answer, _ := wider.Ask(run); answer.Yes() {
			f.proven = true
			return wider, run, nil
		}
	}
	return bug, nil, nil
}

// inSteps reports whether a batch is lowered in steps, which the control has to bear out first.
func (f *filter) inSteps(ctx context.Context, bug symptom.Bug, control string, programs []string) (bool, error) {
	canBeStepped := !bug.Compiling && !f.stepsFailed && f.batchers.shared() && f.commands.Baseline.MayRun()
	if !canBeStepped || side.TotalBytes(programs) <= stagedBytes {
		return false, nil
	}
	if !f.stepsProven {
		verdicts, err := f.sides(bug, true).judge(ctx, bug, false, symptom.RunOf(control))
		if err != nil {
			return false, err
		}
		f.stepsProven, f.stepsFailed = verdicts[0].Wins(), !verdicts[0].Wins()
	}
	return f.stepsProven, nil
}

func (f *filter) sides(bug symptom.Bug, inSteps bool) sides {
	if bad := f.shortcuts[0].translating; bad != nil {
		return sides{bad, bad}
	}
	if bug.Compiling {
		s, batcher := f.shortcuts[0], f.batchers.variant
		if bug.Bad == symptom.Baseline {
			batcher = f.batchers.baseline
		}
		bad := side.Compiling(batcher, s.method, s.passes, s.limit, s.culprit)
		return sides{bad, bad} // nothing is asked of the good side
	}
	return f.batchers.sides(f.method(), f.commands, inSteps)
}

func (f *filter) method() side.Method {
	m := f.shortcuts[0].method
	m.Verify = m.Verify || f.verify
	return m
}

// check judges some runs. A crash ends its process, so each shard gets no further than its first
// win, and the search merges those. The shards go by the number of runs alone, as the result must.
func (f *filter) check(ctx context.Context, bug symptom.Bug, inSteps bool, runs []*symptom.Run) ([]interestingness.Verdict, error) {
	s := f.sides(bug, inSteps)
	if !bug.Compiling {
		good := make([]*outcome.Outcome, len(runs))
		for i, run := range runs {
			good[i], _ = run.Sides(bug.Bad)
		}
		if err := side.ExamineBriefly(ctx, f.batchers.baseline.Machine, good); err != nil {
			return nil, err
		}
		return s.judge(ctx, bug, false, runs...)
	}
	const mostShards, leastShard = 2, 4
	verdicts := make([]interestingness.Verdict, len(runs))
	shards := min(mostShards, (len(runs)+leastShard-1)/leastShard)
	var tasks []together.Task
	for shard := range shards {
		from, to := shard*len(runs)/shards, (shard+1)*len(runs)/shards
		tasks = append(tasks, func(ctx context.Context) error {
			part, err := s.judge(ctx, bug, bug.Verdict == verdict.Crash, runs[from:to]...)
			copy(verdicts[from:], part)
			return err
		})
	}
	return verdicts, together.Run(ctx, tasks...)
}

// names lists the shortcuts that are in use.
func (f *filter) names() []string {
	if len(f.shortcuts) == 0 {
		return nil
	}
	if f.stepsProven {
		return append(slices.Clip(f.shortcuts[0].names), "lowering in steps")
	}
	return f.shortcuts[0].names
}
