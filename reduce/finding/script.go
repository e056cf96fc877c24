package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

func (f *Finding) tryScript(ctx context.Context) error {
	path, err := scriptPath(f.request.Script[0])
	if err != nil {
		return err
	}
	if err := f.vetForScript(ctx); err != nil {
		return err
	}
	f.script = &interestingness.Script{
		Pool: f.options.Pool, Path: path, Args: f.request.Script[1:], Timeout: f.options.Timeout,
		File: strings.TrimSuffix(filepath.Base(f.request.Name), filepath.Ext(f.request.Name)) + ".mlir",
	}
	result, err := f.script.Try(ctx, f.request.Program)
	if err != nil {
		return fmt.Errorf("%w (does it start with a #! line that names a program which exists?)", err)
	}
	if !result.OK() {
		f.Reason = "on the input, " + strings.Replace(pipeline.Outcome{Result: result, Tool: "the test script"}.Failure(), " (stage 1)", "", 1)
		f.note("The script must exit with 0 for an interesting file. It runs in a private folder, with the file as its last argument.")
		return nil
	}
	f.Verdict = interestingness.Accepted
	if lax, err := f.script.Confirm(ctx, "module {\n}\n"); err != nil {
		return err
	} else if lax {
		f.note("The test script also accepts an empty module, so it may not be testing what you mean it to.")
	}
	return f.findReader(ctx)
}

// vetForScript lets the request judge the program, as the first toolchain that can reads it.
func (f *Finding) vetForScript(ctx context.Context) error {
	if f.request.Vet == nil {
		return nil
	}
	toolchains, err := f.options.candidates(ctx, f.request)
	for _, f.toolchain = range toolchains {
		if readable, err := f.vet(ctx); readable || err != nil {
			f.Reason = ""
			return err
		}
	}
	return cmp.Or(err, errors.New("no toolchain can read the report's program, so it cannot be checked before the test runs it; --trust skips the check"))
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
func (f *Finding) findReader(ctx context.Context) error {
	toolchains, err := f.options.candidates(ctx, f.request)
	if err != nil {
		return err
	}
	for _, t := range toolchains {
		opt := pipeline.Stage{Tool: t.Opt, Args: []string{"--allow-unregistered-dialect"}}
		generic, err := opt.Generic(ctx, f.options.Pool, f.request.Program, f.options.Timeout)
		if err != nil {
			return err
		}
		if generic == "" {
			continue
		}
		accepted, err := f.script.Confirm(ctx, generic)
		if accepted || f.script.Verifier.Tool == "" {
			f.script.Verifier, f.toolchain, f.Release, f.Opt, f.generic = opt, t, t.Release, t.Opt, generic
		}
		if f.scriptTakesGeneric = accepted; accepted || err != nil {
			return err
		}
	}
	return nil
}

// scriptStart returns the text to reduce for a script.
func (f *Finding) scriptStart(ctx context.Context) (string, error) {
	if f.scriptTakesGeneric {
		return f.generic, nil
	}
	m, err := mlirtext.Parse(f.request.Name, f.Program)
	if err != nil {
		return "", err
	}
	// A program that is written in generic form needs no toolchain to be normalised.
	m.Normalize()
	m.DropComments()
	accepted, err := f.script.Confirm(ctx, m.String())
	if accepted {
		return m.String(), err
	}
	return f.Program, err
}
