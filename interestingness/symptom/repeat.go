package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/output"
)

// Repeat returns the start of another run of the same program. Unless that is afresh, a side whose
// code the interpreter has had compiled a second time only has to be run again.
func (r *Run) Repeat(afresh bool) *Run {
	again := func(o outcome.Outcome) outcome.Outcome {
		if !afresh && (o.Corroborated || o.Interpreted.Fault != nil) {
			return o.Rewound()
		}
		return outcome.Of(o.Program)
	}
	return &Run{Baseline: again(r.Baseline), Variant: again(r.Variant)}
}

// Deterministic reports whether each side's code is known to print the same on every run, so that only the compiler could change anything.
func (r *Run) Deterministic() bool {
	deterministic := func(o outcome.Outcome) bool { return o.Corroborated && o.Lowered != "" && determinate(o) }
	return deterministic(r.Baseline) && deterministic(r.Variant)
}

// CompilesAs reports whether a run that has only been compiled has come to the code that an earlier one ran.
func (r *Run) CompilesAs(earlier *Run) bool {
	same := func(o, earlier outcome.Outcome) bool { return o.OK() && o.Stdout == earlier.Lowered }
	return same(r.Baseline, earlier.Baseline) && same(r.Variant, earlier.Variant)
}

// Again returns a run that stands for another compilation with the same result.
func (r *Run) Again() *Run { return &Run{Baseline: r.Baseline, Variant: r.Variant, notRun: true} }

// Inherit takes from an earlier run of the program the checks that could only come out the same.
// Where the compiler made other code then, that run serves as the second compilation.
func (r *Run) Inherit(earlier *Run, tolerance output.Tolerance) {
	inherit(&r.Baseline, earlier.Baseline, tolerance)
	inherit(&r.Variant, earlier.Variant, tolerance)
}

func inherit(o *outcome.Outcome, earlier outcome.Outcome, tolerance output.Tolerance) {
	o.Generic = earlier.Generic
	o.Written = earlier.Written
	o.Reference = earlier.Reference
	o.Done |= earlier.Done & (outcome.Examine | outcome.Sample | outcome.Reference)
	if earlier.Made != nil && o.Stdout == earlier.Stdout {
		o.Made, o.Done = earlier.Made, o.Done|outcome.Evaluate
	}
	if refuses(*o) && o.Stderr == earlier.Stderr {
		o.Culprit, o.Done = earlier.Culprit, o.Done|earlier.Done&outcome.Locate
	}
	if earlier.Interpreted.Status == sanitize.Clean {
		o.Forecast = earlier.Interpreted
	}
	if o.Lowered != earlier.Lowered {
		if earlier.Succeeded() && earlier.Lacks(outcome.Interpret) == 0 {
			earlier.Recompiled = nil
			o.Recompiled, o.Done = &earlier, o.Done|outcome.Recompile
		}
		return
	}
	if earlier.Interpreted.Status != sanitize.Clean {
		o.Interpreted, o.Done = earlier.Interpreted, o.Done|earlier.Done&outcome.Interpret
	}
	// A change that was seen once has to be seen again.
	_, changed := perturbations(earlier, tolerance)
	printsTheSame := earlier.Succeeded() && o.Succeeded() && !tolerance.Differ(o.Stdout, earlier.Stdout)
	if len(changed) == 0 && cutShort(earlier) == "" && printsTheSame {
		o.Perturbed, o.Done = earlier.Perturbed, o.Done|earlier.Done&outcome.Perturb
	}
}
