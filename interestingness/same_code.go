package interestingness

import (
	"context"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/internal/symptom"
	"mlir-reduce-diff/interestingness/pipeline"
)

// spareRunner compiles a program by other commands than the diagnosis's. A side that comes
// to the very code which has been run before, and which can only print one thing, is not run again.
func (t *Differential) spareRunner(ctx context.Context, s sides, commands pipeline.Pair, run *symptom.Run, known Evidence) error {
	own := t.diagnosis.Commands
	if !known.Baseline.settled() || !known.Variant.settled() || !sameRunner(commands.Baseline, own.Baseline) || !sameRunner(commands.Variant, own.Variant) {
		return nil
	}
	if err := s.complete(ctx, run, outcome.Compile); err != nil {
		return err
	}
	for o, earlier := range map[*outcome.Outcome]Run{&run.Baseline: known.Baseline, &run.Variant: known.Variant} {
		if !o.OK() {
			continue
		}
		if o.Lowered = o.Stdout; o.Lowered == earlier.Lowered {
			o.End(earlier.Outcome)
			o.Done |= outcome.Execute
		}
	}
	return nil
}

// settled reports whether the interpreter has shown that the code which ran prints the same every time.
func (r Run) settled() bool {
	return r.Ran && r.OK() && r.Sanitized.Predictable() && WithinRounding(r.Sanitized.Output, r.Stdout)
}

// sameRunner reports whether two commands compile a program and then give it to the same runner.
func sameRunner(a, b pipeline.Line) bool {
	last := func(command pipeline.Line) string {
		if runner, runs := command.Runner(); runs && len(command.Stages) > 1 {
			return pipeline.Line{Stages: []pipeline.Stage{runner}}.Shell("")
		}
		return ""
	}
	return last(a) != "" && last(a) == last(b)
}
