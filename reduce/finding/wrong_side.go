package finding

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

// verdictOnSides collects the grounds against one side. The first ground decides, and those against the other side are dropped.
type verdictOnSides struct {
	wrong    string
	evidence []string
}

func (v *verdictOnSides) blame(side, format string, args ...any) {
	if side != "" && (v.wrong == "" || v.wrong == side) {
		v.wrong, v.evidence = side, append(v.evidence, fmt.Sprintf(format, args...))
	}
}

const asWritten = "Run as written, with no pass at all, the program prints what the %s prints."

func (v *verdictOnSides) byMeaning(e interestingness.Evidence) {
	if e.Baseline.Conforms && e.Variant.Deviates {
		v.blame(VariantSide, asWritten, BaselineSide)
	} else if e.Variant.Conforms && e.Baseline.Deviates {
		v.blame(BaselineSide, asWritten, VariantSide)
	}
}

// weighSides decides which side looks wrong, by the strongest evidence that there is.
func weighSides(ctx context.Context, q inquiry, needed pipeline.Pair, change *rewrite.Change, others []otherRelease) (wrong string, evidence []string, err error) {
	switch d := q.diagnosis; {
	case d.Blame != "" && d.InBaseline:
		return BaselineSide, []string{d.Blame}, nil
	case d.Blame != "":
		return VariantSide, []string{d.Blame}, nil
	case d.Kind != interestingness.WrongCode:
		return UnknownSide, nil, nil
	}
	var v verdictOnSides
	v.byMeaning(q.evidence)
	if v.wrong == "" && change != nil && change.FromSource {
		if right, wrong := sideThatPrints(q, change.Was); change.InBaseline == (wrong == BaselineSide) {
			v.blame(wrong, asWritten, right)
		}
	}
	if fault := q.result.Variant.Fault; fault != nil && q.result.Baseline.Sanitizer == SanitizerClean {
		v.blame(VariantSide, "The baseline is free of undefined behaviour, but the variant is not: %s.", fault.Message)
	}
	if q.result.BaselineOpt != "" { // the sides are two releases, so no third speaks for one of them
		return cmp.Or(v.wrong, UnknownSide), v.evidence, nil
	}
	ran := slices.DeleteFunc(slices.Clone(others), func(o otherRelease) bool { return o.Outcome == LacksPass || !o.Baseline.OK() || !o.Variant.OK() })
	slices.SortFunc(ran, func(a, b otherRelease) int { return cmp.Compare(b.Release.Release, a.Release.Release) })
	// Bugs get fixed, so the newest release knows best.
	if len(ran) > 0 && ran[0].Release.Release > q.toolchain.Release {
		newest := ran[0]
		if right, wrong := sideThatPrints(q, newest.Baseline.Stdout); newest.Outcome == SameOutput {
			v.blame(wrong, "On MLIR %d both sides print what the %s prints here.", newest.Release.Release, right)
		} else if wrong == BaselineSide {
			v.blame(wrong, "On MLIR %d the baseline prints what the variant prints here.", newest.Release.Release)
		}
	}
	// A lowering of our own is only another opinion if the baseline's is out of the ordinary.
	if v.wrong == "" && slices.ContainsFunc(needed.Baseline.Passes(), func(p pipeline.Pass) bool { return !p.Ordinary() }) {
		output, ok, err := plainOutput(ctx, q)
		if err != nil {
			return "", nil, err
		}
		// It shares most passes with the baseline, so agreeing with that proves little.
		if _, wrong := sideThatPrints(q, output); ok && wrong == BaselineSide {
			v.blame(wrong, "A plain lowering, with no optimisation, prints what the variant prints.")
		}
	}
	// An older release can be wrong on both sides, so it only counts if the baseline has never printed anything else.
	steady := !slices.ContainsFunc(ran, func(o otherRelease) bool {
		return q.options.Tolerance.Differ(o.Baseline.Stdout, q.evidence.Baseline.Stdout)
	})
	if i := slices.IndexFunc(ran, func(o otherRelease) bool { return o.Outcome == SameOutput }); v.wrong == "" && steady && i >= 0 {
		v.blame(VariantSide, "The baseline prints the same on every release that runs it, and on MLIR %d so does the variant.", ran[i].Release.Release)
	}
	return cmp.Or(v.wrong, UnknownSide), v.evidence, nil
}

func sideThatPrints(q inquiry, output string) (right, wrong string) {
	switch {
	case !q.options.Tolerance.Differ(output, q.evidence.Baseline.Stdout):
		return BaselineSide, VariantSide
	case !q.options.Tolerance.Differ(output, q.evidence.Variant.Stdout):
		return VariantSide, BaselineSide
	}
	return "", ""
}

func plainOutput(ctx context.Context, q inquiry) (output string, ok bool, err error) {
	s := q.state
	s.request.Program = q.result.Program
	command, err := plainLowering(ctx, s)
	if err != nil || command.Empty() {
		return "", false, err
	}
	outcome, err := q.run(ctx, command, q.result.Program)
	return outcome.Stdout, outcome.OK() && outcome.Ran, err
}
