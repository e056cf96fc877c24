package explain

import (
	"cmp"
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
)

// otherRelease is the program replayed on another toolchain.
type otherRelease struct {
	Release
	differential.Evidence
}

// compareReleases runs the needed passes on each other release.
func (s subject) compareReleases(ctx context.Context, needed pipeline.Pair) ([]otherRelease, error) {
	var toolchains []toolchain.Toolchain
	seen := map[int]bool{0: true, s.Toolchain.Release: true}
	known := s.Options.Toolchains
	if s.Good != nil {
		known = append([]toolchain.Toolchain{*s.Good}, known...)
	}
	for _, t := range known {
		if !seen[t.Release] && s.Options.Opt == "" && (t.Runner != "" || s.diagnosis.Compiling) {
			seen[t.Release] = true
			toolchains = append(toolchains, t)
		}
	}
	pairs := []pipeline.Pair{needed}
	if s.diagnosis.Reference != "" { // the baseline has no lowering to share
		pairs = []pipeline.Pair{s.diagnosis.Commands, needed}
	} else if !s.diagnosis.Compiling {
		pairs = []pipeline.Pair{withWholeLowering(s.diagnosis.Commands, needed), needed}
	}
	generic := s.Program.Generic
	if s.Options.Thorough {
		generic = "" // a report speaks only of what the real runner did
	}
	return iter.MapErr(toolchains, func(t *toolchain.Toolchain) (other otherRelease, err error) {
		if slices.Contains(s.Lacking, t.Release) && len(s.Flags) == 1 {
			return otherRelease{Release: Release{t.Release, LacksPass}}, nil
		}
		for _, pair := range pairs {
			there := pair.On(*t, true)
			if s.betweenToolchains() {
				there.Baseline = pair.Baseline // each release is held against the good one
			}
			seen, shows, err := s.Test.TryElsewhere(ctx, s.Program.Text, generic, there)
			readable := true
			if err == nil && !shows && (seen.Baseline.RejectsInput() || seen.Variant.RejectsInput()) { // which a pass may do too
				var outcome pipeline.Outcome
				outcome, err = s.run(ctx, pipeline.Command{Stages: []pipeline.Stage{s.diagnosis.Opt()}}.On(*t, true), s.Program.Text)
				readable = outcome.OK()
			}
			other = (otherRelease{Release{t.Release, s.releaseOutcome(seen, shows, readable)}, seen})
			if err != nil || other.Outcome != LacksPass {
				return other, err
			}
		}
		return other, nil
	})
}

// withWholeLowering returns the needed passes with all that both commands share, since another release may need more of those.
func withWholeLowering(whole, needed pipeline.Pair) pipeline.Pair {
	return keeping(whole, slices.DeleteFunc(positionsOf(whole), func(p position) bool {
		pass, own := p.onlyIn(whole)
		kept := needed.Variant
		if p.variant < 0 {
			kept = needed.Baseline
		}
		return own && !slices.ContainsFunc(kept.Passes(), func(k pipeline.Pass) bool { return k.Name == pass.Name })
	}))
}

func (s subject) releaseOutcome(seen differential.Evidence, shows, readable bool) Outcome {
	baseline, variant := seen.Baseline, seen.Variant
	hasOneOutput := s.diagnosis.Reference != "" || s.diagnosis.Stepwise
	switch {
	case shows:
		return Reproduces
	case baseline.LacksPass() || variant.LacksPass():
		return LacksPass
	case !readable:
		return DoesNotParse
	case !baseline.OK() || !variant.OK():
		return Fails
	case s.Verdict == verdict.Crash:
		return NoCrash
	case s.diagnosis.Compiling:
		return NoError
	case hasOneOutput && variant.Conforms:
		return RightOutput
	case hasOneOutput:
		return Fails
	case s.Tolerance.Differ(baseline.Stdout, variant.Stdout):
		return Fails // but in another way
	case s.betweenToolchains() && s.diagnosis.Baseline.Conforms:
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
