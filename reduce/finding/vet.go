package finding

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
)

// reader returns the state's mlir-opt with the options that the request's commands read the program with.
func (s state) reader() pipeline.Stage {
	opt := pipeline.Stage{Tool: s.toolchain.Opt}
	if command := s.request.Variant.Lowering(); command.Plain() {
		opt.Args = command.Stages[0].Bare().Args
	}
	return opt
}

// vet gets the program in generic form, which spells out every op, for the request to judge.
// Its error is a [*pipeline.StuckError] if the toolchain does not read a program that has to be judged.
func vet(ctx context.Context, s state) (_ state, err error) {
	if s.generic, err = s.reader().Generic(ctx, s.options.Pool, s.request.Program, s.options.Timeout); err != nil || s.request.Vet == nil {
		return s, err
	}
	if s.generic == "" {
		command := pipeline.Line{Stages: []pipeline.Stage{s.reader()}}
		outcome, err := command.Run(ctx, s.options.Pool, s.request.Program, pipeline.Conditions{Label: "set-up", Timeout: s.options.Timeout})
		if err != nil {
			return s, err
		}
		return s, &pipeline.StuckError{Doing: fmt.Sprintf("%s does not accept the program", s.toolchain), Outcome: outcome, Unreadable: true}
	}
	m, err := mlirtext.Parse(s.request.Name, s.generic)
	if err != nil {
		return s, err
	}
	return s, s.request.Vet(m)
}

func (s state) hasMain() bool { return strings.Contains(s.generic, `sym_name = "main"`) }

// tryVetted tries the request on the state's toolchain as far as the program is safe for that.
func tryVetted(ctx context.Context, s state, firstPlaceOnly bool) (a attempt, err error) {
	if s.toolchain.Opt != "" {
		s.announce(Reproducing, "on "+s.toolchain.String())
	}
	if err := vetPassFlags(ctx, s); err != nil {
		return attempt{state: s}, err
	}
	if s.request.Vet != nil || len(s.request.Flags) > 0 {
		s, err = vet(ctx, s)
	}
	switch why, unreadable := errors.AsType[*pipeline.StuckError](err); {
	case unreadable:
		a, err = stuck(ctx, s, why)
	case errors.Is(err, ErrUnsafeToRun):
		a, err = tryWithoutRunning(ctx, s, err)
	case err == nil:
		a, err = tryCommands(ctx, s, firstPlaceOnly)
	}
	return supported(a), err
}

// tryWithoutRunning looks for a bug in compiling alone. If it finds none and the program would have been run, the refusal stands.
func tryWithoutRunning(ctx context.Context, s state, refusal error) (attempt, error) {
	r := &s.request
	wouldRun := r.Baseline.MayRun() || r.Variant.MayRun() || r.Variant.Empty() && r.Baseline.Empty() && s.hasMain()
	for _, command := range []*pipeline.Line{&r.Baseline, &r.Variant} {
		if *command = command.Lowering(); command.MayRun() {
			return attempt{}, refusal // a shell command cannot be taken apart
		}
	}
	s.toolchain.Runner, s.unsafe = "", true
	a, err := tryCommands(ctx, s, false)
	if err == nil && wouldRun && !a.result.Verdict.Reproduced() {
		a.unusable = refusal
	}
	return a, err
}

// supported keeps a release that is too old from passing for one without the bug.
func supported(a attempt) attempt {
	if release := a.toolchain.Release; release != 0 && release < oldestRelease && !a.result.Verdict.Reproduced() {
		a.unusable = fmt.Errorf("MLIR %d is not supported, so this says nothing about the bug; use MLIR %d or later (%s)",
			release, oldestRelease, gist(a.result.Reason))
	}
	return a
}
