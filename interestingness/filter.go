package interestingness

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/internal/side"
	"mlir-reduce-diff/interestingness/internal/symptom"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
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
	passes []pipeline.Pass
	names  []string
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
	switch {
	case d.batcher == nil:
	case d.Compiling:
		good, bad := d.Commands.Baseline, d.Commands.Variant
		if d.InBaseline {
			good, bad = bad, good
		}
		_, crashed := d.found.Typical.Sides(d.found.Bad)
		passes := bad.UpTo(crashed.Stage).Passes()
		_, shared := pipeline.Difference(good.Passes(), bad.Passes())
		list = []shortcut{
			{passes: passes[:min(len(passes), len(bad.Passes())-shared)], names: names(map[string]bool{"no passes after the crash": true})},
			{passes: passes, names: names(nil)},
		}
	case baselineRuns && variantRuns:
		for _, m := range runningMethods {
			if m.Interpret && d.Kind == UndefinedInput {
				continue // only the runner can say what such a program prints
			}
			m.MaxSteps, m.Endless = stepBudget(d)
			list = append(list, shortcut{method: m, names: names(map[string]bool{"nested modules": m.Nested, "interpreter": m.Interpret, "merged runner": m.Merged})})
		}
	}
	return list
}

// Step budgets for candidates. Beyond slowSteps the runner is the faster of the two.
const leastSteps, slowSteps = 200_000, 4_000_000

// stepBudget returns how long a candidate is interpreted, and whether one that takes longer is in an endless loop.
func stepBudget(d Diagnosis) (steps int64, endless bool) {
	good, bad := d.found.Typical.Sides(d.found.Bad)
	if steps = good.Interpreted.Steps; bad.Succeeded() {
		steps = max(steps, bad.Interpreted.Steps)
	}
	if good.Interpreted.Status == sanitize.Unknown || steps > slowSteps {
		return slowSteps, false
	}
	return max(leastSteps, 4*steps), true
}

// stagedBytes is the size of a batch from which lowering in steps saves more than its extra processes cost.
const stagedBytes = 1 << 20

// batchedSides returns the shortcut for two commands that run the program. In steps, they
// lower a shared prefix once, and what follows the passes that differ only where those have had an effect.
func batchedSides(b *side.Batcher, m side.Method, commands pipeline.Pair, inSteps bool) sides {
	var baselineSteps, variantSteps []side.Step
	if baseline, variant := commands.Baseline.Passes(), commands.Variant.Passes(); inSteps {
		prefix, suffix := pipeline.Difference(baseline, variant)
		split := func(passes []pipeline.Pass) [3][]pipeline.Pass {
			return [3][]pipeline.Pass{baseline[:prefix], passes[prefix : len(passes)-suffix], baseline[len(baseline)-suffix:]}
		}
		for i, passes := range split(baseline) {
			if others := split(variant)[i]; len(passes)+len(others) > 0 {
				baselineSteps = append(baselineSteps, side.Step{Passes: passes, Shared: i == 0})
				variantSteps = append(variantSteps, side.Step{Passes: others, Shared: i == 0})
			}
		}
	}
	return sides{side.Batched(b, m, commands.Baseline, baselineSteps...), side.Batched(b, m, commands.Variant, variantSteps...)}
}

// filter judges candidates by the fastest shortcut that gets a known program right.
type filter struct {
	batcher   *side.Batcher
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
	if bug.Compiling || f.stepsFailed || side.TotalBytes(programs) <= stagedBytes {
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
	if bug.Compiling {
		bad := side.UntilCrash(f.batcher, f.shortcuts[0].passes)
		return sides{bad, bad} // nothing is asked of the good side
	}
	return batchedSides(f.batcher, f.method(), f.commands, inSteps)
}

func (f *filter) method() side.Method {
	m := f.shortcuts[0].method
	m.Verify = f.verify
	return m
}

// check judges some runs. A crash ends its process, so after the first that wins there the rest stay untested.
func (f *filter) check(ctx context.Context, bug symptom.Bug, inSteps bool, runs []*symptom.Run) ([]Verdict, error) {
	s := f.sides(bug, inSteps)
	if !bug.Compiling {
		return s.judge(ctx, bug, false, runs...)
	}
	verdicts := make([]Verdict, len(runs))
	shards := min(f.batcher.Pool.Jobs(), (len(runs)+side.LeastShard-1)/side.LeastShard)
	bound := func(shard int) int { return shard * len(runs) / shards }
	_, err := untilWin(ctx, shards, shards, func(ctx context.Context, shard int) (Verdict, error) {
		part, err := s.judge(ctx, bug, true, runs[bound(shard):bound(shard+1)]...)
		copy(verdicts[bound(shard):], part)
		return slices.Max(part), err
	})
	if first := slices.IndexFunc(verdicts, Verdict.Wins); first >= 0 {
		clear(verdicts[first+1:])
	}
	return verdicts, err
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
