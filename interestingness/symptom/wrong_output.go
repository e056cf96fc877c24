package symptom

import (
	"crypto/sha256"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// differs is two sides that run to the end and print different things.
type differs struct {
	tolerance output.Tolerance
	// Unless the input's outputs differ in no more than that, rounding and the
	// order of lines do not count: they are other bugs, or none.
	rounding, reordering bool
	// Nor do vectors of another rank, unless the input prints such.
	regrouping bool
	// least is how far apart some two numbers must be. It is set if the input has a large error amid noise.
	least float64
}

func detectWrongOutput(e evidence, run *Run, badSide Role) (Bug, bool) {
	difference, ok := differenceIn(e.Tolerance, run)
	if !ok || badSide != Variant || e.baselineVaries() {
		return Bug{}, false
	}
	return Bug{
		Symptom: all{
			difference,
			refuted{},
			definedAs(e, run, badSide),
			steady{e.Tolerance},
			asReliableAs(run.Baseline, run.Variant),
		},
		OnOtherBuilds: anyDifference(e.Tolerance),
		Verdict:       verdict.WrongCode,
		Bad:           Variant,
	}, true
}

// differenceIn returns the difference that a run shows, if it shows one.
func differenceIn(tolerance output.Tolerance, run *Run) (differs, bool) {
	a, b := run.Baseline, run.Variant
	if !a.Succeeded() || !b.Succeeded() || !tolerance.Differ(a.Stdout, b.Stdout) {
		return differs{}, false
	}
	return differenceOf(tolerance, a, b), true
}

func anyDifference(tolerance output.Tolerance) differs {
	return differs{tolerance, true, true, true, 0}
}

func differenceOf(tolerance output.Tolerance, first, second outcome.Outcome) differs {
	a, b := first.Stdout, second.Stdout
	s := differs{
		tolerance:  tolerance,
		rounding:   output.WithinRounding(a, b),
		reordering: output.Reordered(a, b),
		regrouping: output.Regrouped(a, b),
	}
	if outcome.PrintsGarbage(first.Interpreted) || outcome.PrintsGarbage(second.Interpreted) {
		return s // how far off that is differs from run to run
	}
	if d, ok := output.Compare(a, b); ok && d.Noise > 0 {
		const mayShrink, farAboveNoise, plainlyWrong = 10, 1e4, 0.5
		s.least = min(d.Worst/mayShrink, max(farAboveNoise*d.Noise, plainlyWrong))
	}
	return s
}

func (s differs) Match(good, bad outcome.Outcome) Answer {
	if good.Problem != outcome.None || bad.Problem != outcome.None || sameCode(good, bad) {
		return no
	}
	if open := (Answer{Good: good.Lacks(outcome.Execute), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	return yesIf(good.Ran && bad.Ran && (bad.Garbage || s.outputs(good.Stdout, bad.Stdout)))
}

func (s differs) outputs(a, b string) bool {
	if s.least > 0 {
		if d, ok := output.Compare(a, b); ok && d.Worst < s.least {
			return false
		}
	}
	switch {
	case !s.tolerance.Differ(a, b):
	case !s.rounding && output.WithinRounding(a, b):
	case !s.reordering && output.Reordered(a, b):
	case !s.regrouping && output.Regrouped(a, b):
	default:
		return true
	}
	return false
}

// sameCode reports whether two sides have come to the same IR, with the same left to do. They will agree to the end.
func sameCode(a, b outcome.Outcome) bool { return a.Code == b.Code && a.Code != [sha256.Size]byte{} }

// steady is a good side that has not been seen to disagree with itself, which would be another bug.
type steady struct{ tolerance output.Tolerance }

func (s steady) Match(good, _ outcome.Outcome) Answer {
	switch {
	case !good.Contradicted:
		return yes
	case good.Lacks(outcome.Recompile) != 0:
		return Answer{Good: outcome.Recompile}
	}
	return yesIf(!s.tolerance.Differ(good.Stdout, good.Recompiled.Stdout))
}
