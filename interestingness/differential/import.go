package differential

import (
	"context"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Where a program's own dialect has no rules, the IR after the compiler's first phase may. This file runs that.

// imported returns the run of what each release among the commands makes of a program in that phase. It reports
// false unless they all are clean and print the same, since the phase may be the very one that is wrong.
func (d Diagnosis) imported(ctx context.Context, phased compiler.Phased, program string) (result eval.Result, ok bool, err error) {
	commands := []pipeline.Command{d.Commands.Variant}
	if baseline := d.Commands.Baseline; baseline.MayRun() && baseline.Opt() != d.Commands.Variant.Opt() {
		commands = append(commands, baseline)
	}
	job := d.job()
	job.Program = program
	for i, command := range commands {
		var own eval.Result
		for snapshot, err := range phased.Snapshots(ctx, job, command) {
			if err == nil {
				own, err = d.evaluate(ctx, snapshot.Closed)
			}
			if err != nil {
				return result, false, err
			}
			break
		}
		if own.Status != eval.Clean || i > 0 && d.config.Tolerance.Differ(own.Output, result.Output) {
			return result, false, nil
		}
		result = own
	}
	return result, true, nil
}

func (d Diagnosis) evaluate(ctx context.Context, closed *mlirtext.Module) (result eval.Result, err error) {
	err = d.config.Pool.Do(ctx, "checking the rules", func() { result = eval.Run(ctx, closed, d.Rules()) })
	return result, err
}

// FirstWrongPhase runs the IR after each phase of a variant that is wrong, for as long as that tells anything. It returns the first phase
// after which that is undefined or may not print the right output, or else the last after which it still does. Both may be "".
func (d Diagnosis) FirstWrongPhase(ctx context.Context, program string) (wrong, right string, err error) {
	phased, hasPhases := d.config.Compiler.(compiler.Phased)
	if _, calls := d.Call(); !hasPhases || !calls {
		return "", "", nil
	}
	job := d.job()
	job.Program = program
	m, err := mlirtext.Parse("", d.Generic)
	if err != nil {
		return "", "", err
	}
	listing := &outcome.Listing{Tolerance: d.config.Tolerance, Exact: d.caller().Exact(m, job.Entry)}
	for snapshot, err := range phased.Snapshots(ctx, job, d.Commands.Variant) {
		if err != nil {
			return "", "", err
		}
		result, err := d.evaluate(ctx, snapshot.Closed)
		switch seen := (outcome.Written{Result: result, Listing: listing}); {
		case err != nil:
			return "", "", err
		case seen.Status == eval.Faulty || seen.Refuses(d.RightOutput()):
			return snapshot.Phase, "", nil
		case !seen.Accepts(d.RightOutput()):
			return "", right, nil
		}
		right = snapshot.Phase
	}
	return "", right, nil
}
