package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
)

var errNoToolchain = errors.New("no MLIR toolchain was found: " +
	"name an install prefix or build directory with --mlir, or put mlir-opt on PATH")

// hasNoTools reports whether a request's commands are left to find their tools by themselves.
func (s Search) hasNoTools(request task.Request) bool {
	named := cmp.Or(s.Options.Opt, s.Options.Runner, request.Variant.Opt(), request.Baseline.Opt())
	return len(s.Options.Toolchains) == 0 && named == "" && len(request.Script) == 0
}

// FirstToolchain returns the first that a request with only flags is tried on.
func FirstToolchain(ctx context.Context, options task.Options) (toolchain.Toolchain, error) {
	all, err := Setup{Good: options.Good, choices: choices{toolchains: options.Toolchains}}.Toolchains(ctx, options)
	if err != nil || len(all) == 0 {
		return toolchain.Toolchain{}, cmp.Or(err, errNoToolchain)
	}
	return all[0], nil
}

// Toolchains returns those to try: the one that the options or the commands name, or else all.
func (s Setup) Toolchains(ctx context.Context, options task.Options) ([]toolchain.Toolchain, error) {
	opt, err := lookPath(options.Opt)
	if err != nil {
		return nil, fmt.Errorf("--opt: %w", err)
	}
	runner, err := lookPath(options.Runner)
	if err != nil {
		return nil, fmt.Errorf("--runner: %w", err)
	}
	if !s.foreign {
		opt = cmp.Or(opt, s.Commands.Variant.Opt(), s.Commands.Baseline.Opt())
	}
	all := slices.DeleteFunc(slices.Clone(s.toolchains), func(t toolchain.Toolchain) bool { return s.Good != nil && t.Opt == s.Good.Opt })
	switch {
	case opt != "":
		all = []toolchain.Toolchain{completed(compilers.ToolchainOf(ctx, options.Pool, opt), all)}
	case len(all) == 0 && len(s.toolchains) > 0:
		return nil, errors.New("--good names the only toolchain; name the one that goes wrong with --mlir")
	case s.Request.Release != 0:
		all = slices.DeleteFunc(all, func(t toolchain.Toolchain) bool { return t.Release != s.Request.Release })
	}
	for i := range all {
		all[i].Runner = cmp.Or(runner, all[i].Runner)
	}
	return all, ctx.Err()
}

// completed returns a toolchain with what it lacks taken from another, of its release if there is one.
func completed(t toolchain.Toolchain, others []toolchain.Toolchain) toolchain.Toolchain {
	if len(others) == 0 {
		return t
	}
	return t.Completed(others[max(0, indexOfRelease(others, t.Release))])
}

