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
	"mlir-reduce-diff/mlirtext"
)

// tryCommands makes the two commands for the state's toolchain, placing the flag if there is one, and tries them.
func tryCommands(ctx context.Context, s state, firstPlaceOnly bool) (a attempt, err error) {
	request, t := s.request, s.toolchain
	if t.Opt != "" {
		s.announce(Reproducing, "on "+t.String())
	}
	if request.Vet != nil || len(request.Flags) > 0 {
		if s, err = vet(ctx, s); err != nil || s.generic == "" && request.Vet != nil {
			return supported(attempt{state: s}), err
		}
	}
	all := request.Foreign || s.options.Opt != "" || s.options.Runner != ""
	pair := pipeline.Pair{Baseline: request.Baseline.On(t, all), Variant: request.Variant.On(t, all)}
	planner := pipeline.Planner{Pool: s.options.Pool, Toolchain: t, Timeout: s.options.Timeout}
	switch {
	case len(request.Flags) > 0 && pair.Baseline.Empty():
		a, err = tryPlaces(ctx, s, planner.Placements(ctx, request.Program, request.Flags), firstPlaceOnly)
	case len(request.Flags) > 0:
		a, err = tryPlaces(ctx, s, planner.Insertions(ctx, pair.Baseline, request.Flags), firstPlaceOnly)
	case pair.Baseline.Empty():
		// One command is all that a crash needs. The other side only reads the program.
		reader := pipeline.Stage{Tool: cmp.Or(t.Opt, "mlir-opt")}
		if pair.Variant.Lowering().Plain() {
			reader = pair.Variant.Stages[0].Bare()
		}
		pair.Baseline = pipeline.Line{Stages: []pipeline.Stage{reader}}
		fallthrough
	default:
		a, err = diagnose(ctx, s, pair, false)
	}
	return supported(a), err
}

// supported keeps a release that is too old from passing for one without the bug.
func supported(a attempt) attempt {
	if release := a.toolchain.Release; release != 0 && release < oldestRelease && !a.result.Verdict.Reproduced() {
		a.unusable = fmt.Errorf("MLIR %d is not supported, so this says nothing about the bug; use MLIR %d or later (%s)",
			release, oldestRelease, gist(a.result.Reason))
	}
	return a
}

// vet gets the program in generic form, which spells out every op, for the request to judge.
func vet(ctx context.Context, s state) (_ state, err error) {
	opt := pipeline.Stage{Tool: s.toolchain.Opt}
	if command := s.request.Variant.Lowering(); command.Plain() {
		opt.Args = command.Stages[0].Bare().Args
	}
	if s.generic, err = opt.Generic(ctx, s.options.Pool, s.request.Program, s.options.Timeout); err != nil || s.request.Vet == nil {
		return s, err
	}
	if s.generic == "" {
		outcome, err := pipeline.Line{Stages: []pipeline.Stage{opt}}.Run(ctx, s.options.Pool, s.request.Program, pipeline.Conditions{Label: "set-up", Timeout: s.options.Timeout})
		return stuck(s, &pipeline.StuckError{Doing: fmt.Sprintf("%s does not accept the program", s.toolchain), Outcome: outcome, Unreadable: true}).state, err
	}
	m, err := mlirtext.Parse(s.request.Name, s.generic)
	if err != nil {
		return s, err
	}
	return s, s.request.Vet(m)
}

// tryPlaces tries pairs of commands until one shows something.
func tryPlaces(ctx context.Context, s state, pairs iter.Seq2[pipeline.Pair, error], firstOnly bool) (attempt, error) {
	var tried []attempt
	for pair, err := range pairs {
		if why, ok := errors.AsType[*pipeline.StuckError](err); ok {
			return stuck(s, why), nil
		}
		if errors.Is(err, pipeline.ErrNoEffect) {
			return withoutEffect(s, err), nil
		}
		if err != nil {
			return attempt{}, err
		}
		s.announce(Reproducing, fmt.Sprintf("on %s, with the flag at place %d", s.toolchain, len(tried)+1))
		a, err := diagnose(ctx, s, pair, true)
		if a.partial = firstOnly && !a.decisive(); err != nil || a.decisive() || a.partial {
			return a, err
		}
		tried = append(tried, a)
	}
	// The program may still have undefined behaviour, which screening does not look for.
	shown := tried[max(0, slices.IndexFunc(tried, func(a attempt) bool { return a.result.Verdict == interestingness.NotReproduced }))]
	a, err := diagnose(ctx, s, shown.subject.(commands).diagnosis.Commands, false)
	if !a.result.Verdict.Reproduced() && len(tried) > 1 {
		a.state = a.noting(fmt.Sprintf("The flag was tried at %d places; the commands show one of them.", len(tried)))
	}
	return a, err
}

