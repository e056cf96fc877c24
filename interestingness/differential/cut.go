package differential

import (
	"context"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
)

// BadCommand returns the command that goes wrong.
func (d Diagnosis) BadCommand() pipeline.Command {
	if d.InBaseline {
		return d.Commands.Baseline
	}
	return d.Commands.Variant
}

// Alone returns a command in the place of the one that goes wrong, beside one that only reads the program.
func (d Diagnosis) Alone(command pipeline.Command) pipeline.Pair {
	reader := pipeline.Command{Stages: []pipeline.Stage{command.Stages[0].Bare()}}
	if d.InBaseline {
		return pipeline.Pair{Baseline: command, Variant: reader}
	}
	return pipeline.Pair{Baseline: reader, Variant: command}
}

// Locate returns the diagnosis with its [Diagnosis.Culprit], if the bug shows in compiling and the command is a plain pipe.
func Locate(ctx context.Context, d Diagnosis) (Diagnosis, error) {
	if !d.Compiling || d.Culprit != nil || !d.BadCommand().Lowering().Plain() {
		return d, nil
	}
	_, failed := d.found.Typical.Sides(d.found.Bad)
	o := *failed
	o.Generic = d.Generic
	err := side.Complete(ctx, side.Exact(d.machine(), d.BadCommand(), pipeline.Command{}), outcome.Locate, &o)
	d.Culprit = o.Culprit
	return d, err
}

// Cut returns the diagnosis for the culprit alone, on the IR that the passes before it make of the
// input. That is its [Diagnosis.Generic]. It reports false if there are none, or the bug does not show that way.
func Cut(ctx context.Context, d Diagnosis) (Diagnosis, bool, error) {
	if d.Culprit == nil || d.Culprit.Index <= 0 {
		return d, false, nil
	}
	command, at := d.BadCommand().Lowering(), d.Culprit.Index
	before, err := side.LowerByStages(ctx, d.machine(), command.Slice(0, at), d.input)
	if err != nil || !before.OK() {
		return d, false, err
	}
	if d.input, err = pipeline.Normalized(before.Stdout); err != nil {
		return d, false, err
	}
	culprit := *d.Culprit
	culprit.Index = 0
	d.Commands = d.Alone(command.Slice(at, at+1))
	d.Generic = d.input
	d.Culprit = &culprit
	d.previewed = nil
	run := symptom.RunOf(d.input)
	run.Baseline.Generic, run.Variant.Generic = d.input, d.input
	verdicts, err := d.exact().judge(ctx, d.found.Bug, false, run)
	return d, verdicts[0].Wins(), err
}
