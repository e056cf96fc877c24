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

// weighSides decides which side looks wrong. Evidence that points both ways leaves it unknown.
func (x *explainer) weighSides(ctx context.Context) error {
	blamed := map[string]bool{}
	blame := func(side, format string, args ...any) {
		blamed[side], x.Evidence = true, append(x.Evidence, fmt.Sprintf(format, args...))
	}
	switch {
	case x.Verdict == interestingness.Crash && x.lines.Swapped():
		blame("baseline", "Only the baseline crashes or hangs.")
	case x.Verdict == interestingness.Crash:
		blame("variant", "The variant crashes or hangs.")
	case x.Variant.Fault != nil && x.Baseline.Sanitizer == "clean":
		blame("variant", "The baseline is free of undefined behaviour, but in the variant %s.", x.Variant.Fault.Message)
	}
	for _, other := range x.others {
		if other.Outcome == sameOutput && x.Verdict == interestingness.WrongCode {
			if right, wrong := x.sideThatPrints(other.replay.Baseline.Stdout); right != "" {
				blame(wrong, "On MLIR %d both sides print what the %s prints here.", other.Release.Release, right)
			}
		}
	}
	// A lowering of our own is only another opinion if the baseline's is out of the ordinary.
	if len(blamed) == 0 && slices.ContainsFunc(x.needed.Baseline.Passes(), func(p pipeline.Pass) bool { return !p.Ordinary() }) {
		output, ok, err := x.plainOutput(ctx)
		if err != nil {
			return err
		}
		if right, wrong := x.sideThatPrints(output); ok && right != "" {
			blame(wrong, "A plain lowering, with no optimisation, prints what the %s prints.", right)
		}
	}
	x.WrongSide = "unknown"
	for side := range blamed {
		if len(blamed) == 1 {
			x.WrongSide = side
		}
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
