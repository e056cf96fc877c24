package finding

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// This file finds bugs that both sides share, by what another release prints or what the user expects.

// printout is what the program prints on one toolchain, where the sides do not differ.
type printout struct {
	attempt
	command pipeline.Line
	output  string
}

func printoutsOf(ctx context.Context, attempts []attempt) (printouts []printout, err error) {
	for _, a := range attempts {
		if a.unusable != nil || a.unsafe || a.result.Verdict != interestingness.NotReproduced {
			continue
		}
		if c, ok := a.subject.(commands); ok {
			if run := c.evidence.Variant; run.Ran && run.OK() {
				printouts = append(printouts, printout{a, c.diagnosis.Commands.Variant, run.Stdout})
			}
			continue
		}
		// The flag changes nothing, so nothing has run.
		command, err := plainLowering(ctx, a.state)
		if err != nil {
			return nil, err
		}
		if run, err := command.Run(ctx, a.options.Pool, a.request.Program, pipeline.Conditions{Label: "set-up", Timeout: a.options.Timeout}); err != nil {
			return nil, err
		} else if run.Ran && run.OK() {
			printouts = append(printouts, printout{a, command, run.Stdout})
		}
	}
	return printouts, nil
}

// secondOpinion returns the attempt that shows a bug although none of these does by itself, or one that does not reproduce.
func secondOpinion(ctx context.Context, attempts []attempt) (attempt, error) {
	request := attempts[0].request
	if request.Expected == nil && (len(attempts) < 2 || attempts[0].options.Good != nil) {
		return attempt{}, nil
	}
	printouts, err := printoutsOf(ctx, attempts)
	if err != nil || len(printouts) == 0 {
		return attempt{}, err
	}
	if request.Expected != nil {
		return againstExpected(ctx, printouts, *request.Expected)
	}
	// Unless the program as written says otherwise, it is the newer release that has changed.
	slices.SortStableFunc(printouts, func(a, b printout) int { return b.toolchain.Release - a.toolchain.Release })
	for _, other := range printouts[1:] {
		// Each toolchain has its own harness, which need not be for the same function or inputs.
		if newest := printouts[0]; (newest.result.Harness == nil || newest.request.Program == other.request.Program) && newest.options.Tolerance.Differ(newest.output, other.output) {
			return compareToolchains(ctx, other, newest)
		}
	}
	return attempt{}, nil
}

// compareToolchains tries one command on two toolchains.
func compareToolchains(ctx context.Context, good, bad printout) (attempt, error) {
	pair := pipeline.Pair{Baseline: bad.command.On(good.toolchain, true), Variant: bad.command}
	a, err := diagnose(ctx, bad.blank(), pair, false)
	if a.result.Verdict != interestingness.WrongCode {
		return attempt{}, err
	}
	if a.toolchain.Opt != bad.toolchain.Opt {
		good, a.result.Notes = bad, nil
	}
	a.state = a.noting(fmt.Sprintf("On %s the sides agree, but %s prints something else, so that is the baseline.", a.toolchain, good.toolchain))
	return a, err
}

// swapToolchains returns the attempt with the baseline's toolchain as the one under test, since that is the one that goes wrong.
func swapToolchains(ctx context.Context, a attempt, pair pipeline.Pair) (attempt, error) {
	right := a.toolchain
	wrong := toolchain.Of(ctx, a.options.Pool, pair.Baseline.Opt())
	s := a.blank().on(wrong)
	s.options.Good = &right
	swapped, err := diagnose(ctx, s, pipeline.Pair{Baseline: pair.Variant, Variant: pair.Baseline}, false)
	swapped.state = swapped.noting(fmt.Sprintf("It is %s that prints what the program as written does not, so that is the variant.", wrong))
	return swapped, err
}

// blank returns an attempt's state without what it has found.
func (a attempt) blank() state {
	s, r := a.state, a.result
	s.subject, s.result = nil, Result{Version: r.Version, Verdict: r.Verdict, Input: r.Input, Program: r.Program, Release: r.Release, Product: r.Product, Opt: r.Opt, Harness: r.Harness}
	return s
}

// againstExpected judges by a text, which cannot follow edits. So the baseline is whatever prints that text.
func againstExpected(ctx context.Context, printouts []printout, expected string) (attempt, error) {
	words := func(text string) string {
		var spaced strings.Builder
		for word := range strings.FieldsSeq(interestingness.MaskAddresses(text)) {
			spaced.WriteString(word)
			spaced.WriteByte(' ')
		}
		return spaced.String()
	}
	differs := func(output string) bool { return printouts[0].options.Tolerance.Differ(words(output), words(expected)) }
	wrong := slices.IndexFunc(printouts, func(p printout) bool { return differs(p.output) })
	if wrong < 0 {
		a := printouts[0].attempt
		a.result.Reason = "the program prints what is expected"
		return a, nil
	}
	bad := printouts[wrong]
	if right := slices.IndexFunc(printouts, func(p printout) bool { return !differs(p.output) }); right >= 0 {
		if a, err := compareToolchains(ctx, printouts[right], bad); err != nil || a.result.Verdict.Reproduced() {
			return a, err
		}
	}
	a, err := tryAlone(ctx, bad.blank(), bad.command)
	c, ok := a.subject.(commands)
	switch {
	case err != nil || !ok:
	case c.evidence.Meaning != nil && differs(*c.evidence.Meaning) && a.result.Cut == nil:
		a.state = a.noting("The expected output is not what the program prints when it is run as written.")
	case a.result.Verdict == interestingness.NotReproduced && !c.evidence.Variant.Conforms:
		a.subject, a.result.Verdict, a.result.Reason = nil, interestingness.WrongCode, "the program does not print what is expected"
		a.result = comparedWith(a.result, ExpectedOutput, expected, c.evidence.Variant.Stdout)
		a.result.Evidence = &Evidence{c.evidence.Runs, c.evidence.Runs, a.result.Evidence.Passed, c.evidence.Unchecked}
		a.state = a.noting("It cannot be reduced: no toolchain prints the expected output, and the program cannot be run as written, so nothing tells what a smaller one should print.")
	}
	return a, err
}

// comparedWith returns a result whose baseline, which runs nothing, holds the right output from some source.
func comparedWith(r Result, source Reference, right, printed string) Result {
	baseline, variant := *r.Baseline, *r.Variant
	baseline.Output, variant.Output = kept(right, printed), kept(printed, right)
	r.Baseline, r.Variant, r.Reference = &baseline, &variant, source
	return r
}
