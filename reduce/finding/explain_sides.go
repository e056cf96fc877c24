package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/passes"
)

// otherRelease is the program replayed on another toolchain.
type otherRelease struct {
	Release
	replay interestingness.Replay
}

const sameOutput = "same output"

func (x *explainer) compareReleases(ctx context.Context) (err error) {
	var toolchains []toolchain.Toolchain
	seen := map[int]bool{0: true, x.toolchain.Release: true}
	for _, t := range x.options.Toolchains {
		if !seen[t.Release] && x.options.Opt == "" && (t.Runner != "" || x.lines.Compiling()) {
			seen[t.Release], toolchains = true, append(toolchains, t)
		}
	}
	if len(toolchains) == 0 {
		return nil
	}
	lines := x.lines.Lines()
	x.others, err = iter.MapErr(toolchains, func(t *toolchain.Toolchain) (otherRelease, error) {
		if !x.options.Thorough {
			if replay, known, err := x.lines.Preview(ctx, x.program, t.Opt); known || err != nil {
				return otherRelease{Release{t.Release, x.outcome(replay, false)}, replay}, err
			}
		}
		replay, shows, err := x.lines.ReplayWith(ctx, x.Program, pipeline.Pair{Baseline: lines.Baseline.On(*t, true), Variant: lines.Variant.On(*t, true)})
		return otherRelease{Release{t.Release, x.outcome(replay, shows)}, replay}, err
	})
	x.Releases = []Release{{x.toolchain.Release, "reproduces"}}
	for _, other := range x.others {
		x.Releases = append(x.Releases, other.Release)
	}
	slices.SortFunc(x.Releases, func(a, b Release) int { return cmp.Compare(a.Release, b.Release) })
	return err
}

func (x *explainer) outcome(r interestingness.Replay, shows bool) string {
	baseline, variant := r.Baseline, r.Variant
	switch {
	// Frames and addresses differ between builds, so on another one any crash counts.
	case shows || x.Verdict == interestingness.Crash && (baseline.Broke() || variant.Broke()):
		return "reproduces"
	case baseline.RejectsInput() || variant.RejectsInput() && (x.lines.Compiling() || !baseline.OK()):
		return "does not parse"
	case baseline.LacksPass() || variant.LacksPass():
		return "lacks the pass"
	case x.lines.Compiling():
		return "no crash"
	case !baseline.OK() || !variant.OK():
		return "fails"
	case x.options.Tolerance.Differ(baseline.Stdout, variant.Stdout):
		return "reproduces"
	}
	return sameOutput
}

// weighSides decides which side looks wrong, by the strongest evidence that there is.
func (x *explainer) weighSides(ctx context.Context) error {
	blame := func(side, format string, args ...any) {
		if side != "" && (x.WrongSide == "" || x.WrongSide == side) {
			x.WrongSide, x.Evidence = side, append(x.Evidence, fmt.Sprintf(format, args...))
		}
	}
	defer func() { x.WrongSide = cmp.Or(x.WrongSide, "unknown") }()
	if x.Verdict == interestingness.Crash {
		side := "variant"
		if x.lines.Swapped() {
			side = "baseline"
		}
		blame(side, "The %s crashes or hangs.", side)
		return nil
	}
	if x.Variant.Fault != nil && x.Baseline.Sanitizer == "clean" {
		blame("variant", "The baseline is free of undefined behaviour, but the variant is not: %s.", x.Variant.Fault.Message)
	}
	if x.WrongSide == "" {
		output, change, err := x.widenedOutput(ctx)
		if err != nil {
			return err
		}
		if right, wrong := x.sideThatPrints(output); change != "" {
			blame(wrong, "With %s, which cannot change the result, both sides print what the %s prints here.", change, right)
		}
	}
	ran := slices.DeleteFunc(slices.Clone(x.others), func(o otherRelease) bool { return !o.replay.Baseline.OK() || !o.replay.Variant.OK() })
	slices.SortFunc(ran, func(a, b otherRelease) int { return cmp.Compare(b.Release.Release, a.Release.Release) })
	// Bugs get fixed, so the newest release knows best.
	if len(ran) > 0 && ran[0].Release.Release > x.toolchain.Release {
		newest := ran[0]
		if right, wrong := x.sideThatPrints(newest.replay.Baseline.Stdout); newest.Outcome == sameOutput {
			blame(wrong, "On MLIR %d both sides print what the %s prints here.", newest.Release.Release, right)
		} else if wrong == "baseline" {
			blame(wrong, "On MLIR %d the baseline prints what the variant prints here.", newest.Release.Release)
		}
	}
	// A lowering of our own is only another opinion if the baseline's is out of the ordinary.
	if x.WrongSide == "" && slices.ContainsFunc(x.needed.Baseline.Passes(), func(p pipeline.Pass) bool { return !p.Ordinary() }) {
		output, ok, err := x.plainOutput(ctx)
		if err != nil {
			return err
		}
		// It shares most passes with the baseline, so agreeing with that proves little.
		if _, wrong := x.sideThatPrints(output); ok && wrong == "baseline" {
			blame(wrong, "A plain lowering, with no optimisation, prints what the variant prints.")
		}
	}
	// An older release can be wrong on both sides, so it only counts if the baseline has never printed anything else.
	steady := !slices.ContainsFunc(ran, func(o otherRelease) bool {
		return x.options.Tolerance.Differ(o.replay.Baseline.Stdout, x.replay.Baseline.Stdout)
	})
	if i := slices.IndexFunc(ran, func(o otherRelease) bool { return o.Outcome == sameOutput }); x.WrongSide == "" && steady && i >= 0 {
		blame("variant", "The baseline prints the same on every release, and on MLIR %d so does the variant.", ran[i].Release.Release)
	}
	return nil
}

func (x *explainer) sideThatPrints(output string) (right, wrong string) {
	switch {
	case !x.options.Tolerance.Differ(output, x.replay.Baseline.Stdout):
		return "baseline", "variant"
	case !x.options.Tolerance.Differ(output, x.replay.Variant.Stdout):
		return "variant", "baseline"
	}
	return "", ""
}

// widenedOutput returns what the program prints in a wider integer type, if both sides then agree.
func (x *explainer) widenedOutput(ctx context.Context) (output, change string, err error) {
	m, err := mlirtext.Parse("", x.program)
	if err != nil || !m.Generic() {
		return "", "", err
	}
	wide, from, to := passes.Widened(m)
	if wide == nil {
		return "", "", nil
	}
	r, _, err := x.lines.ReplayWith(ctx, wide.String(), x.lines.Lines())
	if err != nil || !r.Baseline.OK() || !r.Variant.OK() || x.options.Tolerance.Differ(r.Baseline.Stdout, r.Variant.Stdout) {
		return "", "", err
	}
	return r.Baseline.Stdout, fmt.Sprintf("%s in place of %s", to, from), nil
}

func (x *explainer) plainOutput(ctx context.Context) (output string, ok bool, err error) {
	line, err := pipeline.Planner{Pool: x.options.Pool, Toolchain: x.toolchain, Timeout: x.lines.Timeout()}.Lowering(ctx, x.Program)
	if _, stuck := errors.AsType[*pipeline.StuckError](err); stuck {
		return "", false, nil
	}
	if err != nil {
		return "", false, err
	}
	outcome, err := line.Run(ctx, x.options.Pool, x.Program, pipeline.Conditions{Label: "explaining", Timeout: x.lines.Timeout()})
	return outcome.Stdout, outcome.OK() && outcome.Ran, err
}
