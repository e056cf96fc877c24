package symptom

import (
	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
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
	return &Run{again(r.Baseline), again(r.Variant)}
}

// Inherit takes from an earlier run of the program the checks that could only come out the same.
// Where the compiler made other code then, that run serves as the second compilation.
func (r *Run) Inherit(earlier *Run, tolerance outcome.Tolerance) {
	inherit(&r.Baseline, earlier.Baseline, tolerance)
	inherit(&r.Variant, earlier.Variant, tolerance)
}

func inherit(o *outcome.Outcome, earlier outcome.Outcome, tolerance outcome.Tolerance) {
	o.Generic, o.Written, o.Reference = earlier.Generic, earlier.Written, earlier.Reference
	o.Done |= earlier.Done & (outcome.Examine | outcome.Reference)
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
	if _, changed := perturbations(earlier, tolerance); len(changed) == 0 && earlier.Succeeded() && o.Succeeded() && !tolerance.Differ(o.Stdout, earlier.Stdout) {
		o.Perturbed, o.Done = earlier.Perturbed, o.Done|earlier.Done&outcome.Perturb
	}
}
