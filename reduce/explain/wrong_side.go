package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/internal/rewrite"
	"mlir-reduce-diff/reduce/setup"
)

// blame collects the grounds against one side. The first ground decides, and those against the other side are dropped.
type blame struct {
	side    Side // empty so far
	grounds []string
}

func (b *blame) add(side Side, format string, args ...any) {
	if side != "" && (b.side == "" || b.side == side) {
		b.side = side
		b.grounds = append(b.grounds, fmt.Sprintf(format, args...))
	}
}

func (b blame) wrongSide() Side { return cmp.Or(b.side, UnknownSide) }

const asWritten = "Run as written, with no pass at all, the program prints what the %s prints."

func (b *blame) byMeaning(e differential.Evidence) {
	switch {
	case e.Baseline.Conforms && e.Variant.Ran && !e.Variant.Conforms:
		b.add(VariantSide, asWritten, BaselineSide)
	case e.Variant.Conforms && e.Baseline.Ran && !e.Baseline.Conforms:
		b.add(BaselineSide, asWritten, VariantSide)
	}
}

// weighSides decides which side looks wrong, by the strongest evidence that there is.
func (s subject) weighSides(ctx context.Context, needed pipeline.Pair, change *rewrite.Change, others []otherRelease) (b blame, err error) {
	d := s.diagnosis
	if d.Blame != "" {
		b.add(Side(d.Bad()), "%s", d.Blame)
	}
	if d.Blame != "" || d.Kind != verdict.WrongCode {
		return b, nil
	}
	b.byMeaning(d.Evidence)
	if b.side == "" && change != nil && change.FromSource {
		if right, wrong := s.sideThatPrints(change.Was); change.InBaseline == (wrong == BaselineSide) {
			b.add(wrong, asWritten, right)
		}
	}
	baselineIsClean := d.Baseline.Ran && setup.DefinednessOf(d.Baseline.Sanitized) == setup.Clean
	if fault := setup.TraceFault(d.Variant.Sanitized.Fault, s.Name(s.Options)); fault != nil && baselineIsClean {
		b.add(VariantSide, "The baseline is free of undefined behaviour, but the variant is not: %s.", fault.Message)
	}
	if s.betweenToolchains() { // no third release speaks for one of those
		return b, nil
	}
	ran := slices.DeleteFunc(slices.Clone(others), func(o otherRelease) bool {
		return o.Outcome == LacksPass || !o.Baseline.OK() || !o.Variant.OK()
	})
	slices.SortFunc(ran, func(a, b otherRelease) int { return cmp.Compare(b.Release.Release, a.Release.Release) })
	s.byNewestRelease(&b, ran)
	// A lowering of our own is only another opinion if the baseline's is out of the ordinary.
	if b.side == "" && !lowering.IsOrdinary(needed.Baseline) {
		err = s.byPlainLowering(ctx, &b)
	}
	if b.side == "" {
		s.byOlderReleases(&b, ran)
	}
	return b, err
}

// byNewestRelease goes by the first of some, since bugs get fixed.
func (s subject) byNewestRelease(b *blame, ran []otherRelease) {
	if len(ran) == 0 || ran[0].Release.Release <= s.Toolchain.Release {
		return
	}
	newest := ran[0]
	if right, wrong := s.sideThatPrints(newest.Baseline.Stdout); newest.Outcome == SameOutput {
		b.add(wrong, "On MLIR %d both sides print what the %s prints here.", newest.Release.Release, right)
	} else if wrong == BaselineSide {
		b.add(wrong, "On MLIR %d the baseline prints what the variant prints here.", newest.Release.Release)
	}
}

// byPlainLowering can only speak against the baseline. It shares most passes with that, so agreeing with it proves little.
func (s subject) byPlainLowering(ctx context.Context, b *blame) error {
	command, err := s.Compiler.Plain(ctx, s.Job(s.Options))
	if err != nil || command.Empty() {
		return err
	}
	ending, err := s.run(ctx, command, s.Program.Text)
	if _, wrong := s.sideThatPrints(ending.Stdout); ending.OK() && ending.Ran && wrong == BaselineSide {
		b.add(wrong, "A plain lowering, with no optimisation, prints what the variant prints.")
	}
	return err
}

// byOlderReleases counts only if the baseline has never printed anything else, since an older release can be wrong on both sides.
func (s subject) byOlderReleases(b *blame, ran []otherRelease) {
	if slices.ContainsFunc(ran, func(o otherRelease) bool { return s.Tolerance.Differ(o.Baseline.Stdout, s.diagnosis.Baseline.Stdout) }) {
		return
	}
	if i := slices.IndexFunc(ran, func(o otherRelease) bool { return o.Outcome == SameOutput }); i >= 0 {
		b.add(VariantSide, "The baseline prints the same on every release that runs it, and on MLIR %d so does the variant.",
			ran[i].Release.Release)
	}
}

// sideThatPrints returns the side that prints an output, and the other. Both are empty if neither does.
func (s subject) sideThatPrints(output string) (right, wrong Side) {
	switch {
	case !s.Tolerance.Differ(output, s.diagnosis.Baseline.Stdout):
		return BaselineSide, VariantSide
	case !s.Tolerance.Differ(output, s.diagnosis.Variant.Stdout):
		return VariantSide, BaselineSide
	}
	return "", ""
}
