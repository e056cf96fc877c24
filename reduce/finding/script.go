package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/passes"
)

// script is the subject for a test of the user's.
type script struct {
	test    *interestingness.Script
	program string
	generic string    // empty unless the script accepts it
	admits  admission // nil if any candidate may be tested
}

func tryScript(ctx context.Context, s state) (state, error) {
	request := s.request
	path, err := scriptPath(request.Script[0])
	if err != nil {
		return s, err
	}
	toolchains, err := toolchainsFor(ctx, request, s.options)
	if err == nil {
		err = vetForScript(ctx, s, toolchains)
	}
	if err != nil {
		return s, err
	}
	test := &interestingness.Script{
		Pool: s.options.Pool, Path: path, Args: request.Script[1:], Timeout: s.options.Timeout,
		File: strings.TrimSuffix(filepath.Base(request.Name), filepath.Ext(request.Name)) + ".mlir",
	}
	result, err := test.Try(ctx, request.Program)
	if err != nil {
		return s, fmt.Errorf("%w (does it start with a #! line that names a program which exists?)", err)
	}
	if !result.OK() {
		return rejected(s, pipeline.Outcome{Result: result, Tool: "the test script"})
	}
	if accepted, err := test.Confirm(ctx, request.Program); err != nil || !accepted {
		s.result.Verdict, s.result.Reason = interestingness.Inconclusive, "the test script accepted the input once, but mostly does not\n  Have it repeat what is flaky."
		return s, err
	}
	s.result.Verdict, s.subject = interestingness.Accepted, script{test: test, program: request.Program}
	if lax, err := test.Confirm(ctx, "module {\n}\n"); err != nil {
		return s, err
	} else if lax {
		s = s.noting("The test script also accepts an empty module, so it may not be testing what you mean it to.")
	}
	if s, err = findReader(ctx, s, test, toolchains); err != nil {
		return s, err
	}
	subject := s.subject.(script)
	subject.admits = faultsKeptOut(ctx, s, test.Verifier)
	s.subject = subject
	return s, ctx.Err()
}

// faultsKeptOut returns nil unless the input runs clean as it is written. A script that
// compares outputs would take any candidate that prints junk, and the bug would be lost.
func faultsKeptOut(ctx context.Context, s state, reader pipeline.Stage) admission {
	run := func(ctx context.Context, generic string, steps int64) (result eval.Result) {
		if m, err := mlirtext.Parse("", generic); err == nil {
			m.Normalize()
			result = eval.Run(ctx, m, eval.Options{Release: s.toolchain.Release, MaxSteps: steps})
		}
		return result
	}
	input := run(ctx, cmp.Or(s.generic, s.request.Program), 0)
	if input.Status != eval.Clean {
		return nil
	}
	const spareSteps = 100_000
	return inGenericForm(func(ctx context.Context, generic string) (bool, error) {
		return run(ctx, generic, 2*input.Steps+spareSteps).Status != eval.Faulty, ctx.Err()
	}, s.options.Pool, reader, s.options.Timeout)
}

// rejected is the finding for an input on which the script fails.
func rejected(s state, outcome pipeline.Outcome) (state, error) {
	failure := strings.Replace(outcome.Failure(), " (stage 1)", "", 1)
	switch s.result.Reason = "on the input, " + failure; {
	case outcome.LacksFile() || outcome.LacksPass():
		return s, errors.New(failure)
	case len(outcome.Limit) > 0:
		s.result.Verdict = interestingness.Inconclusive
		return s.noting("If the script is only slow, raise --timeout."), nil
	}
	return s.noting("The script must exit with 0 for an interesting file. It runs in a private folder, with the file as its last argument."), nil
}

// vetForScript lets the request judge the program, as the first toolchain that can reads it.
func vetForScript(ctx context.Context, s state, toolchains []toolchain.Toolchain) error {
	if s.request.Vet == nil {
		return nil
	}
	for _, s.toolchain = range toolchains {
		_, err := vet(ctx, s)
		if _, unreadable := errors.AsType[*pipeline.StuckError](err); !unreadable {
			return err
		}
	}
	return errors.New("no toolchain can read the report's program, so it cannot be checked before the test runs it; --trust skips the check")
}

func scriptPath(name string) (string, error) {
	if toolchain.IsProgram(name) {
		return filepath.Abs(name)
	}
	path, err := lookPath(name)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err)
		if errors.Is(err, exec.ErrNotFound) {
			cause = errors.New("there is no executable file of that name")
		}
		return "", fmt.Errorf("cannot run the test script %s: %w", name, cause)
	}
	return path, nil
}

// findReader looks for a toolchain that reads the program and whose generic form of it the script accepts.
func findReader(ctx context.Context, s state, test *interestingness.Script, toolchains []toolchain.Toolchain) (state, error) {
	for _, t := range toolchains {
		opt := pipeline.Stage{Tool: t.Opt, Args: []string{"--allow-unregistered-dialect"}}
		generic, err := opt.Generic(ctx, s.options.Pool, s.request.Program, s.options.Timeout)
		if err != nil {
			return s, err
		}
		if generic == "" {
			continue
		}
		accepted, err := test.Confirm(ctx, generic)
		if accepted || test.Verifier.Tool == "" {
			test.Verifier, s.toolchain, s.result.Release, s.result.Opt, s.generic = opt, t, t.Release, t.Opt, generic
		}
		if accepted || err != nil {
			s.subject = script{test: test, program: s.request.Program, generic: generic}
			return s, err
		}
	}
	return s, nil
}

func (s script) start(ctx context.Context) (interestingness.Test, string, error) {
	test := admitting(s.test, s.admits)
	if s.generic != "" {
		return test, s.generic, nil
	}
	m, err := mlirtext.Parse(s.test.File, s.program)
	if err != nil {
		return test, "", err
	}
	// A program that is written in generic form needs no toolchain to be normalised.
	m.Normalize()
	m.DropComments()
	accepted, err := s.test.Confirm(ctx, m.String())
	if accepted {
		return test, m.String(), err
	}
	return test, s.program, err
}

func (s script) opt() pipeline.Stage { return s.test.Verifier }

func (s script) passConfig(config passes.Config) passes.Config { return config }

func (s script) establish(ctx context.Context, program, _ string) (subject, bool, error) {
	accepted, err := s.test.Confirm(ctx, program)
	return s, accepted, err
}

func (s script) recall(string) subject { return s }

func (s script) distrust() {} // the script has no shortcuts

func (s script) describe(r Result, _ string) Result { return r }

func (script) patience() time.Duration { return 0 }
