package explain

import (
	"cmp"
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
)

// otherRelease is the program replayed on another toolchain.
type otherRelease struct {
	Release
	differential.Evidence
}

// otherToolchains returns one of each other release that is known.
func (s subject) otherToolchains() (toolchains []toolchain.Toolchain) {
	seen := map[int]bool{0: true, s.Toolchain.Release: true}
	known := s.Options.Toolchains
	if s.Good != nil {
		known = append([]toolchain.Toolchain{*s.Good}, known...)
	}
	for _, t := range known {
		if !seen[t.Release] && s.Options.Opt == "" {
			seen[t.Release] = true
			toolchains = append(toolchains, t)
		}
	}
	return toolchains
}

// commandsElsewhere yields the commands to try on another release, the likeliest to run there first.
// It only waits for the needed passes when the next commands depend on them.
func (s subject) commandsElsewhere(shorter func() (neededPasses, error)) commandPairs {
	own := s.diagnosis.Commands
	hasLowering := s.diagnosis.Reference == "" && !s.diagnosis.Compiling // that both sides share
	ownComeFirst := hasLowering && s.differInOnePass()
	return func(yield func(pipeline.Pair, error) bool) {
		if ownComeFirst && !yield(own, nil) {
			return
		}
		needed, err := shorter()
		if err != nil {
			yield(pipeline.Pair{}, err)
			return
		}
		whole := needed.withoutTestPass(own)
		if hasLowering {
			whole = withWholeLowering(whole, needed.Pair)
		}
		triesWhole := !ownComeFirst && (hasLowering || s.diagnosis.Reference != "")
		if !triesWhole || yield(whole, nil) {
			yield(needed.Pair, nil)
		}
	}
}

type commandPairs = func(yield func(pipeline.Pair, error) bool)

// differInOnePass reports whether the commands are the same but for a pass that any build has. That pass is then sure to be needed.
func (s subject) differInOnePass() bool {
	baseline, variant := s.diagnosis.Commands.Baseline.Passes(), s.diagnosis.Commands.Variant.Passes()
	extra := pipeline.Extra(variant, baseline)
	return len(extra) == 1 && len(variant) == len(baseline)+1 && !variant[extra[0]].IsForTests()
}

// compareReleases runs the program on each other release.
func (s subject) compareReleases(ctx context.Context, pairs commandPairs) ([]otherRelease, error) {
	toolchains := slices.DeleteFunc(s.otherToolchains(), func(t toolchain.Toolchain) bool {
		return t.Runner == "" && !s.diagnosis.Compiling
	})
	return iter.MapErr(toolchains, func(t *toolchain.Toolchain) (otherRelease, error) {
		if slices.Contains(s.Lacking, t.Release) && len(s.Flags) == 1 {
			return otherRelease{Release: Release{Release: t.Release, Outcome: LacksPass}}, nil
		}
		other, err := s.replayOn(ctx, *t, pairs, s.Program.Text, s.Program.Generic)
		// Between two toolchains each side would need the program in another syntax.
		if err != nil || other.Outcome != DoesNotParse || s.betweenToolchains() {
			return other, err
		}
		ported, err := s.porterTo(*t).FromGeneric(ctx, s.Program.Generic, s.Toolchain.Release)
		if porter.IsRefusal(err) {
			return other, nil
		} else if err != nil {
			return other, err
		}
		other, err = s.replayOn(ctx, *t, pairs, ported.Text, ported.Generic)
		other.Ported = true
		return other, err
	})
}

func (s subject) porterTo(t toolchain.Toolchain) porter.Porter {
	return porter.Porter{Pool: s.Options.Pool, Timeout: s.diagnosis.Timeout, To: t, Args: s.diagnosis.Opt().Args}
}

// replayOn runs a program on another toolchain, under the first of some commands whose passes that has.
func (s subject) replayOn(
	ctx context.Context, t toolchain.Toolchain, pairs commandPairs, program, generic string,
) (other otherRelease, err error) {
	if s.Options.Thorough {
		generic = "" // a report speaks only of what the real runner did
	}
	for pair, err := range pairs {
		if err != nil {
			return other, err
		}
		there := pair.On(t, true)
		if s.betweenToolchains() {
			there.Baseline = pair.Baseline // each release is held against the good one
		}
		seen, shows, err := s.Test.TryElsewhere(ctx, program, generic, there)
		readable := true
		fails := !seen.Baseline.OK() || !seen.Variant.OK()
		if err == nil && !shows && fails { // a pass may reject the program too
			var printed string
			reader := pipeline.Of(s.diagnosis.Opt()).On(t, true).Stages[0]
			printed, err = reader.Print(ctx, s.Options.Pool, program, s.diagnosis.Timeout)
			readable = printed != ""
		}
		other = otherRelease{Release{Release: t.Release, Outcome: s.releaseOutcome(seen, shows, readable)}, seen}
		if err != nil || other.Outcome != LacksPass {
			return other, err
		}
	}
	return other, nil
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

// knowing returns how a release does, once it is known which side is wrong on our own.
func (s subject) knowing(wrong Side, other otherRelease) Release {
	row := other.Release
	hasTwoOutputs := s.Verdict == verdict.WrongCode && s.diagnosis.Reference == "" && !s.diagnosis.Stepwise && !s.diagnosis.Varies
	if !hasTwoOutputs || wrong == UnknownSide || s.betweenToolchains() || !other.Baseline.OK() || !other.Variant.OK() {
		return row
	}
	there := other.Variant
	if wrong == BaselineSide {
		there = other.Baseline
	}
	switch printsAs, _ := s.sideThatPrints(there.Stdout); {
	case row.Outcome == SameOutput && printsAs == wrong:
		row.Outcome = WrongOnBothSides
	case row.Outcome == Reproduces && printsAs != wrong && printsAs != "":
		row.Outcome = OtherSideWrong
	}
	return row
}

func (s subject) releaseTable(wrong Side, others []otherRelease) []Release {
	if len(others) == 0 {
		return nil
	}
	table := []Release{{Release: s.Toolchain.Release, Outcome: Reproduces}}
	for _, other := range others {
		table = append(table, s.knowing(wrong, other))
	}
	return slices.SortedFunc(slices.Values(table), func(a, b Release) int { return cmp.Compare(a.Release, b.Release) })
}