// stuck is the attempt for which no commands could be made.
func stuck(s state, why *pipeline.StuckError) attempt {
	s.result.Reason = withInputName(why.Error(), s.request.Name)
	switch {
	case why.Outcome.LacksPass() || why.Outcome.LacksFile():
		return attempt{state: s, unusable: errors.New(s.result.Reason)}
	case why.Unreadable && !why.Outcome.Broke():
		s.result.Verdict = interestingness.NotReproduced
	default:
		s.result.Verdict = interestingness.Inconclusive
		s.result.Reason += "\n  No lowering could be worked out; give the commands with --baseline and --variant."
	}
	return attempt{state: s}
}

// withoutEffect is the attempt in which the flag was not seen to make a difference anywhere.
func withoutEffect(s state, why error) attempt {
	if s.result.Reason = why.Error(); !errors.Is(why, pipeline.ErrNotRunnable) {
		return attempt{state: s}
	}
	if s.toolchain.Runner == "" && strings.Contains(s.generic, `sym_name = "main"`) {
		return attempt{state: s, unusable: fmt.Errorf("%s has no mlir-runner to run the program with; name one with --runner", s.toolchain)}
	}
	s.result.Verdict = interestingness.Inconclusive
	s.result.Reason = "the flag changes the program and nothing crashes, but there is no @main to run\n  Add a @main that calls the code and prints its results."
	return attempt{state: s}
}

// diagnose tries one pair of commands.
func diagnose(ctx context.Context, s state, pair pipeline.Pair, screening bool) (attempt, error) {
	o := s.options
	d, err := interestingness.Diagnose(ctx, interestingness.Config{
		Pool: o.Pool, Lines: pair, Tolerance: o.Tolerance, Timeout: o.Timeout, Exact: o.Exact, Screening: screening, Opt: s.toolchain.Opt, Release: s.toolchain.Release,
	}, s.request.Program)
	if err != nil {
		return attempt{}, err
	}
	if crash := d.Baseline.Crash; d.Kind == interestingness.Inconclusive && crash != nil && !crash.Hang && d.Baseline.Ran && slices.Contains(d.Passed, interestingness.Rules) {
		// The program is defined, so the baseline has no right to trap, whatever the variant does.
		a, err := diagnose(ctx, s, pipeline.Pair{Baseline: pipeline.Line{Stages: []pipeline.Stage{d.Reader()}}, Variant: pair.Baseline}, false)
		if a.state = a.noting("The baseline fails too, so it is shown alone."); err != nil || a.result.Verdict.Reproduced() {
			return a, err
		}
	}
	subject := commands{diagnosis: d, evidence: d.Evidence}
	if d.Kind.Reproduced() {
		subject.test = interestingness.NewDifferential(d)
	}
	s.subject, s.generic = subject, cmp.Or(d.Generic, s.generic)
	s.result = withCommands(subject.describe(s.result, s.request.Name, s.request.Program), s.request.file(), d.Commands)
	s.result.Verdict, s.result.Reason, s.result.Varies = d.Kind, withInputName(d.Reason, s.request.Name), d.Varies
	if fault := s.result.Baseline.Fault; d.Kind == interestingness.UndefinedInput && fault != nil {
		s.result.Reason = fault.Message
	}
	a := attempt{state: s.noting(d.Notes...), hopeless: d.Hopeless}
	if d.Unusable {
		a.unusable = errors.New(s.result.Reason)
	}
	return a, nil
}

// withInputName puts the input's name in the diagnostic of a first stage, which was given it on stdin.
func withInputName(diagnostic, name string) string {
	if strings.Contains(diagnostic, "(stage 1)") {
		return strings.ReplaceAll(diagnostic, "<stdin>", name)
	}
	return diagnostic
}
