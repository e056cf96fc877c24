// Package finding does the whole job for one finding, as a straight line of steps: find what a request shows,
// reduce that, and explain it. [Result] is all that others read. It is no library API, and may change.
package finding

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/judge"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

// Run reproduces a request and, if it shows a bug, takes those of the steps [task.Reducing] and [task.Explaining] that are given.
//
// That it does not reproduce, or could not be checked, is a verdict. An error is a fault in the
// request, the input or the toolchain, or the end of ctx; the result then says how far the job got.
func Run(ctx context.Context, request task.Request, options task.Options, steps ...task.Step) (Result, error) {
	if err := shrink.CheckPassNames(options); err != nil {
		return Result{}, err
	}
	input := abbreviate(request.Program)
	defer input.release()
	request.Program = input.short
	options = input.expanding(options)
	options.Started = cmp.Or(options.Started, time.Now())
	if request.Guard != nil {
		options.Pool = options.Pool.Guarded(*request.Guard)
	}
	ctx, cancel := options.WithinBudget(ctx, 1)
	defer cancel()

	j := job{
		options:  options,
		input:    input,
		reduces:  slices.Contains(steps, task.Reducing),
		explains: slices.Contains(steps, task.Explaining),
	}
	found, err := setup.Search{Judge: judge.Judge{Options: options}, Options: options, Compilers: compilers.All}.Find(ctx, request)
	end := ending{Case: shrink.CaseOf(found)}
	if err == nil {
		end, err = j.finish(ctx, end.Case)
	}
	explanationWasCut := j.explains && (err != nil || end.why.Missing == explain.OutOfTime)
	if explanationWasCut && end.IsReduced() && end.Verdict == verdict.WrongCode {
		end.Attempt = end.Remarking(NotComparedWithInput)
	}
	return j.resultOf(end), err
}

// NotComparedWithInput is the note on a result of which it is not known whether it goes wrong at the input's rewrite.
const NotComparedWithInput verdict.Remark = "The run ended before the result's rewrite was compared with the input's, " +
	"so the result may show another bug of the same passes."

// job is what stays the same through the steps.
type job struct {
	options           task.Options
	input             abbreviated
	reduces, explains bool
}

// ending is what the steps have made of a case.
type ending struct {
	shrink.Case
	why      explain.Why
	otherBug *explain.OtherBug
}

// finish reduces and explains a case.
// If the result shows another bug than the input, it does so again, and keeps the first beside the second.
func (j job) finish(ctx context.Context, found shrink.Case) (ending, error) {
	plan := shrink.Plan{Options: j.options, ThenExplain: j.explains}
	first, err := j.reduceAndExplain(ctx, found, plan)
	drift := first.why.Drift
	if err != nil || drift == nil {
		return first, err
	}
	plan.Stricter, plan.Why = drift.Prevent, "again, since the result shows another bug than the input"
	second, err := j.reduceAndExplain(ctx, found, plan)
	if second.Reduction != nil {
		second.Reduction.Checks += first.Reduction.Checks
	}
	if x := second.why.Explanation; x == nil || x.Rewrite == nil || *x.Rewrite != drift.To.Rewrite {
		second.otherBug = &drift.To
	}
	return second, err
}

func (j job) reduceAndExplain(ctx context.Context, found shrink.Case, plan shrink.Plan) (end ending, err error) {
	end.Case = found
	if j.reduces {
		end.Case, err = shrink.Reduce(ctx, found, plan)
	}
	if j.explains && err == nil {
		end.why, err = explain.Explainer{Options: j.options}.Explain(ctx, end.Case, found)
	}
	return end, err
}

// Sanitized is what the sanitizer says about a program. Its JSON form is what `sanitize --json` writes.
type Sanitized struct {
	Version int `json:"version"`
	setup.Inspection
	Release int `json:"release,omitempty"`
}

// Sanitize looks for undefined behaviour in a program as it is written, and once it is lowered: by the request's baseline if it has one.
func Sanitize(ctx context.Context, request task.Request, options task.Options) (Sanitized, error) {
	input := abbreviate(request.Program)
	defer input.release()
	request.Program = input.short
	worst, err := setup.Search{Judge: judge.Inspector{Options: options}, Options: options, Compilers: compilers.All}.Inspect(ctx, request)
	if err != nil {
		return Sanitized{}, err
	}
	return Sanitized{Version: ResultVersion, Inspection: *worst.Inspection, Release: worst.Toolchain.Release}, nil
}
