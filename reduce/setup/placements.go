package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
)

// placements yields the setup with commands for its toolchain, and with the flag at each place if there is one.
func (l *level) placements(ctx context.Context) setups {
	s := l.Setup
	replaceAll := s.foreign || l.Options.Opt != "" || l.Options.Runner != ""
	s.Commands = s.Commands.On(s.Job(l.Options).Toolchain, replaceAll)
	switch {
	case len(s.Flags) > 0:
		return l.placementsOfFlags(ctx, s)
	case s.Commands.Variant.Empty():
		plain, err := l.plainly(ctx, "no lowering that runs the program could be worked out")
		return onlyUnless(err, plain)
	case s.baselineIsOnGood:
		s.Commands.Baseline = s.Commands.Baseline.On(*s.Good, true)
		return only(s)
	}
	return only(s.withCommands(s.Commands))
}

// withCommands returns the setup with some commands, or with their variant on both toolchains if there is a good one.
func (s Setup) withCommands(commands pipeline.Pair) Setup {
	s.Commands = commands
	if s.Good != nil {
		s.Commands.Baseline = commands.Variant.On(*s.Good, true)
	}
	return s
}

func (l *level) placementsOfFlags(ctx context.Context, s Setup) setups {
	flags := compiler.Flags{Passes: s.Flags, Baseline: s.Commands.Baseline, Unscreened: l.Options.Exact || s.Good != nil}
	return func(yield func(Setup, error) bool) {
		for placement, err := range s.Compiler.Placements(ctx, s.Job(l.Options), flags) {
			if err != nil {
				l.forget()
				yield(l.withoutPlacement(ctx, err))
				return
			}
			l.announce("on %s, with the flag at place %d", s.Toolchain, len(l.tried)+1)
			s.Earlier = l.diagnoses()
			if !yield(s.placed(placement), nil) {
				return
			}
			if s.brief && !l.tried[0].Disputed {
				l.forget()
				yield(Attempt{Setup: s, Verdict: verdict.NotReproduced, Partial: true}.asSetup(), nil)
				return
			}
		}
	}
}

// diagnoses returns those of the alternatives so far.
func (l *level) diagnoses() []*differential.Diagnosis {
	diagnoses := make([]*differential.Diagnosis, len(l.tried))
	for i, a := range l.tried {
		diagnoses[i] = a.Diagnosis
	}
	return diagnoses
}

// placed returns the setup with the flag at one place.
func (s Setup) placed(placement lowering.Placement) Setup {
	guess := s.withCommands(placement.Pair)
	guess.Guessed = true
	switch {
	case placement.Alike:
		return guess.concluded(verdict.NotReproduced, verdict.Reason{})
	case placement.Unlowered != nil && placement.Earliest:
		guess.unlowered = placement.Unlowered
		return guess.stuck(placement.Unlowered)
	case placement.Unlowered != nil:
		return guess.concluded(verdict.Inconclusive, placement.Unlowered.Reason().In(s.Program.Name))
	}
	return guess
}

// decidesPlacements leaves out a difference that is allowed or may be, which must not hide a bug at a later place.
func decidesPlacements(a Attempt) bool { return decidesProgram(a) && !a.Disputed }

// withoutPlacement returns what is left to try, or to say, if the flag has no place.
func (l *level) withoutPlacement(ctx context.Context, why error) (Setup, error) {
	if stuck, ok := errors.AsType[*lowering.StuckError](why); ok {
		return l.stuck(stuck), nil
	}
	_, neverMet := errors.AsType[*lowering.NeverMetError](why)
	switch {
	case !errors.Is(why, lowering.ErrNoEffect):
		return Setup{}, why
	case l.Good != nil && l.Program.hasMain():
		return l.plainly(ctx, why.Error())
	case neverMet:
		reason := verdict.Reason{Summary: why.Error(), Advice: "If other passes bring in such ops, give those with --flag too."}
		return Attempt{Setup: l.Setup, Verdict: verdict.Inconclusive, Reason: reason, Untouched: true}.asSetup(), nil
	case !errors.Is(why, lowering.ErrNotRunnable):
		return l.concluded(verdict.NotReproduced, verdict.Reason{Summary: why.Error()}), nil
	case l.Toolchain.Runner == "" && !l.CompileOnly && l.Program.hasMain():
		return l.unusable(fmt.Errorf("%s has no mlir-runner to run the program with; name one with --runner", l.Toolchain)), nil
	}
	reason := verdict.Because("the flag changes the program and nothing crashes, but there is no @main to run").
		Advising("Add a @main that calls the code and prints its results.")
	return l.concluded(verdict.Inconclusive, reason), nil
}

