package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/script"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/setup"
)

// The notes on a user's script.
const (
	AcceptsEmptyModule verdict.Remark = "The test script also accepts an empty module, so it may not be testing what you mean it to."
	ScriptMayBeSlow    verdict.Remark = "If the script is only slow, raise --timeout."
	HowScriptsAreRun   verdict.Remark = "The script must exit with 0 for an interesting file. " +
		"It runs in a private directory, with the file as its last argument."
)

func (j Judge) byScript(ctx context.Context, s setup.Setup) (setup.Attempt, error) {
	test, err := j.scriptFor(s)
	if err != nil {
		return setup.Attempt{}, err
	}
	toolchains, err := s.Toolchains(ctx, j.Options)
	if err == nil {
		err = j.vet(ctx, s, toolchains)
	}
	if err != nil {
		return setup.Attempt{}, err
	}
	result, err := test.Try(ctx, s.Program.Text)
	if err != nil {
		return setup.Attempt{}, fmt.Errorf("%w (does it start with a #! line that names a program which exists?)", err)
	}
	if !result.OK() {
		return rejected(s, pipeline.Outcome{Result: result, Tool: "the test script"})
	}
	if accepted, err := test.ConfirmInput(ctx, s.Program.Text); err != nil || !accepted {
		reason := verdict.Because("the test script accepted the input once, but mostly does not").Advising("Have it repeat what is flaky.")
		return setup.Attempt{Setup: s, Verdict: verdict.Inconclusive, Reason: reason}, err
	}
	a := setup.Attempt{Setup: s, Verdict: verdict.Accepted, Script: &setup.Script{Test: test}}
	acceptsAnything, err := test.Accepts(ctx, "module {\n}\n", false)
	if err != nil {
		return a, err
	}
	if acceptsAnything {
		a = a.Remarking(AcceptsEmptyModule)
	}
	return j.withReader(ctx, a, toolchains)
}

func (j Judge) scriptFor(s setup.Setup) (*script.Test, error) {
	name := s.Request.Script[0]
	path, err := name, error(nil)
	if !toolchain.IsProgram(name) {
		path, err = exec.LookPath(name)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("cannot run the test script %s: there is no executable file of that name", name)
	} else if err != nil {
		return nil, fmt.Errorf("cannot run the test script %s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	path, err = filepath.Abs(path)
	file := strings.TrimSuffix(filepath.Base(s.Program.Name), filepath.Ext(s.Program.Name)) + ".mlir"
	return &script.Test{Pool: j.Options.Pool, Path: path, Args: s.Request.Script[1:], Timeout: j.Options.Timeout, File: file}, err
}

// rejected is the attempt on an input on which the script fails.
func rejected(s setup.Setup, ending pipeline.Outcome) (setup.Attempt, error) {
	failure := ending.Failure()
	failure.Stage = 0
	a := setup.Attempt{Setup: s, Verdict: verdict.NotReproduced, Reason: verdict.Reason{Summary: "on the input, ", Failure: &failure}}
	if ending.LacksFile() || ending.LacksPass() {
		return a, errors.New(failure.String())
	}
	note := HowScriptsAreRun
	if ending.Limit != "" {
		a.Verdict, note = verdict.Inconclusive, ScriptMayBeSlow
	}
	return a.Remarking(note), nil
}

// vet lets the request judge the program, as the first toolchain that can reads it.
func (j Judge) vet(ctx context.Context, s setup.Setup, toolchains []toolchain.Toolchain) error {
	if s.Request.Vet == nil {
		return nil
	}
	for _, s.Toolchain = range toolchains {
		_, err := s.Vetted(ctx, j.Options)
		if _, unreadable := errors.AsType[*lowering.StuckError](err); !unreadable {
			return err
		}
	}
	return errors.New("no toolchain can read the report's program, so it cannot be checked before the test runs it; " +
		"--trust skips the check")
}

// withReader looks for a toolchain that reads the program, and best for one whose generic form of it the script accepts.
func (j Judge) withReader(ctx context.Context, a setup.Attempt, toolchains []toolchain.Toolchain) (setup.Attempt, error) {
	for _, t := range toolchains {
		opt := pipeline.Stage{Tool: t.Opt, Args: []string{"--allow-unregistered-dialect"}}
		generic, err := opt.Generic(ctx, j.Options.Pool, a.Program.Text, j.Options.Timeout)
		if err != nil {
			return a, err
		}
		if generic == "" {
			continue
		}
		a.Script.AcceptsGeneric, err = a.Script.Accepts(ctx, generic, true)
		if a.Script.AcceptsGeneric || a.Script.Verifier.Tool == "" {
			a.Script.Verifier = opt
			a.Toolchain, a.Program.Generic = t, generic
		}
		if a.Script.AcceptsGeneric || err != nil {
			return a, err
		}
	}
	return a, nil
}
