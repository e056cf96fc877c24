package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/iree"
)

// tryCommands makes the two commands for the state's toolchain, placing the flag if there is one, and tries them.
func tryCommands(ctx context.Context, s state, firstPlaceOnly bool) (attempt, error) {
	request, t := s.request, s.toolchain
	all := request.Foreign || s.options.Opt != "" || s.options.Runner != ""
	pair := pipeline.Pair{Baseline: request.Baseline.On(t, all), Variant: request.Variant.On(t, all)}
	planner := pipeline.Planner{Pool: s.options.Pool, Toolchain: t, Timeout: s.options.Timeout}
	switch {
	case len(request.Flags) > 0 && pair.Baseline.Empty() && (s.options.Exact || s.options.Good != nil):
		return tryPlaces(ctx, s, unscreened(planner.Placements(ctx, request.Program, request.Flags)), firstPlaceOnly)
	case len(request.Flags) > 0 && pair.Baseline.Empty():
		return tryPlaces(ctx, s, planner.Screened(ctx, request.Program, request.Flags), firstPlaceOnly)
	case len(request.Flags) > 0:
		return tryPlaces(ctx, s, unscreened(planner.Insertions(ctx, pair.Baseline, request.Flags)), firstPlaceOnly)
	case pair.Variant.Empty():
		return tryLowering(ctx, s, errors.New("no lowering that runs the program could be worked out"))
	case request.BaselineRelease != 0:
		pair.Baseline = pair.Baseline.On(*s.options.Good, true)
	case s.options.Good != nil:
		pair = onGood(s, pair)
	case pair.Baseline.Empty() && iree.Compiles(pair.Variant):
		return tryIREEAlone(ctx, s, pair.Variant)
	case pair.Baseline.Empty():
		return tryAlone(ctx, s, pair.Variant)
	}
	return diagnose(ctx, s, pair, false)
}

// onGood returns a pair whose baseline is the variant on the toolchain that gets it right, if there is one.
func onGood(s state, pair pipeline.Pair) pipeline.Pair {
	if s.options.Good != nil {
		pair.Baseline = pair.Variant.On(*s.options.Good, true)
	}
	return pair
}

// tryLowering tries a plain lowering, for want of other passes that do anything.
func tryLowering(ctx context.Context, s state, otherwise error) (attempt, error) {
	command, err := plainLowering(ctx, s)
	switch {
	case err != nil:
		return attempt{}, err
	case command.Empty():
		s.result.Verdict, s.result.Reason = interestingness.Inconclusive, otherwise.Error()+"\n  Give the command with --variant."
		return attempt{state: s}, nil
	case s.options.Good == nil:
		return tryAlone(ctx, s, command)
	}
	return diagnose(ctx, s, onGood(s, pipeline.Pair{Variant: command}), false)
}

// unscreened leaves every pair to the exact commands.
func unscreened(pairs iter.Seq2[pipeline.Pair, error]) iter.Seq2[pipeline.Place, error] {
	return func(yield func(pipeline.Place, error) bool) {
		pairs(func(pair pipeline.Pair, err error) bool { return yield(pipeline.Place{Pair: pair}, err) })
	}
}

// tryPlaces tries pairs of commands until one shows something.
func tryPlaces(ctx context.Context, s state, places iter.Seq2[pipeline.Place, error], firstOnly bool) (attempt, error) {
	var tried []pipeline.Place
	var harmless *attempt // the first whose difference is allowed or may be, which must not hide a bug at a later place
	for place, err := range places {
		if why, ok := errors.AsType[*pipeline.StuckError](err); ok {
			return stuck(ctx, s, why)
		}
		if errors.Is(err, pipeline.ErrNoEffect) && s.options.Good != nil && s.hasMain() {
			return tryLowering(ctx, s, err)
		}
		if errors.Is(err, pipeline.ErrNoEffect) {
			return withoutEffect(s, err), nil
		}
		if err != nil {
			return attempt{}, err
		}
		s.announce(Reproducing, fmt.Sprintf("on %s, with the flag at place %d", s.toolchain, len(tried)+1))
		if place.Pair = onGood(s, place.Pair); !place.Alike {
			a, err := diagnose(ctx, s, place.Pair, true)
			if err != nil || a.decisive() && !a.disputed {
				return a, err
			}
			if a.disputed && (harmless == nil || a.result.Verdict == interestingness.Inconclusive) {
				harmless = &a
			}
			place.Alike = a.result.Verdict == interestingness.NotReproduced
		}
		if firstOnly && harmless == nil {
			return attempt{state: s, partial: true}, nil
		}
		tried = append(tried, place)
	}
	if harmless != nil {
		return *harmless, nil
	}
	// The program may still have undefined behaviour, which screening does not look for.
	shown := tried[max(0, slices.IndexFunc(tried, func(p pipeline.Place) bool { return p.Alike }))]
	a, err := diagnose(ctx, s, shown.Pair, false)
	if err == nil && sharesWrongPass(a) {
		if alone, err := tryAlone(ctx, s, a.subject.(commands).diagnosis.Commands.Baseline); err != nil || alone.result.Verdict.Reproduced() {
			alone.state = alone.noting("The lowering needs that pass too, so the sides agree. The program as written is the baseline.")
			return alone, err
		}
	}
	if !a.result.Verdict.Reproduced() && len(tried) > 1 {
		a.state = a.noting(fmt.Sprintf("The flag was tried at %d places; the commands show one of them.", len(tried)))
	}
	return a, err
}

