package finding

import (
	"cmp"
	"context"
	"fmt"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/iree"
)

// explainWhole says what can be said of commands that cannot be taken apart into passes.
func explainWhole(ctx context.Context, s state, c commands) (state, error) {
	d := c.diagnosis
	var v verdictOnSides
	v.byMeaning(c.evidence)
	if v.wrong == "" && !iree.Compiles(d.Commands.Variant) {
		return s.noting("There is no explanation, since the commands are not plain pipes of MLIR tools."), nil
	}
	x := Explanation{BaselinePasses: []string{}, VariantPasses: []string{}, Suspects: []string{}}
	side, bad, run := VariantSide, d.Commands.Variant, c.evidence.Variant
	if d.InBaseline {
		side, bad, run = BaselineSide, d.Commands.Baseline, c.evidence.Baseline
	}
	if d.Blame != "" {
		v.blame(side, "%s", d.Blame)
	}
	x.WrongSide, x.Evidence = cmp.Or(v.wrong, UnknownSide), v.evidence
	if iree.Compiles(d.Commands.Baseline) {
		x.Suspects = iree.OwnFlags(d.Commands.Variant, d.Commands.Baseline)
	}
	conditions := pipeline.Conditions{Label: "explaining", Timeout: d.Timeout}
	switch {
	case !d.Compiling:
		s.announce(Explaining, "")
		phase, err := iree.Parting(ctx, s.options.Pool, d.Commands, s.result.Program, conditions)
		if err != nil {
			return s, err
		}
		if phase != "" {
			x.Remarks = []string{fmt.Sprintf("The first phase of which the two commands make different IR is --compile-to=%s.", phase)}
		}
	case run.Crash == nil || !run.Crash.Hang:
		s.announce(Explaining, "")
		phase, pass, err := iree.Locate(ctx, s.options.Pool, bad, s.result.Program, conditions)
		if err != nil {
			return s, err
		}
		if x.Stack = topOf(interestingness.Stack(run.Stderr)); pass != "" {
			x.Suspects = []string{"-" + pass}
		}
		if phase != "" {
			x.Remarks = []string{fmt.Sprintf("The first phase that fails is --compile-to=%s.", phase)}
		}
	}
	s.result.Explanation = &x
	return s, nil
}
