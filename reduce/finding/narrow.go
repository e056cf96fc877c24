package finding

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/sanitize"
)

// narrow returns the attempt for one of the sets on which the sides differ, in the plainest form that still shows that.
func (f harnessed) narrow(ctx context.Context, whole attempt, form harness.Form) (attempt, error) {
	const mostSets = 3
	c, ok := whole.subject.(commands)
	if !ok || c.diagnosis.Compiling || whole.result.Cut != nil {
		return whole, nil
	}
	sets, err := f.failingSets(ctx, c, form)
	if err != nil {
		return whole, err
	}
	forms := slices.Compact([]harness.Form{{Plain: true, Digits: true}, {Plain: true, Digits: true, Bits: form.Bits}, {Digits: true, Bits: form.Bits}})
	for _, form := range forms {
		for _, set := range sets[:min(len(sets), mostSets)] {
			s, err := f.with(ctx, f.Only(set), form)
			if err != nil {
				return whole, err
			}
			if form.Bits && f.PrintsFloats() {
				s = s.noting("Each float is followed by its bits, since the runner prints only six digits.")
			}
			if a, err := diagnose(ctx, s, c.diagnosis.Commands, true); err != nil || a.showsBug() || a.result.Verdict == whole.result.Verdict {
				return a, err
			}
		}
	}
	if form.Bits && f.PrintsFloats() {
		whole.state = whole.noting("Floats are printed as their bits.")
	}
	return whole, nil
}

// failingSets returns the sets on which the sides differ, first those that both run to the end.
func (f harnessed) failingSets(ctx context.Context, c commands, form harness.Form) ([]int, error) {
	if c.diagnosis.Kind != interestingness.Crash && c.evidence.Baseline.Ran && !c.diagnosis.Varies {
		return f.Differing(c.evidence.Baseline.Stdout, c.evidence.Variant.Stdout, f.options.Tolerance.Differ), nil
	}
	// A crash loses what was printed, and garbage does not stay with its set.
	baseline, err := f.Interpret(ctx, form, f.lowering(c.diagnosis.Commands.Baseline))
	if err != nil {
		return nil, err
	}
	variant, err := f.Interpret(ctx, form, f.lowering(c.diagnosis.Commands.Variant))
	var differing, faulty []int
	for set := range f.Sets() {
		switch a, b := baseline[set], variant[set]; {
		case a.Status == sanitize.Unknown || b.Status == sanitize.Unknown:
		case a.Status != b.Status:
			faulty = append(faulty, set)
		case a.Status == sanitize.Clean && f.options.Tolerance.Differ(a.Output, b.Output):
			differing = append(differing, set)
		}
	}
	return append(differing, faulty...), err
}
