package differential

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
)

// This file runs a command on a program that has nothing in it to go wrong, to tell what is the command's own doing.

func (d Diagnosis) control(ctx context.Context, command pipeline.Command, timeout time.Duration) (pipeline.Outcome, error) {
	program, command := d.config.Compiler.Control(command)
	return command.Run(ctx, d.config.Pool, program, pipeline.Conditions{Label: "set-up", Timeout: timeout})
}

// unlessTheCommandIsAtFault takes back a verdict that is not the program's doing. A compiler's crash is a bug all the same.
func (d Diagnosis) unlessTheCommandIsAtFault(ctx context.Context) (Diagnosis, error) {
	failed := d.Of(d.Bad()).Outcome
	if d.callsDiffer() && !d.Compiling && (d.Kind == verdict.Crash || d.Kind == verdict.WrongCode) {
		d.Kind, d.Blame = verdict.Inconclusive, ""
		d.Reason = verdict.Because("the commands call another function or give it other inputs, so they need not do the same").
			Advising("Give both the same --function and --input.")
		return d, nil
	}
	if d.Kind != verdict.CompileError && (d.Kind != verdict.Crash || !failed.RuntimeFailed) {
		return d, nil
	}
	control, err := d.control(ctx, d.BadCommand(), d.limits.long)
	if err == nil && symptom.SameFailure(failed, control) {
		d.Kind, d.Blame = verdict.Inconclusive, ""
		d.Reason = verdict.Failing("the command fails in the same way on a trivial program: ", failed).
			Advising("It may lack an option or a device, or have an option of another release.")
	}
	return d, err
}
