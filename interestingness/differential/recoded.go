package differential

import (
	"context"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// unlessRecoded takes back a finding of wrong code if a pass has the program print its values in another way.
// Only outputs that look like that are worth the processes.
func (d Diagnosis) unlessRecoded(ctx context.Context, found symptom.Finding) (symptom.Finding, error) {
	if found.Verdict != verdict.WrongCode || found.Stepwise {
		return found, nil
	}
	baseline, variant := found.Typical.Baseline, found.Typical.Variant
	if !baseline.Ran {
		baseline.Stdout = baseline.Written.OutputLike(variant.Stdout)
	}
	if !output.Regrouped(baseline.Stdout, variant.Stdout) {
		return found, nil
	}
	for _, pair := range [][2]pipeline.Command{{d.Commands.Variant, d.Commands.Baseline}, {d.Commands.Baseline, d.Commands.Variant}} {
		passes := pair[0].Passes()
		for _, i := range pipeline.Extra(passes, pair[1].Passes()) {
			recodes, err := d.recodes(ctx, pair[0], i)
			if err != nil {
				return found, err
			}
			if recodes {
				reason := verdict.Because("-%s changes the types of the values that are printed, so the outputs cannot be compared",
					passes[i].Name).
					Advising("Print values of a type that it leaves alone.")
				return symptom.Finding{
					Bug:      symptom.Bug{Verdict: verdict.Inconclusive, Reason: reason},
					Tally:    symptom.Tally{Runs: found.Runs},
					Typical:  found.Typical,
					Hopeless: true,
				}, nil
			}
		}
	}
	return found, nil
}

// recodes reports whether the pass at an index of a command changes how the input's values are printed.
func (d Diagnosis) recodes(ctx context.Context, command pipeline.Command, pass int) (bool, error) {
	before, err := side.LowerByStages(ctx, d.machine(), command.Slice(0, pass), d.input)
	if err != nil {
		return false, err
	}
	after, err := side.LowerByStages(ctx, d.machine(), command.Slice(0, pass+1), d.input)
	return outcome.Recoded(before.Stdout, after.Stdout), err
}
