package differential

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/output"
)

// sides joins running to judging: it has two sides do whatever a judgement asks for.
type sides struct{ baseline, variant side.Side }

// advance takes one step on both sides.
func (s sides) advance(ctx context.Context, plans ...symptom.Plan) error {
	var baseline, variant []side.Request
	for _, plan := range plans {
		if plan.Baseline != 0 {
			baseline = append(baseline, side.Request{Outcome: &plan.Run.Baseline, Need: plan.Baseline})
		}
		if plan.Variant != 0 {
			variant = append(variant, side.Request{Outcome: &plan.Run.Variant, Need: plan.Variant})
		}
	}
	step := func(s side.Side, requests []side.Request) together.Task {
		return func(ctx context.Context) error {
			if len(requests) == 0 {
				return nil
			}
			return s.Advance(ctx, requests)
		}
	}
	return together.Run(ctx, step(s.variant, variant), step(s.baseline, baseline))
}

// follow advances until there is no more to plan.
func (s sides) follow(ctx context.Context, next func() symptom.Plan) error {
	for plan := next(); plan.Pending(); plan = next() {
		if err := s.advance(ctx, plan); err != nil {
			return err
		}
	}
	return nil
}

// complete meets one need on both sides.
func (s sides) complete(ctx context.Context, run *symptom.Run, need outcome.Need) error {
	return s.follow(ctx, func() symptom.Plan {
		return symptom.Plan{Run: run, Baseline: run.Baseline.Lacks(need), Variant: run.Variant.Lacks(need)}
	})
}

// judge advances some runs together until each is decided. With first set it stops
// at the first that shows the bug, and the verdicts after that one are Untested.
func (s sides) judge(ctx context.Context, bug symptom.Bug, first bool, runs ...*symptom.Run) ([]interestingness.Verdict, error) {
	verdicts := make([]interestingness.Verdict, len(runs))
	for {
		var plans []symptom.Plan
		for i, run := range runs {
			if verdicts[i] == interestingness.Untested {
				answer, plan := bug.Ask(run)
				verdicts[i] = verdictFor(answer, run)
				if answer.Open() {
					plans = append(plans, plan)
				}
			}
			if first && verdicts[i].Wins() {
				break
			}
		}
		if len(plans) == 0 {
			return verdicts, nil
		}
		if err := s.advance(ctx, plans...); err != nil {
			return verdicts, err
		}
	}
}

func verdictFor(answer symptom.Answer, run *symptom.Run) interestingness.Verdict {
	switch {
	case answer.Open():
		return interestingness.Untested
	case answer.Yes():
		return interestingness.Interesting
	case run.Baseline.Problem == outcome.RejectedInput || run.Variant.Problem == outcome.RejectedInput:
		return interestingness.Invalid
	}
	return interestingness.Uninteresting
}

// repeat runs a program once more on both sides.
func (s sides) repeat(ctx context.Context, earlier *symptom.Run, afresh bool, tolerance output.Tolerance) (*symptom.Run, error) {
	run := earlier.Repeat(afresh)
	if afresh && earlier.Deterministic() {
		if err := s.complete(ctx, run, outcome.Compile); err != nil {
			return run, err
		}
		if run.CompilesAs(earlier) {
			return earlier.Again(), nil
		}
	}
	err := s.complete(ctx, run, outcome.Execute)
	run.Inherit(earlier, tolerance)
	return run, err
}

// classify runs a program until it is known what it shows.
func (s sides) classify(ctx context.Context, first *symptom.Run, criteria symptom.Criteria) (symptom.Finding, error) {
	runs := []*symptom.Run{first}
	for {
		found, plan := symptom.Classify(runs, criteria)
		var err error
		switch {
		case !plan.Pending():
			return found, nil
		case plan.Repeat:
			var run *symptom.Run
			run, err = s.repeat(ctx, runs[len(runs)-1], plan.Afresh, criteria.Tolerance)
			runs = append(runs, run)
		default:
			err = s.advance(ctx, plan)
		}
		if err != nil {
			return found, err
		}
	}
}