// sharesWrongPass reports whether both sides have the user's pass, and print what the program as written does not.
func sharesWrongPass(a attempt) bool {
	c, ok := a.subject.(commands)
	inBaseline := func(flag pipeline.Pass) bool {
		return slices.ContainsFunc(c.diagnosis.Commands.Baseline.Passes(), func(p pipeline.Pass) bool { return p.Name == flag.Name })
	}
	return ok && a.options.Good == nil && a.result.Verdict == interestingness.NotReproduced && c.evidence.Baseline.Deviates &&
		slices.ContainsFunc(a.request.Flags, inBaseline)
}

// stuck is the attempt for which no commands could be made. If the tool crashes as it reads the program, that takes none.
func stuck(ctx context.Context, s state, why *pipeline.StuckError) (attempt, error) {
	if why.Unreadable && why.Outcome.Broke() {
		return diagnose(ctx, s, besideReader(s, pipeline.Line{Stages: []pipeline.Stage{s.reader()}}), false)
	}
	s.result.Reason = withInputName(why.Error(), s.request.Name)
	switch {
	case why.Outcome.LacksPass():
		s.lacking = []int{s.toolchain.Release}
		fallthrough
	case why.Outcome.LacksFile():
		return attempt{state: s, unusable: errors.New(s.result.Reason)}, nil
	case why.Unreadable:
		s.result.Verdict = interestingness.NotReproduced
	default:
		s.result.Verdict = interestingness.Inconclusive
		s.result.Reason += "\n  No lowering could be worked out; give the commands with --baseline and --variant."
	}
	return attempt{state: s}, nil
}

// withoutEffect is the attempt in which the flag was not seen to make a difference anywhere.
func withoutEffect(s state, why error) attempt {
	if s.result.Reason = why.Error(); !errors.Is(why, pipeline.ErrNotRunnable) {
		return attempt{state: s}
	}
	if s.toolchain.Runner == "" && !s.unsafe && s.hasMain() {
		return attempt{state: s, unusable: fmt.Errorf("%s has no mlir-runner to run the program with; name one with --runner", s.toolchain)}
	}
	s.result.Verdict = interestingness.Inconclusive
	s.result.Reason = "the flag changes the program and nothing crashes, but there is no @main to run\n  Add a @main that calls the code and prints its results."
	return attempt{state: s}
}

// diagnose tries one pair of commands.
func diagnose(ctx context.Context, s state, pair pipeline.Pair, screening bool) (attempt, error) {
	a, err := diagnoseWhole(ctx, s, pair, screening)
	if err != nil {
		return a, err
	}
	return settle(ctx, a)
}

// diagnoseWhole goes by the outputs alone.
func diagnoseWhole(ctx context.Context, s state, pair pipeline.Pair, screening bool) (attempt, error) {
	o := s.options
	d, err := interestingness.Diagnose(ctx, interestingness.Config{
		Pool: o.Pool, Lines: pair, Tolerance: o.Tolerance, Timeout: o.Timeout, Exact: o.Exact, Screening: screening, Opt: s.toolchain.Opt, Release: s.toolchain.Release,
		Named: s.request.Flags, Diagnostic: o.Diagnostic,
	}, s.request.Program)
	if err != nil {
		return attempt{}, err
	}
	if crash := d.Baseline.Crash; d.Kind == interestingness.Inconclusive && crash != nil && !crash.Hang && d.Baseline.Ran && slices.Contains(d.Passed, interestingness.Rules) {
		// The program is defined, so the baseline has no right to trap, whatever the variant does.
		a, err := diagnose(ctx, s, besideReader(s, pair.Baseline), false)
		if a.state = a.noting("The baseline fails too, so it is shown alone."); err != nil || a.result.Verdict.Reproduced() {
			return a, err
		}
	}
	subject := commands{diagnosis: d, evidence: d.Evidence}
	if d.Kind.Reproduced() {
		subject.test = interestingness.NewDifferential(d)
	}
	s.subject, s.generic = subject, cmp.Or(d.Generic, s.generic)
	s.result = withCommands(subject.describe(s.result, s.request.Name), s.request.file(), d.Commands)
	s.result.Verdict, s.result.Reason, s.result.Varies = d.Kind, withInputName(d.Reason, s.request.Name), d.Varies
	if good, bad := pair.Baseline.Opt(), pair.Variant.Opt(); good != bad && good != "" && bad != "" && !d.Compiling {
		other := toolchain.Of(ctx, o.Pool, good)
		s.result.BaselineRelease, s.result.BaselineProduct, s.result.BaselineOpt = other.Release, other.Product, good
		if d.Kind == interestingness.WrongCode && onlyVariantConforms(ctx, d, o.Tolerance) {
			return swapToolchains(ctx, attempt{state: s}, pair)
		}
	}
	if fault := s.result.Baseline.Fault; d.Kind == interestingness.UndefinedInput && fault != nil {
		s.result.Reason = fault.Message
	}
	a := attempt{state: s.noting(d.Notes...), hopeless: d.Hopeless, disputed: d.Disputed()}
	if d.Unusable {
		a.unusable = errors.New(s.result.Reason)
	}
	return a, nil
}

// onlyVariantConforms reports whether the variant prints what the program does as written, and the baseline does not.
func onlyVariantConforms(ctx context.Context, d interestingness.Diagnosis, t interestingness.Tolerance) bool {
	conforms := func(command pipeline.Line, run interestingness.Run) bool {
		return run.Conforms || iree.Conforms(runCall(ctx, command, d.Generic), run.Stdout, t)
	}
	return conforms(d.Commands.Variant, d.Variant) && !conforms(d.Commands.Baseline, d.Baseline)
}

// withInputName puts the input's name in the diagnostic of a first stage, which was given it on stdin.
func withInputName(diagnostic, name string) string {
	if strings.Contains(diagnostic, "(stage 1)") {
		return strings.ReplaceAll(diagnostic, "<stdin>", name)
	}
	return diagnostic
}
