package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

var errNoToolchain = errors.New("no MLIR toolchain was found: name an install prefix or build folder with --mlir, or put mlir-opt on PATH")

// oldestRelease is the first whose passes and generic form are known. Newer releases than those tested are tried.
const oldestRelease = 19

// toolchainsFor returns the toolchains to try: the one that the commands name, or else all.
func toolchainsFor(ctx context.Context, request Request, o Options) ([]toolchain.Toolchain, error) {
	all := slices.Clone(o.Toolchains)
	opt, err := lookPath(o.Opt)
	if err != nil {
		return nil, fmt.Errorf("--opt: %w", err)
	}
	runner, err := lookPath(o.Runner)
	if err != nil {
		return nil, fmt.Errorf("--runner: %w", err)
	}
	if !request.Foreign {
		opt = cmp.Or(opt, request.Variant.Opt(), request.Baseline.Opt())
	}
	if o.Good != nil {
		all = slices.DeleteFunc(all, func(t toolchain.Toolchain) bool { return t.Opt == o.Good.Opt })
		if len(all) == 0 && opt == "" && len(o.Toolchains) > 0 {
			return nil, errors.New("--good names the only toolchain; name the one that goes wrong with --mlir")
		}
	}
	if opt == "" && request.Release != 0 {
		all = slices.DeleteFunc(all, func(t toolchain.Toolchain) bool { return t.Release != request.Release })
	}
	if opt != "" {
		named := toolchain.Of(ctx, o.Pool, opt)
		// What it lacks comes from another toolchain, of its release if there is one.
		if donor := slices.IndexFunc(all, func(t toolchain.Toolchain) bool { return t.Release == named.Release }); len(all) > 0 {
			named = named.Completed(all[max(donor, 0)])
		}
		all = []toolchain.Toolchain{named}
	}
	for i := range all {
		all[i].Runner = cmp.Or(runner, all[i].Runner)
	}
	return all, ctx.Err()
}

// Toolchain returns the first toolchain that a request with only flags is tried on.
func (o Options) Toolchain(ctx context.Context) (toolchain.Toolchain, error) {
	all, err := toolchainsFor(ctx, Request{}, o)
	if err != nil || len(all) == 0 {
		return toolchain.Toolchain{}, cmp.Or(err, errNoToolchain)
	}
	return all[0], nil
}

func lookPath(tool string) (string, error) {
	if tool == "" {
		return "", nil
	}
	path, err := exec.LookPath(tool)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// blameSyntax says so if a program that the toolchain cannot read was written for another release.
func blameSyntax(ctx context.Context, s state) (state, error) {
	if s.toolchain.Opt == "" {
		return s, nil
	}
	installed, _ := toolchain.Find(ctx, s.options.Pool, nil)
	for _, t := range slices.Concat(s.options.Toolchains, installed) {
		if t.Release == s.toolchain.Release {
			continue
		}
		generic, err := pipeline.Stage{Tool: t.Opt}.Generic(ctx, s.options.Pool, s.request.Program, s.options.Timeout)
		if err != nil {
			return s, err
		}
		if generic != "" {
			return s.noting(fmt.Sprintf("The program is in the syntax of another release: %s reads it (--mlir %s).", t, filepath.Dir(filepath.Dir(t.Opt)))), nil
		}
	}
	if strings.Contains(s.request.Program, "tosa.") {
		return s.noting("The program may be in the syntax of another release: much of TOSA changed between MLIR 20 and 21."), nil
	}
	return s, nil
}

// onNamedReleases returns the state with only the toolchains that a report of a regression names.
func onNamedReleases(s state) (state, error) {
	if s.request.BaselineRelease == 0 || s.request.VariantRelease == 0 || s.options.Good != nil {
		s.request.BaselineRelease = 0
		return s, nil
	}
	var named []toolchain.Toolchain
	for _, release := range []int{s.request.VariantRelease, s.request.BaselineRelease} {
		i := slices.IndexFunc(s.options.Toolchains, func(t toolchain.Toolchain) bool { return t.Release == release })
		if i < 0 {
			return s, fmt.Errorf("the report compares MLIR %d with %d, and %d was not found; name it with --mlir, or another baseline with --good",
				s.request.VariantRelease, s.request.BaselineRelease, release)
		}
		named = append(named, s.options.Toolchains[i])
	}
	s.options.Toolchains, s.options.Good = named[:1], &named[1]
	return s, nil
}
