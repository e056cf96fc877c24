// Package stored reads a finding from its directory, as a fuzzer, a scan or a triage has left it, and tries it on any build.
// It is no library API, and may change.
package stored

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/samebug"
	"mlir-reduce-diff/reduce/task"
)

// Finding is a bug as it was found.
type Finding struct {
	// Case has the release that it was found on, and what was seen there.
	campaign.Case
	// Request shows it. Its commands are on no toolchain yet.
	Request task.Request
	// Result is nil unless the directory is a triage's.
	Result *finding.Result
	// Files are those of the directory that were read.
	Files []string
}

// Read reads a directory with a case.json, or one that triage has written for a finding. Trust is for a report in that.
func Read(dir string, trust bool) (Finding, error) {
	switch {
	case outfile.Exists(filepath.Join(dir, campaign.CaseFile)):
		return ReadCase(dir)
	case outfile.Exists(filepath.Join(dir, campaign.ResultFile)):
		return readTriaged(dir, trust)
	}
	return Finding{}, fmt.Errorf("%s is a directory with neither a %s nor a %s; for many findings use triage",
		dir, campaign.CaseFile, campaign.ResultFile)
}

// ErrNotInstalled ends the error for a finding that no toolchain is there for.
var ErrNotInstalled = errors.New("is not installed; name its prefix, or another build to try, with --mlir")

// ToolchainAmong returns the first of the finding's own release. If there is none, and any will do, it returns the first.
func (f Finding) ToolchainAmong(toolchains []toolchain.Toolchain, anyWillDo bool) (toolchain.Toolchain, error) {
	i := slices.IndexFunc(toolchains, func(t toolchain.Toolchain) bool { return t.Release == f.Release })
	switch {
	case i >= 0:
		return toolchains[i], nil
	case anyWillDo && len(toolchains) > 0:
		return toolchains[0], nil
	case f.Release <= 0:
		return toolchain.Toolchain{}, errIncomplete
	}
	return toolchain.Toolchain{}, fmt.Errorf("MLIR %d %w", f.Release, ErrNotInstalled)
}

// RequestFor returns the request for the tool that the options name, or else for the toolchain that [Finding.ToolchainAmong] picks.
func (f Finding) RequestFor(options task.Options, anyWillDo bool) (task.Request, error) {
	request := f.Request
	request.Foreign, request.WrittenFor = true, f.Release
	if options.Opt != "" || f.Result != nil && f.Result.Product != "" {
		return request, nil
	}
	t, err := f.ToolchainAmong(options.Toolchains, anyWillDo)
	request.Release = t.Release
	return request, err
}

// WithOwnBuild returns options for an installed toolchain of the finding's release, other than one that has been tried.
func (f Finding) WithOwnBuild(ctx context.Context, options task.Options, tried string) (task.Options, bool) {
	others := slices.DeleteFunc(compilers.WithInstalled(ctx, options.Pool, options.Toolchains), func(t toolchain.Toolchain) bool {
		return sameFile(t.Opt, tried) || t.Product != ""
	})
	own, err := f.ToolchainAmong(others, false)
	options.Opt, options.Runner, options.Toolchains = "", "", []toolchain.Toolchain{own}
	return options, err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Gone reports whether a verdict says that a program has no bug on some build.
func Gone(now verdict.Kind) bool {
	return now == verdict.NotReproduced || now == verdict.AllowedDifference
}

// Retested returns the result on some build for a bug that an earlier result has, which may be nil.
// One miss does not show that a flaky bug is gone.
func Retested(was *finding.Result, now finding.Result) finding.Result {
	if was != nil && was.Verdict.IsBug() && was.Reliability() != "" && Gone(now.Verdict) {
		now.Verdict, now.Reason = verdict.Inconclusive, "the bug does not show here, but that may be chance\n"+was.Reliability()
	}
	return now
}

// Shows reports whether a bug that some build shows on the finding's request is the finding's own, as far as can be told.
// That takes an explanation of both, so a directory that has none is run on its own release, if that is installed.
func (f Finding) Shows(ctx context.Context, options task.Options, now finding.Result) (bool, error) {
	if f.Result != nil {
		return samebug.OnTwoBuilds(f.Result, &now), nil
	}
	if f.Kind.Order() >= 0 && f.Kind != now.Verdict {
		return false, nil
	}
	own, installed := f.WithOwnBuild(ctx, options, now.Opt)
	if !installed {
		return true, nil
	}
	request, _ := f.RequestFor(own, false)
	was, err := finding.Run(ctx, request, own, task.Explaining)
	return err != nil || !was.Verdict.IsBug() || samebug.OnTwoBuilds(&was, &now), ctx.Err()
}