// plainly returns the setup with a plain lowering, for want of other passes that do anything.
func (l *level) plainly(ctx context.Context, otherwise string) (Setup, error) {
	command, err := l.Compiler.Plain(ctx, l.Job(l.Options))
	if command.Empty() {
		return l.concluded(verdict.Inconclusive, verdict.Reason{Summary: otherwise, Advice: "Give the command with --variant."}), err
	}
	return l.withCommands(pipeline.Pair{Variant: command}), err
}

// stuck returns the setup for which no commands could be made. If the tool crashes as it reads the program, that takes none.
func (s Setup) stuck(why *lowering.StuckError) Setup {
	if why.Unreadable && why.Outcome.Broke() {
		return s.comparing(pipeline.Command{}, pipeline.Of(s.Reader()))
	}
	a := Attempt{Setup: s, Verdict: verdict.NotReproduced, Reason: why.Reason().In(s.Program.Name), Rejected: why.Unreadable}
	switch {
	case why.Outcome.LacksPass():
		a.Unusable, a.Lacking = errors.New(a.Reason.String()), []int{s.Toolchain.Release}
	case why.Outcome.LacksFile():
		a.Unusable = errors.New(a.Reason.String())
	case !why.Unreadable:
		a.Verdict = verdict.Inconclusive
		a.Reason.Advice = "No lowering could be worked out; give the commands with --baseline and --variant."
	}
	return a.asSetup()
}

// onePlacementInFull yields a placement that has shown nothing, since a guess is not checked for undefined behaviour.
func (l *level) onePlacementInFull(_ context.Context, chosen Attempt) setups {
	if l.ended || chosen.Disputed || !l.offered[0].Guessed {
		return none
	}
	alike := slices.IndexFunc(l.tried, func(a Attempt) bool { return a.Verdict == verdict.NotReproduced })
	shown := l.offered[max(alike, 0)]
	shown.Earlier = l.diagnoses()
	return only(shown.comparing(shown.Commands.Baseline, shown.Commands.Variant))
}

// sharedPassAlone yields the baseline by itself if it has the user's pass too, and prints what the program as written does not.
func (l *level) sharedPassAlone(_ context.Context, chosen Attempt) setups {
	if !l.replaced || l.Good != nil || chosen.rank() != compared || !chosen.Diagnosis.Baseline.Deviates {
		return none
	}
	baseline := chosen.Diagnosis.Commands.Baseline
	isFlag := func(pass pipeline.Pass) bool {
		return slices.ContainsFunc(l.Flags, func(flag pipeline.Pass) bool { return flag.Name == pass.Name })
	}
	if !slices.ContainsFunc(baseline.Passes(), isFlag) {
		return none
	}
	return only(chosen.comparing(pipeline.Command{}, baseline).Noting(LoweringSharesPass).at(referencesStage))
}

func (l *level) reviewPlacements(_ context.Context, chosen Attempt) (Attempt, error) {
	if unchecked, is := l.uncheckedPlace(); is && chosen.Verdict == verdict.NotReproduced {
		return unchecked, nil
	}
	if chosen.Verdict == verdict.NotReproduced && l.mayShareTheBug(chosen) {
		chosen.Verdict = verdict.Inconclusive
		chosen.Reason = verdict.Because("both sides print what the program may not, and the IR after the pass could not be checked").
			Advising("Give the variant alone, to have it held against the program as written.")
		return chosen, nil
	}
	if l.replaced && !chosen.Verdict.Reproduced() && len(l.tried) > 1 {
		return chosen.Remarking(Placements{len(l.tried)}), nil
	}
	return chosen, nil
}
