package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// reproduce gives the request its verdict.
func reproduce(ctx context.Context, blank state) (s state, err error) {
	request := blank.request
	if err := cmp.Or(checkInput(request.Name, request.Program), request.validate(), checkPassNames(blank.options)); err != nil {
		return blank, err
	}
	blank.announce(Reproducing, "")
	if len(request.Script) > 0 {
		s, err = tryScript(ctx, blank)
	} else {
		s, err = tryToolchains(ctx, blank)
	}
	if ranOutOfTime(ctx, err) {
		s, err = blank, nil
		s.result.Verdict, s.result.Stopped = interestingness.Inconclusive, StoppedByMaxTime
		s.result.Reason = fmt.Sprintf("there is no verdict after %s\n  Raise --max-time, or set a shorter --timeout if a tool or the program may never end.", s.options.MaxTime)
	}
	if err != nil {
		return blank, err
	}
	if mlirtext.IsBytecode(request.Program) {
		if s.result.Program = s.generic; s.generic == "" && s.result.Verdict.Reproduced() {
			return blank, fmt.Errorf("%s is bytecode that the toolchain cannot print as text", request.Name)
		}
	}
	before := sizeOf(request.Program, s.generic)
	s, err = lookBesideFault(ctx, blank, s)
	s.result.Before = before
	return s, err
}

// attempt is the request tried on one toolchain.
type attempt struct {
	state
	// unusable is why the toolchain could not even try: it lacks a pass or a library, or is too old.
	unusable error
	// hopeless says that the program itself is why nothing can be told, so that no other toolchain will do better.
	hopeless bool
	partial  bool // there are places left to try the flag at
}

func (a attempt) decisive() bool { return a.result.Verdict.Reproduced() || a.hopeless }

// tryToolchains returns the finding on the first toolchain that reproduces it, or else on the one that got furthest.
func tryToolchains(ctx context.Context, blank state) (state, error) {
	toolchains, err := toolchainsFor(ctx, blank.request, blank.options)
	if err != nil {
		return blank, err
	}
	if len(toolchains) == 0 {
		if blank.request.Foreign || len(blank.request.Flags) > 0 && blank.request.Baseline.Empty() {
			return blank, errNoToolchain
		}
		toolchains = []toolchain.Toolchain{{}} // the commands may find their tools by themselves
	}
	attempts := slices.Repeat([]attempt{{partial: true}}, len(toolchains))
	// A flag mostly matters at the first place where it changes anything, so
	// every toolchain gets that far before any is searched to the end.
	for _, firstPlaceOnly := range []bool{len(toolchains) > 1, false} {
		for i, t := range toolchains {
			if !attempts[i].partial || slices.ContainsFunc(attempts, attempt.decisive) {
				continue
			}
			s := blank
			s.toolchain, s.result.Release, s.result.Opt = t, t.Release, t.Opt
			if attempts[i], err = tryCommands(ctx, s, firstPlaceOnly); t.Opt == "" && errors.Is(err, exec.ErrNotFound) {
				return blank, errNoToolchain
			} else if err != nil {
				return blank, err
			}
		}
	}
	return choose(ctx, slices.DeleteFunc(attempts, func(a attempt) bool { return a.partial }))
}

// choose returns the attempt that says most, with a note on each of the others.
func choose(ctx context.Context, attempts []attempt) (state, error) {
	best := max(0, slices.IndexFunc(attempts, func(a attempt) bool { return a.unusable != nil }))
	for _, better := range []func(attempt) bool{
		func(a attempt) bool { return a.generic != "" },
		func(a attempt) bool { return a.generic != "" && a.unusable == nil },
		attempt.decisive,
	} {
		if i := slices.IndexFunc(attempts, better); i >= 0 {
			best = i
		}
	}
	chosen := attempts[best].state
	if err := attempts[best].unusable; err != nil {
		return chosen, err
	}
	for _, other := range slices.Delete(attempts, best, best+1) {
		what, reason := "Not on", other.result.Reason
		if other.unusable != nil {
			what, reason = "Not checked on", other.unusable.Error()
		} else if other.result.Verdict == interestingness.Inconclusive {
			what = "Not checked on"
		}
		chosen = chosen.noting(fmt.Sprintf("%s %s: %s.", what, other.toolchain, gist(reason)))
	}
	if chosen.result.Verdict == interestingness.NotReproduced && chosen.generic == "" {
		return blameSyntax(ctx, chosen)
	}
	return chosen, nil
}

// gist returns the first line of a reason, with the start of the diagnostic that it announces.
func gist(reason string) string {
	first, rest, _ := strings.Cut(reason, "\n")
	if !strings.HasSuffix(first, ":") {
		return first
	}
	diagnostic, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	return fmt.Sprintf("%s %.160s", first, strings.TrimSuffix(diagnostic, "."))
}
