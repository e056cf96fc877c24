package setup

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
)

// This file finds bugs that both sides share, by what another release prints or what the user expects.

// releaseOutput is what the program prints on one toolchain, where the sides do not differ.
type releaseOutput struct {
	Attempt
	command pipeline.Command
	text    string
}

// releaseOutputs returns those of the toolchains that were tried, if there is anything to hold them against.
func (l *level) releaseOutputs(ctx context.Context) ([]releaseOutput, error) {
	if l.outputs != nil {
		return *l.outputs, nil
	}
	severalReleases := len(l.tried) > 1 && l.Good == nil
	if l.ended || l.Request.Expected == nil && !severalReleases {
		return nil, nil
	}
	var outputs []releaseOutput
	for _, a := range l.tried {
		if a.Unusable != nil || a.CompileOnly || a.Verdict != verdict.NotReproduced {
			continue
		}
		command, ending, err := l.runOf(ctx, a)
		if err != nil {
			return nil, err
		}
		if ending.Ran && ending.OK() {
			outputs = append(outputs, releaseOutput{a, command, ending.Stdout})
		}
	}
	l.outputs = &outputs
	return outputs, nil
}

// runOf returns the variant's run. If the flag changes nothing, nothing has run yet, and a plain lowering is.
func (l *level) runOf(ctx context.Context, a Attempt) (pipeline.Command, pipeline.Outcome, error) {
	if d := a.Diagnosis; d != nil {
		return d.Commands.Variant, d.Variant.Outcome, nil
	}
	command, err := a.Compiler.Plain(ctx, a.Job(l.Options))
	if err != nil {
		return command, pipeline.Outcome{}, err
	}
	ending, err := command.Run(ctx, l.Options.Pool, a.Program.Text, pipeline.Conditions{Label: "set-up", Timeout: l.Options.Timeout})
	return command, ending, err
}

// againstOtherRelease yields one command on two toolchains that print different things.
func (l *level) againstOtherRelease(ctx context.Context, _ Attempt) setups {
	outputs, err := l.releaseOutputs(ctx)
	if err != nil {
		return failing(err)
	}
	good, bad := l.goodAndBad(outputs)
	if good == nil || bad == nil || good.Program.Ported != bad.Program.Ported {
		return none
	}
	return only(bad.comparing(bad.command.On(good.Toolchain, true), bad.command).Noting(ReleasesDiffer{bad.Toolchain, good.Toolchain}))
}

func (l *level) goodAndBad(outputs []releaseOutput) (good, bad *releaseOutput) {
	first := func(wanted func(releaseOutput) bool) *releaseOutput {
		if i := slices.IndexFunc(outputs, wanted); i >= 0 {
			return &outputs[i]
		}
		return nil
	}
	if l.Request.Expected != nil {
		good = first(func(o releaseOutput) bool { return !l.isUnexpected(o.text) })
		bad = first(func(o releaseOutput) bool { return l.isUnexpected(o.text) })
		return good, bad
	}
	if len(outputs) == 0 {
		return nil, nil
	}
	// Unless the program as written says otherwise, it is the newer release that has changed.
	slices.SortStableFunc(outputs, func(a, b releaseOutput) int { return b.Toolchain.Release - a.Toolchain.Release })
	newest := &outputs[0]
	return first(func(o releaseOutput) bool {
		// A toolchain may have its own syntax, or its own harness, which need not be for the same function or inputs.
		return newest.Program.Text == o.Program.Text && l.Tolerance.Differ(newest.text, o.text)
	}), newest
}

func (l *level) isUnexpected(output string) bool {
	return l.Tolerance.DifferInWords(output, *l.Request.Expected)
}

// unexpectedAsWritten yields a command that does not print what is expected, by itself.
// A text cannot follow edits, so any other reference is better.
func (l *level) unexpectedAsWritten(ctx context.Context, _ Attempt) setups {
	outputs, err := l.releaseOutputs(ctx)
	if err != nil {
		return failing(err)
	}
	if l.Request.Expected == nil || l.replaced || len(outputs) == 0 {
		return none
	}
	if _, bad := l.goodAndBad(outputs); bad != nil {
		return only(bad.comparing(pipeline.Command{}, bad.command).at(referencesStage))
	}
	right := outputs[0].Attempt
	right.Reason = verdict.Because("the program prints what is expected")
	return only(right.asSetup())
}

// againstExpectedText yields the command against the user's text, once nothing else has told whether it is right.
func (l *level) againstExpectedText(_ context.Context, chosen Attempt) setups {
	d := chosen.Diagnosis
	if l.Request.Expected == nil || !l.replaced || d == nil || chosen.Verdict != verdict.NotReproduced {
		return none
	}
	if d.Variant.Conforms || !l.isUnexpected(d.Variant.Stdout) || l.expectsOtherThanMeaning(chosen) {
		return none
	}
	s := chosen.comparing(pipeline.Command{}, d.Commands.Variant)
	s.Expected = l.Request.Expected
	return only(s)
}

func (l *level) expectsOtherThanMeaning(a Attempt) bool {
	if l.Request.Expected == nil || a.Diagnosis == nil || a.Program.Cut != nil {
		return false
	}
	return a.Diagnosis.Meaning != nil && l.isUnexpected(*a.Diagnosis.Meaning)
}

func (l *level) reviewExpected(chosen Attempt) Attempt {
	if l.expectsOtherThanMeaning(chosen) && l.isUnexpected(chosen.Diagnosis.Variant.Stdout) {
		return chosen.Remarking(ExpectedIsNotMeaning)
	}
	return chosen
}
