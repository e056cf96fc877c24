package setup

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
)

// references yields a command that has none to compare with, against each that its compiler knows of.
// It has been held against the program as written, but a command is a reference that anyone can run.
func (l *level) references(ctx context.Context, alone Attempt) setups {
	if !l.Commands.Baseline.Empty() || !needsReference(alone) {
		return none
	}
	variant := l.Commands.Variant
	return func(yield func(Setup, error) bool) {
		for reference, err := range l.Compiler.References(ctx, alone.Job(l.Options), variant) {
			s := alone.comparing(reference, variant)
			s.Guessed = true
			if (err != nil || !s.Commands.Same()) && !yield(s, err) {
				return
			}
		}
	}
}

func needsReference(alone Attempt) bool {
	d := alone.Diagnosis
	switch {
	case d != nil && d.Variant.RuntimeFailed:
		return true
	case d == nil || !d.Variant.Ran || !d.Variant.OK() || d.Varies:
		return false
	case alone.Disputed: // only two commands can be compared op by op
		return true
	case alone.Verdict != verdict.WrongCode && alone.Verdict != verdict.NotReproduced:
		return false
	}
	return !d.Variant.Conforms || hasBackEnds(alone.Compiler)
}

// hasBackEnds reports whether a compiler's references are implementations of their own, which are worth a word if they are wrong.
func hasBackEnds(c compiler.Compiler) bool {
	_, ok := c.(compiler.Phased)
	return ok
}

// isBetterReference reports whether a comparison shows that the user's command is wrong, or decides a difference.
// Only that command can be at fault.
func isBetterReference(alone, compared Attempt) bool {
	if compared.Verdict == verdict.AllowedDifference {
		return alone.Verdict == verdict.Inconclusive
	}
	if compared.Verdict == verdict.Crash {
		return alone.Diagnosis.Variant.RuntimeFailed && !compared.Diagnosis.InBaseline
	}
	isRight := alone.Diagnosis.Variant.Conforms && !alone.Disputed
	return compared.Verdict == verdict.WrongCode && !compared.Diagnosis.Baseline.Deviates && !isRight
}

// reviewReferences keeps an output that nothing was compared with from passing for a right one.
func (l *level) reviewReferences(_ context.Context, alone Attempt) (Attempt, error) {
	d := alone.Diagnosis
	hasExpected := l.Expected != nil || l.Request.Expected != nil
	onlyVariantRan := d != nil && d.Variant.Ran && !d.Baseline.Ran
	if l.replaced || hasExpected || alone.Verdict != verdict.NotReproduced || !onlyVariantRan {
		return alone, nil
	}
	agrees := slices.ContainsFunc(l.retried, func(a Attempt) bool { return a.Verdict == verdict.NotReproduced })
	switch {
	case d.Variant.Conforms:
	case agrees:
		alone.Reason = verdict.Because("the command prints what a reference does, within the tolerance")
	case d.Variant.Stdout != "":
		alone.Verdict = verdict.Inconclusive
		alone.Reason = alone.Reason.Advising("Give a --baseline, a --good release, or the right output with --expect.")
	}
	if phased, ok := l.Compiler.(compiler.Phased); ok && len(l.retried) > 0 && !agrees {
		alone = alone.Remarking(otherBackEnd(phased, l.retried[0]))
	}
	return alone, nil
}

func otherBackEnd(phased compiler.Phased, compared Attempt) verdict.Note {
	if compared.Verdict == verdict.WrongCode || compared.Verdict == verdict.AllowedDifference {
		return OtherBackEndDiffers{phased.OwnFlags(compared.Commands.Baseline, compared.Commands.Variant)}
	}
	return OtherBackEndFails{compared.Reason}
}

// trappingBaselineAlone yields the baseline by itself if it crashes a defined program, which it has no right to whatever the variant does.
func (l *level) trappingBaselineAlone(_ context.Context, a Attempt) setups {
	d := a.Diagnosis
	if a.Verdict != verdict.Inconclusive || d == nil || !slices.Contains(d.Passed, symptom.Rules) {
		return none
	}
	if crash := d.Baseline.Crash; crash == nil || crash.Hang || !d.Baseline.Ran {
		return none
	}
	return only(a.comparing(pipeline.Command{}, a.Commands.Baseline).Noting(BaselineShownAlone))
}

// swappedToolchains yields the setup with the baseline's toolchain under test, if that is the one that goes wrong.
func (l *level) swappedToolchains(_ context.Context, a Attempt) setups {
	if a.Verdict != verdict.WrongCode || a.BaselineToolchain.Opt == "" {
		return none
	}
	if d := a.Diagnosis; !d.Variant.Conforms || d.Baseline.Conforms {
		return none
	}
	good, bad := a.Toolchain, a.BaselineToolchain
	s := a.comparing(a.Commands.Variant, a.Commands.Baseline).on(bad)
	s.Good = &good
	if i := slices.IndexFunc(s.Notes, isNote[ReleasesDiffer]); i >= 0 {
		s.Notes = slices.Replace(slices.Clone(s.Notes), i, i+1, verdict.Note(ReleasesDiffer{bad, good}))
	} else {
		s = s.Noting(Swapped{bad})
	}
	return only(s.at(judgeStage))
}

func isNote[T verdict.Note](note verdict.Note) bool {
	_, is := note.(T)
	return is
}
