package finding

import (
	"cmp"
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// otherRelease is the program replayed on another toolchain.
type otherRelease struct {
	Release
	interestingness.Evidence
}

// compareReleases runs the needed passes on each other release.
func compareReleases(ctx context.Context, q inquiry, needed pipeline.Pair) ([]otherRelease, error) {
	var toolchains []toolchain.Toolchain
	seen := map[int]bool{0: true, q.toolchain.Release: true}
	known := q.options.Toolchains
	if q.options.Good != nil {
		known = append([]toolchain.Toolchain{*q.options.Good}, known...)
	}
	for _, t := range known {
		if !seen[t.Release] && q.options.Opt == "" && (t.Runner != "" || q.diagnosis.Compiling) {
			seen[t.Release], toolchains = true, append(toolchains, t)
		}
	}
	pairs := []pipeline.Pair{needed}
	if q.result.Reference != "" { // the baseline has no lowering to share
		pairs = []pipeline.Pair{q.diagnosis.Commands, needed}
	} else if !q.diagnosis.Compiling {
		pairs = []pipeline.Pair{withWholeLowering(q.diagnosis.Commands, needed), needed}
	}
	generic := q.generic
	if q.options.Thorough {
		generic = "" // a report speaks only of what the real runner did
	}
	return iter.MapErr(toolchains, func(t *toolchain.Toolchain) (other otherRelease, err error) {
		if slices.Contains(q.lacking, t.Release) && len(q.request.Flags) == 1 {
			return otherRelease{Release: Release{t.Release, LacksPass}}, nil
		}
		for _, pair := range pairs {
			there := pipeline.Pair{Baseline: pair.Baseline.On(*t, true), Variant: pair.Variant.On(*t, true)}
			if q.result.BaselineOpt != "" {
				there.Baseline = pair.Baseline // each release is held against the good one
			}
			seen, shows, err := q.test.TryElsewhere(ctx, q.result.Program, generic, there)
			readable := true
			if err == nil && !shows && (seen.Baseline.RejectsInput() || seen.Variant.RejectsInput()) { // which a pass may do too
				var outcome pipeline.Outcome
				outcome, err = q.run(ctx, pipeline.Line{Stages: []pipeline.Stage{q.opt()}}.On(*t, true), q.result.Program)
				readable = outcome.OK()
			}
			if other = (otherRelease{Release{t.Release, releaseOutcome(q, seen, shows, readable)}, seen}); err != nil || other.Outcome != LacksPass {
				return other, err
			}
		}
		return other, nil
	})
}

// withWholeLowering returns the needed passes with all that both commands share, since another release may need more of those.
func withWholeLowering(whole, needed pipeline.Pair) pipeline.Pair {
	return keeping(whole, slices.DeleteFunc(placesOf(whole), func(p place) bool {
		pass, own := p.onlyIn(whole)
		kept := needed.Variant
		if p.variant < 0 {
			kept = needed.Baseline
		}
		return own && !slices.ContainsFunc(kept.Passes(), func(k pipeline.Pass) bool { return k.Name == pass.Name })
	}))
}

func releaseOutcome(q inquiry, seen interestingness.Evidence, shows, readable bool) string {
	baseline, variant := seen.Baseline, seen.Variant
	switch {
	case shows:
		return Reproduces
	case baseline.LacksPass() || variant.LacksPass():
		return LacksPass
	case !readable:
		return DoesNotParse
	case !baseline.OK() || !variant.OK():
		return Fails
	case q.result.Verdict == interestingness.Crash:
		return NoCrash
	case q.diagnosis.Compiling:
		return NoError
	case q.result.Reference != "" && variant.Conforms:
		return RightOutput
	case q.result.Reference != "":
		return Fails
	case q.options.Tolerance.Differ(baseline.Stdout, variant.Stdout):
		return Fails // but in another way
	case q.result.BaselineOpt != "" && q.evidence.Baseline.Conforms:
		return RightOutput
	}
	return SameOutput
}

func releaseTable(own int, others []otherRelease) []Release {
	if len(others) == 0 {
		return nil
	}
	table := []Release{{own, Reproduces}}
	for _, other := range others {
		table = append(table, other.Release)
	}
	return slices.SortedFunc(slices.Values(table), func(a, b Release) int { return cmp.Compare(a.Release, b.Release) })
}
