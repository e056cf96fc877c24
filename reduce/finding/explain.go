package finding

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
)

// Explain narrows a finding down to a pass, and weighs which side is wrong. It
// does nothing for a script, for undefined input, or for lines that are not plain.
func (f *Finding) Explain(ctx context.Context) error {
	defer f.stamp()
	if f.Verdict != interestingness.WrongCode && f.Verdict != interestingness.Crash {
		return nil
	}
	if lines := f.lines.Lines(); !lines.Baseline.Lowering().Plain() || !lines.Variant.Lowering().Plain() {
		f.note("There is no explanation, since the commands are not plain pipes of MLIR tools.")
		return nil
	}
	x := &explainer{Finding: f, program: cmp.Or(f.generic, f.Program)}
	// Other releases are given the lines as they were: they may need passes that this one does not.
	tasks := pool.New().WithErrors().WithFirstError()
	tasks.Go(func() error { return x.compareReleases(ctx) })
	tasks.Go(func() error {
		if err := x.reducePasses(ctx); err != nil {
			return err
		}
		return x.cutAtSuspect(ctx)
	})
	if err := tasks.Wait(); err != nil {
		return err
	}
	if err := x.weighSides(ctx); err != nil {
		return err
	}
	x.remark()
	f.Explanation = &x.Explanation
	f.Baseline.Portable, f.Variant.Portable = portable(x.needed.Baseline), portable(x.needed.Variant)
	if f.Stats != nil {
		f.Stats.Stages = stageStats(f.options.Pool)
	}
	return nil
}

type explainer struct {
	*Finding
	Explanation
	program string        // in generic form if it has one
	needed  pipeline.Pair // the lines with only the passes that are needed
	others  []otherRelease
}

// suspects returns the line that has passes which the other lacks, and their places in it.
func suspects(pair pipeline.Pair) (line pipeline.Line, places []int, inBaseline bool) {
	baseline, variant := pair.Baseline.Passes(), pair.Variant.Passes()
	if places = pipeline.Extra(variant, baseline); len(places) > 0 {
		return pair.Variant, places, false
	}
	return pair.Baseline, pipeline.Extra(baseline, variant), true
}

// quickRounds is how long the IR before the suspect is reduced unless the explanation is to be thorough.
const quickRounds = 2

// cutAtSuspect gets the IR before and after the suspects.
func (x *explainer) cutAtSuspect(ctx context.Context) error {
	line, places, _ := suspects(x.needed)
	if len(places) == 0 {
		return nil
	}
	first, last := places[0], places[len(places)-1]
	if x.lines.Compiling() {
		first = last
	}
	x.Before = x.Program
	if first > 0 {
		before, err := x.through(ctx, line.Slice(0, first), x.Program)
		if err != nil || before == "" {
			return err
		}
		if x.Before, err = x.reduceAgain(ctx, before, first); err != nil {
			return err
		}
	}
	suspect := line.Lowering().Slice(first, last+1)
	x.SuspectCommand = portable(suspect)
	if x.lines.Compiling() {
		return nil
	}
	var err error
	x.After, err = x.through(ctx, suspect, x.Before)
	x.Touched = touched(x.Before, x.After)
	return err
}

// through returns what a line's passes make of a program, or "" if they fail.
func (x *explainer) through(ctx context.Context, line pipeline.Line, program string) (string, error) {
	outcome, err := line.Lowering().Run(ctx, x.options.Pool, program, pipeline.Conditions{Label: "explaining", Timeout: x.lines.Timeout()})
	if err != nil || !outcome.OK() {
		return "", err
	}
	return strings.TrimSpace(outcome.Stdout) + "\n", nil
}

// reduceAgain reduces the IR that the first so many passes have made, under the passes that are left.
func (x *explainer) reduceAgain(ctx context.Context, program string, done int) (string, error) {
	baseline, variant := x.needed.Baseline, x.needed.Variant
	if shared, _ := pipeline.Difference(baseline.Passes(), variant.Passes()); shared < done && !x.lines.Compiling() {
		return program, nil
	}
	again := &Finding{request: Request{Name: PortableFile, Program: program}, options: x.options, started: x.started}
	again.options.Save, again.options.Progress, again.options.Timeout = nil, nil, x.lines.Timeout()
	rest := pipeline.Pair{Baseline: baseline.Slice(done, len(baseline.Passes())), Variant: variant.Slice(done, len(variant.Passes()))}
	if err := again.examine(ctx, rest, false); err != nil || again.Verdict != x.Verdict {
		return program, err
	}
	rounds := quickRounds
	if x.options.Thorough {
		rounds = 0
	}
	err := again.runSearch(ctx, rounds)
	return cmp.Or(again.Program, program), err
}

// scaffolding names the ops that programs have whatever their bug is.
var scaffolding = []string{"module", "func.", "call", "return", ".const", "yield", "print", "tensor.cast", "memref.cast", "global", "alloc", "tensor.empty"}

// touched names the ops of which a pass leaves another number. If it only moves ops, it names those with regions.
func touched(before, after string) []string {
	change, holders := map[string]int{}, map[string]int{}
	for i, text := range []string{before, after} {
		m, err := mlirtext.Parse("", text)
		if err != nil {
			return nil
		}
		for op := range m.Ops() {
			switch _, known := change[op.Name]; {
			case slices.ContainsFunc(scaffolding, func(part string) bool { return strings.Contains(op.Name, part) }):
			case i == 0:
				if change[op.Name]++; len(op.Regions) > 0 {
					holders[op.Name]++
				}
			case known:
				change[op.Name]--
			}
		}
	}
	if maps.DeleteFunc(change, func(_ string, difference int) bool { return difference == 0 }); len(change) == 0 {
		change = holders
	}
	return slices.Sorted(maps.Keys(change))
}

func (x *explainer) remark() {
	say := func(format string, args ...any) { x.Remarks = append(x.Remarks, fmt.Sprintf(format, args...)) }
	named := strings.Join(x.Suspects, " and ")
	if len(x.Suspects) > 1 {
		say("The passes %s matter only together.", named)
	}
	switch {
	case x.Folding && x.WrongSide == "baseline":
		say("-canonicalize does as well as %s, so the flag only folds away what the baseline's passes get wrong.", named)
	case x.Folding && named != "-canonicalize":
		say("-canonicalize does as well as %s, so the flag is only a trigger: the fault is probably in the folding of %s.",
			named, cmp.Or(strings.Join(x.Touched, " or "), "an op"))
	case x.Folding:
		say("The fault is probably in the folding or canonicalization of %s.", cmp.Or(strings.Join(x.Touched, " or "), "an op"))
	}
	for _, suspect := range x.Suspects {
		if name, _, _ := strings.Cut(suspect, "="); strings.Contains(name, "-test-") {
			say("%s is a test pass, which maintainers do not hold to the standard of others; report the bug with another pass if you can.", name)
		}
	}
	if x.Verdict == interestingness.WrongCode && interestingness.WithinRounding(x.replay.Baseline.Stdout, x.replay.Variant.Stdout) {
		say("The outputs differ only within rounding or in the sign of a NaN, which a pass may be allowed to change; --rtol ignores such differences.")
	}
}