func indexOfRelease(toolchains []toolchain.Toolchain, release int) int {
	return slices.IndexFunc(toolchains, func(t toolchain.Toolchain) bool { return t.Release == release })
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

// onNamedReleases returns the setup with only the toolchains that a report of a regression names.
func (s Setup) onNamedReleases() (Setup, error) {
	bad, good := s.Request.VariantRelease, s.Request.BaselineRelease
	if bad == 0 || good == 0 || s.Good != nil {
		return s, nil
	}
	var named []toolchain.Toolchain
	for _, release := range []int{bad, good} {
		i := indexOfRelease(s.toolchains, release)
		if i < 0 {
			return s, fmt.Errorf("the report compares MLIR %d with %d, and %d was not found; name it with --mlir, "+
				"or another baseline with --good",
				bad, good, release)
		}
		named = append(named, s.toolchains[i])
	}
	s.toolchains = named[:1]
	s.Good = &named[1]
	s.baselineIsOnGood = true
	return s, nil
}

func (s Setup) on(t toolchain.Toolchain) Setup {
	s.Toolchain = t
	return s
}

// onEachToolchain yields the setup on each toolchain.
func (l *level) onEachToolchain(ctx context.Context) setups {
	toolchains, err := l.Toolchains(ctx, l.Options)
	switch {
	case err != nil:
		return failing(err)
	case len(toolchains) == 0 && (l.foreign || !l.hasCommands()):
		return failing(errNoToolchain)
	case len(toolchains) == 0:
		return only(l.Setup) // the commands may find their tools by themselves
	}
	return l.breadthFirst(toolchains)
}

// breadthFirst gives each toolchain a brief try before any is searched to the end. That has the program
// as it stands, and a flag only at the first place where it changes anything, which is where most matter.
func (l *level) breadthFirst(toolchains []toolchain.Toolchain) setups {
	return func(yield func(Setup, error) bool) {
		for _, t := range toolchains {
			first := l.on(t)
			first.brief = len(toolchains) > 1
			if !yield(first, nil) {
				return
			}
		}
		for i, t := range toolchains {
			if !l.tried[i].Partial {
				continue
			}
			if !yield(l.on(t), nil) {
				return
			}
			// The attempts stay in the order of their toolchains.
			l.tried[i] = l.latest()
			l.offered, l.tried = l.offered[:len(toolchains)], l.tried[:len(toolchains)]
		}
	}
}

// crashInsteadOfHang looks, briefly, for a toolchain that crashes where one hangs, since a crash is reduced many times as fast.
func (l *level) crashInsteadOfHang(ctx context.Context, hang Attempt) setups {
	d := hang.Diagnosis
	if hang.Verdict != verdict.Crash || d == nil {
		return none
	}
	if crash := d.Of(d.Bad()).Crash; crash == nil || !crash.Hang {
		return none
	}
	toolchains, err := l.Toolchains(ctx, l.Options)
	if err != nil {
		return failing(err)
	}
	later := toolchains[slices.IndexFunc(toolchains, func(t toolchain.Toolchain) bool { return t.Opt == hang.Toolchain.Opt })+1:]
	crashes, err := iter.MapErr(later, func(t *toolchain.Toolchain) (bool, error) {
		conditions := pipeline.Conditions{Label: "set-up", Timeout: d.Timeout}
		ending, err := d.Commands.Variant.Lowering().On(*t, true).Run(ctx, l.Options.Pool, hang.Program.Text, conditions)
		return ending.Signal != 0, err
	})
	if err != nil {
		return failing(err)
	}
	i := slices.Index(crashes, true)
	if i < 0 {
		return none
	}
	s := l.on(later[i]).Noting(HangsElsewhere{hang.Toolchain})
	s.Program = hang.Program
	s.Program.Generic = ""
	return only(s.at(vettingStage))
}

// reviewToolchains adds a note on each toolchain that is not shown,
// and keeps a build that cannot show the bug from passing for a fixed one.
func (l *level) reviewToolchains(ctx context.Context, chosen Attempt) (Attempt, error) {
	if l.replaced {
		return l.reviewExpected(chosen), nil
	}
	if chosen.Unusable != nil {
		return chosen, chosen.Unusable
	}
	for i, other := range l.tried {
		isShown := other.Toolchain.Opt == chosen.Toolchain.Opt || l.ended && i == len(l.tried)-1
		if other.Partial || isShown {
			continue
		}
		checked := other.Unusable == nil && !other.Rejected && other.Verdict != verdict.Inconclusive
		chosen = chosen.Remarking(OnOtherToolchain{other.Toolchain, checked, other.Reason})
		chosen.Lacking = slices.Concat(chosen.Lacking, other.Lacking)
	}
	switch {
	case chosen.Verdict != verdict.NotReproduced:
		return chosen, nil
	case chosen.Rejected:
		return untried(chosen), nil
	case l.Request.QuotesAssertion:
		return l.unlessWithoutAssertions(ctx, chosen)
	}
	return chosen, nil
}

func (l *level) unlessWithoutAssertions(ctx context.Context, chosen Attempt) (Attempt, error) {
	for _, a := range l.tried {
		if a.Verdict != verdict.NotReproduced || a.Program.Generic == "" || a.Toolchain.Opt == "" {
			continue
		}
		if build, err := a.Toolchain.Build(ctx, l.Options.Pool); err != nil || build.Assertions {
			return chosen, err
		}
	}
	chosen.Verdict = verdict.Inconclusive
	chosen.Reason = verdict.Reason{
		Summary: "the bug may be a failed assertion, and this build has no assertions; here " + chosen.Reason.Gist(),
		Advice:  "Try a build with -DLLVM_ENABLE_ASSERTIONS=ON.",
	}
	return chosen, nil
}
