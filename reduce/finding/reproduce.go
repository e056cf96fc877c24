package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// reproduce gives the request its verdict, by the first of its readings that shows something.
func reproduce(ctx context.Context, blank state) (state, error) {
	s, err := reproduceReading(ctx, blank)
	for _, reading := range blank.request.Otherwise {
		if err == nil && (s.result.Verdict.Reproduced() || s.result.Stopped != "") {
			break
		}
		reading.Expected = cmp.Or(blank.request.Expected, reading.Expected)
		other := newState(reading, blank.options)
		other.started = blank.started
		other, otherErr := reproduceReading(ctx, other)
		if otherErr == nil && (other.result.Verdict.Reproduced() || other.result.Stopped != "") {
			return other, nil
		}
		if err := ctx.Err(); err != nil && !ranOutOfTime(ctx, err) {
			return blank, err
		}
	}
	return s, err
}

func reproduceReading(ctx context.Context, blank state) (s state, err error) {
	request := blank.request
	malformed := checkInput(request.Name, request.Program)
	if malformed != nil && partsOf(request) != nil {
		malformed = nil // parts may define the same names, or be meant to fail
	}
	_, isSyntax := errors.AsType[*mlirtext.Error](malformed)
	if malformed != nil && (!isSyntax || len(request.Program) > longestMalformed || len(request.Script) > 0) {
		return blank, malformed
	}
	if err := cmp.Or(request.validate(blank.options), checkPassNames(blank.options)); err != nil {
		return blank, cmp.Or(malformed, err)
	}
	blank.announce(Reproducing, "")
	if len(request.Script) > 0 {
		s, err = tryScript(ctx, blank)
	} else if blank, err = onNamedReleases(blank); err == nil {
		s, err = tryToolchains(ctx, blank)
	}
	if malformed != nil && (err != nil || s.result.Verdict != interestingness.Crash) {
		return blank, malformed
	}
	if ranOutOfTime(ctx, err) {
		s, err = blank, nil
		s.result.Verdict, s.result.Stopped = interestingness.Inconclusive, StoppedByMaxTime
		s.result.Reason = fmt.Sprintf("there is no verdict after %s\n  Raise --max-time, or set a shorter --timeout if a tool or the program may never end.", s.options.MaxTime)
	}
	if err != nil {
		return blank, err
	}
	if mlirtext.IsBytecode(s.request.Program) {
		if s.result.Program = s.generic; s.generic == "" && s.result.Verdict.Reproduced() {
			return blank, fmt.Errorf("%s is bytecode that the toolchain cannot print as text", request.Name)
		}
	}
	before := sizeOf(s.request.Program, s.generic)
	if cut := s.result.Cut; cut != nil {
		before = cut.Input
	}
	blank.request.Entry, blank.request.Inputs, blank.result.Harness = "", nil, s.result.Harness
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
	// disputed says that the outputs differ, but only where the rules leave them open.
	disputed bool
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
		if blank.request.Foreign || blank.request.Variant.Empty() && blank.request.Baseline.Empty() {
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
			if attempts[i], err = tryParts(ctx, blank.on(t), firstPlaceOnly); t.Opt == "" && errors.Is(err, exec.ErrNotFound) {
				return blank, errNoToolchain
			} else if err != nil {
				return blank, err
			}
		}
	}
	if i := slices.IndexFunc(attempts, attempt.hangs); i >= 0 {
		if attempts[i], err = preferCrash(ctx, attempts[i], toolchains[i+1:]); err != nil {
			return blank, err
		}
	}
	attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return a.partial })
	if !slices.ContainsFunc(attempts, attempt.decisive) {
		if a, err := secondOpinion(ctx, attempts); err != nil || a.toolchain.Opt != "" {
			return a.state, err
		}
	}
	s, err := choose(ctx, slices.Clone(attempts))
	if err != nil {
		return s, err
	}
	return withoutAssertions(ctx, s, attempts)
}

func (s state) on(t toolchain.Toolchain) state {
	s.toolchain, s.result.Release, s.result.Product, s.result.Opt = t, t.Release, t.Product, t.Opt
	return s
}

func (a attempt) hangs() bool {
	_, crash := a.result.Crash()
	return a.result.Verdict == interestingness.Crash && crash.Hang
}

// preferCrash looks, briefly, for a toolchain that crashes where one hangs, since a crash is reduced many times as fast.
func preferCrash(ctx context.Context, hang attempt, others []toolchain.Toolchain) (attempt, error) {
	d := hang.subject.(commands).diagnosis
	crashes, err := iter.MapErr(others, func(t *toolchain.Toolchain) (bool, error) {
		conditions := pipeline.Conditions{Label: "set-up", Timeout: d.Timeout}
		outcome, err := d.Commands.Variant.Lowering().On(*t, true).Run(ctx, hang.options.Pool, hang.request.Program, conditions)
		return outcome.Signal != 0, err
	})
	i := slices.Index(crashes, true)
	if err != nil || i < 0 {
		return hang, err
	}
	crash, err := tryVetted(ctx, hang.blank().on(others[i]), false)
	if err != nil || crash.result.Verdict != interestingness.Crash {
		return hang, err
	}
	crash.state = crash.noting(fmt.Sprintf("On %s it hangs instead.", hang.toolchain))
	return crash, nil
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
		chosen.lacking = slices.Concat(chosen.lacking, other.lacking)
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
