package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// withCompiler yields the setup with the commands that its compiler takes, once the user's flags are known to go together.
func (l *level) withCompiler(ctx context.Context) setups {
	s, err := l.withDriverCommands(ctx)
	if opt := l.firstOpt(); !s.foreign && l.Compilers.OfOpt(opt) == s.Compiler {
		s.Commands = pipeline.Pair{Baseline: s.Commands.Baseline.WithToolsBeside(opt), Variant: s.Commands.Variant.WithToolsBeside(opt)}
	}
	if driver, ok := s.Compiler.(compiler.Driver); ok && err == nil {
		s, err = l.forDriver(s, driver)
	}
	if err == nil {
		err = l.validate(s)
	}
	if err != nil {
		return failing(err)
	}
	if len(s.Request.Script) > 0 {
		return only(s.at(judgeStage))
	}
	s, err = s.onNamedReleases()
	return onlyUnless(err, s)
}

// firstOpt returns the path of the *-opt that the user prefers, or "".
func (l *level) firstOpt() string {
	if opt := l.Options.FirstOpt(); l.Options.Opt == "" {
		return opt
	}
	opt, _ := lookPath(l.Options.Opt)
	return opt
}

// withDriverCommands works out the commands if the user has given none, and the toolchain is a [compiler.Driver].
func (l *level) withDriverCommands(ctx context.Context) (Setup, error) {
	s, opt := l.Setup, l.firstOpt()
	owner := l.Compilers.OfOpt(opt)
	driver, isDriver := owner.(compiler.Driver)
	if !isDriver || s.hasCommands() || len(s.Request.Script) > 0 {
		return s, nil
	}
	job := s.Job(l.Options)
	job.Toolchain.Opt = opt
	if arePasses, err := l.flagsArePasses(ctx, job.Toolchain); err != nil || arePasses {
		return s, err
	}
	commands, call, err := driver.Commands(ctx, job, s.Flags, s.Function)
	if _, compiles := errors.AsType[*compiler.CannotRunError](err); compiles {
		s.refusal, err = err, nil
	}
	if len(s.Function.Inputs) == 0 && len(call.Inputs) > 0 {
		s = s.Noting(OneSetOfInputs{call.Function, s.Function.Seed})
	}
	s.Compiler, s.Commands = owner, commands
	s.Flags, s.Function = nil, compiler.Function{}
	return s, err
}

// flagsArePasses reports whether the user's flags are for a driver's *-opt, and not for its compiler.
func (l *level) flagsArePasses(ctx context.Context, t toolchain.Toolchain) (bool, error) {
	if len(l.Flags) == 0 {
		return false, nil
	}
	help, err := t.Help(ctx, l.Options.Pool)
	return slices.ContainsFunc(l.Flags, func(flag pipeline.Pass) bool { return help.Passes[flag.Name] || len(flag.Anchors) > 0 }), err
}

// forDriver returns the setup with commands that print all their results, on the releases that they are for.
func (l *level) forDriver(s Setup, driver compiler.Driver) (Setup, error) {
	baseline, variant := driver.Printing(s.Commands.Baseline), driver.Printing(s.Commands.Variant)
	if s.foreign {
		opt, err := l.optOf(s.Compiler)
		if err != nil {
			return s, err
		}
		baseline, variant = driver.On(baseline, opt), driver.On(variant, opt)
	} else if s.Good != nil && !s.Request.Baseline.Empty() {
		return s, errors.New("--good makes the baseline, so it does not go with --baseline")
	}
	if s.Good != nil {
		baseline = driver.On(variant, s.Good.Opt)
	}
	s.Commands = pipeline.Pair{Baseline: baseline, Variant: variant}
	s.Good, s.foreign = nil, false
	s.Tolerance = l.Options.ToleranceOr(driver.Tolerance())
	return s, nil
}

// optOf returns the path of a compiler's *-opt, for the commands of a report.
func (l *level) optOf(c compiler.Compiler) (string, error) {
	product := c.Product()
	if opt := l.firstOpt(); l.Compilers.OfOpt(opt).Product().Opt == product.Opt {
		return opt, nil
	}
	if opt, err := lookPath(product.Opt); err == nil {
		return opt, nil
	}
	return "", fmt.Errorf("the report's commands are %s's; name a release with --mlir DIR, which scripts/get-%s installs",
		product.Name, strings.ToLower(product.Name))
}

func (s Setup) hasCommands() bool { return !s.Commands.Baseline.Empty() || !s.Commands.Variant.Empty() }

// namesFunction reports whether the user has said which function to run, or on what.
func (s Setup) namesFunction() bool { return s.Function.Entry != "" || len(s.Function.Inputs) > 0 }

// callsMain reports whether each command that the setup has ends in a runner that a harness will do for.
func (s Setup) callsMain() bool {
	return !slices.ContainsFunc([]pipeline.Command{s.Commands.Baseline, s.Commands.Variant}, func(command pipeline.Command) bool {
		runner, runs := command.Runner()
		callsMain := runs && runner.Entry() == "main" && runner.Option("entry-point-result") == "void"
		return !command.Empty() && !callsMain
	})
}

func (l *level) validate(s Setup) error {
	baseline, variant := s.Commands.Baseline, s.Commands.Variant
	hasScript, hasFlags := len(s.Request.Script) > 0, len(s.Flags) > 0
	hasReference := s.Good != nil || s.Request.Expected != nil
	switch {
	case hasScript && (s.hasCommands() || hasFlags):
		return errors.New("--test does not go with --flag, --baseline or --variant")
	case hasScript && (hasReference || l.Options.Diagnostic != nil):
		return errors.New("--test does not go with --good, --expect or --diagnostic")
	case s.namesFunction() && (hasScript || !s.callsMain() && !s.foreign):
		return errors.New("--entry and --input add a @main, so each command must be a plain pipe " +
			"that ends in a runner with -e main -entry-point-result=void")
	case s.Good != nil && !s.foreign && !hasFlags && !baseline.Empty():
		return errors.New("--good makes the baseline, so with --baseline it needs --flag")
	case s.Good != nil && !variant.Empty() && !variant.Lowering().Plain():
		return errors.New("--good needs a --variant that is a plain pipe of MLIR tools; " +
			"give the good toolchain's command as --baseline instead")
	case !hasScript && !s.hasCommands() && !hasFlags && !hasReference:
		return errors.New("say what shows the bug: --flag=PASS, or --baseline and --variant, or --test")
	case hasFlags && !variant.Empty():
		return errors.New("--flag makes the variant, so it does not go with --variant")
	case hasFlags && s.hasCommands() && !baseline.Lowering().Plain():
		return errors.New("--flag can only be placed in a --baseline that is a plain pipe of MLIR tools; give --variant instead")
	case s.hasCommands() && !hasFlags && variant.Empty():
		return errors.New("--baseline needs --variant or --flag")
	}
	return nil
}
