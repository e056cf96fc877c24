package finding

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

// Finding the rewrite of a candidate takes several processes, and few reductions slip to another bug. So the search runs
// without that check, its result is compared with the input, and only if they disagree is it run again with the check.

// OtherBug is a program that the reduction came upon, and that goes wrong at another rewrite than the input.
type OtherBug struct {
	Program string  `json:"program"`
	Rewrite Rewrite `json:"rewrite"`
	// File is for the caller to set, once it has saved the program.
	File string `json:"file,omitempty"`
}

// slip is a result that goes wrong at another rewrite than the input.
type slip struct {
	from rewrite.Change
	to   OtherBug
}

// slipFrom compares the input's rewrite with the result's. It returns nil unless they are known to differ.
func (s state) slipFrom(ctx context.Context, inResult found) (*slip, error) {
	results := inResult.change
	if s.unreduced == nil || results == nil || !results.AsWritten || s.result.After == nil {
		return nil, nil
	}
	if s.unreduced.evidence.Meaning == nil { // such an input cannot be judged step by step, or only at great cost
		return nil, nil
	}
	d := s.unreduced.diagnosis
	inputs, err := s.wrongCode(*s.unreduced, d.Commands, d.Generic).Find(ctx, &results.Rewrite)
	if inputs == nil || !inputs.AsWritten || inputs.Covers(*results) {
		return nil, err
	}
	return &slip{*inputs, OtherBug{Program: s.result.Program, Rewrite: *inResult.shown}}, err
}

// returnToBug reduces the input again if the result has slipped to another bug. The first result is kept beside the second.
func returnToBug(ctx context.Context, input, slipped state) (state, error) {
	if slipped.slip == nil {
		return slipped, nil
	}
	input.slip = slipped.slip
	s, err := shrink(ctx, input, true)
	s.result.Checks += slipped.result.Checks
	if err == nil {
		s, err = explain(ctx, s)
	}
	other := &slipped.slip.to
	if x := s.result.Explanation; x == nil || x.Rewrite == nil || *x.Rewrite != other.Rewrite {
		s.result.OtherBug = other
	}
	return s, err
}

// sameRewrite is a test that also wants a candidate to go wrong at one rewrite.
type sameRewrite struct {
	interestingness.Test
	find func(ctx context.Context, generic string) (*rewrite.Change, error)
	want rewrite.Change
}

// keepingRewrite returns the test for the search.
func (s state) keepingRewrite(test interestingness.Test) interestingness.Test {
	c, ok := s.subject.(commands)
	if s.slip == nil || !ok {
		return test
	}
	return sameRewrite{Test: test, want: s.slip.from, find: func(ctx context.Context, generic string) (*rewrite.Change, error) {
		return s.wrongCode(c, c.diagnosis.Commands, generic).FindLike(ctx, s.slip.from)
	}}
}

// Check implements [interestingness.Test]. Finding a rewrite is expensive, so that is only done up to the first win.
// The search takes no other as it is: it merges their edits into candidates, which come here in turn.
func (t sameRewrite) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	verdicts, err := t.Test.Check(ctx, programs)
	for i := 0; i < len(verdicts) && err == nil; i++ {
		if verdicts[i] == interestingness.Untested { // after a win that has been refused
			var rest []interestingness.Verdict
			rest, err = t.Test.Check(ctx, programs[i:])
			copy(verdicts[i:], rest)
		}
		if err != nil || !verdicts[i].Wins() {
			continue
		}
		var found *rewrite.Change
		if found, err = t.find(ctx, programs[i]); found != nil && t.want.Covers(*found) {
			break
		}
		verdicts[i] = interestingness.Uninteresting
	}
	return verdicts, err
}
