package explain

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/reduce/internal/rewrite"
	"mlir-reduce-diff/reduce/shrink"
)

// Finding the rewrite of a candidate takes several processes, and few reductions drift to another bug. So the search runs
// without that check, its result is compared with the input, and only if they disagree is it run again with the check.

// OtherBug is a program that the reduction came upon, and that goes wrong at another rewrite than the input.
type OtherBug struct {
	Program string  `json:"program"`
	Rewrite Rewrite `json:"rewrite"`
	// File is for the caller to set, once it has saved the program.
	File string `json:"file,omitempty"`
}

// Drift is a reduction that has ended at another bug.
type Drift struct {
	To    OtherBug
	from  rewrite.Change
	input subject
}

// driftFrom compares the input's rewrite with the result's. It returns nil unless they are known to differ.
func (s subject) driftFrom(ctx context.Context, input shrink.Case, inResult foundRewrite) (*Drift, error) {
	results := inResult.change
	if !s.IsReduced() || results == nil || !results.AsWritten {
		return nil, nil
	}
	if input.Diagnosis == nil || input.Diagnosis.Meaning == nil { // such an input cannot be judged step by step, or only at great cost
		return nil, nil
	}
	before := s.about(input)
	inputs, err := before.wrongCode(before.diagnosis.Commands, before.diagnosis.Generic).Find(ctx, &results.Rewrite)
	if inputs == nil || !inputs.AsWritten || inputs.Covers(*results) {
		return nil, err
	}
	return &Drift{To: OtherBug{Program: s.Program.Text, Rewrite: *inResult.shown}, from: *inputs, input: before}, err
}

// Prevent returns a test that also wants a candidate to go wrong at the input's rewrite.
func (d Drift) Prevent(test interestingness.Test) interestingness.Test {
	return shrink.WinsOnlyIf(test, func(ctx context.Context, generic string) (bool, error) {
		found, err := d.input.wrongCode(d.input.diagnosis.Commands, generic).FindLike(ctx, d.from)
		return found != nil && d.from.Covers(*found), err
	})
}
