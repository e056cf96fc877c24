package setup

import (
	"context"
	"errors"
	"fmt"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/task"
)

// Vetted returns the setup with its program in generic form, which spells out every op, once the request has accepted that.
// The error is a [*lowering.StuckError] if the toolchain does not read a program that has to be vetted.
func (s Setup) Vetted(ctx context.Context, options task.Options) (_ Setup, err error) {
	s.Program.Generic, err = s.Reader().Generic(ctx, options.Pool, s.Program.Text, options.Timeout)
	if err != nil || s.Request.Vet == nil {
		return s, err
	}
	if s.Program.Generic == "" {
		conditions := pipeline.Conditions{Label: "set-up", Timeout: options.Timeout}
		refusal, err := pipeline.Of(s.Reader()).Run(ctx, options.Pool, s.Program.Text, conditions)
		if err != nil {
			return s, err
		}
		return s, &lowering.StuckError{
			Doing:      fmt.Sprintf("%s does not accept the program", s.Toolchain),
			Outcome:    refusal,
			Unreadable: true,
		}
	}
	m, err := mlirtext.Parse(s.Program.Name, s.Program.Generic)
	if err != nil {
		return s, err
	}
	return s, s.Request.Vet(m)
}

// vetted yields the setup as far as its program is safe to try.
func (l *level) vetted(ctx context.Context) setups {
	if l.Toolchain.Opt != "" {
		l.announce("on %s", l.Toolchain)
	}
	s, err := l.withOptionsApart(ctx)
	if err == nil && (s.Request.Vet != nil || len(s.Flags) > 0) {
		s, err = s.Vetted(ctx, l.Options)
	}
	if why, unreadable := errors.AsType[*lowering.StuckError](err); unreadable {
		return only(s.stuck(why))
	}
	if errors.Is(err, task.ErrUnsafeToRun) {
		s, err = s.withoutRunning(err)
	}
	return onlyUnless(err, s)
}

// withoutRunning returns the setup that looks for a bug in compiling alone.
func (s Setup) withoutRunning(refusal error) (Setup, error) {
	baseline, variant := s.Commands.Baseline, s.Commands.Variant
	if baseline.MayRun() || variant.MayRun() || !s.hasCommands() && s.Program.hasMain() {
		s.refusal = refusal
	}
	s.Commands = pipeline.Pair{Baseline: baseline.Lowering(), Variant: variant.Lowering()}
	if s.Commands.Baseline.MayRun() || s.Commands.Variant.MayRun() {
		return s, refusal // a shell command cannot be taken apart
	}
	s.CompileOnly, s.brief = true, false
	return s, nil
}

// oldestRelease is the first whose passes and generic form are known. Newer releases than those tested are tried.
const oldestRelease = 19

// reviewVetted keeps a program that was not run, or a release that is too old, from passing for one without the bug.
func (l *level) reviewVetted(_ context.Context, a Attempt) (Attempt, error) {
	switch release := a.Toolchain.Release; {
	case a.Verdict.Reproduced():
	case release != 0 && release < oldestRelease:
		a.Unusable = fmt.Errorf("MLIR %d is not supported, so this says nothing about the bug; use MLIR %d or later (%s)",
			release, oldestRelease, a.Reason.Gist())
		a.Reason = a.failed(a.Unusable).Reason
	case a.refusal != nil:
		a.Unusable, a.Reason = a.refusal, a.failed(a.refusal).Reason
	}
	return a, nil
}
