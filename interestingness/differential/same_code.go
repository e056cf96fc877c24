package differential

import (
	"context"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/output"
)

// spareRunner compiles a program by other commands than the diagnosis's. A side that comes
// to the very code which has been run before, and which can only print one thing, is not run again.
func (t *Test) spareRunner(ctx context.Context, s sides, commands pipeline.Pair, run *symptom.Run, known Evidence) error {
	own := t.diagnosis.Commands
	if !known.Baseline.deterministic() || !known.Variant.deterministic() || !sameRunner(commands.Baseline, own.Baseline) ||
		!sameRunner(commands.Variant, own.Variant) {
		return nil
	}
	if err := s.complete(ctx, run, outcome.Compile); err != nil {
		return err
	}
	for o, earlier := range map[*outcome.Outcome]Run{&run.Baseline: known.Baseline, &run.Variant: known.Variant} {
		if !o.OK() {
			continue
		}
		o.Lowered = o.Stdout
		if o.Lowered == earlier.Lowered {
			o.End(earlier.Outcome)
			o.Done |= outcome.Execute
		}
	}
	return nil
}

// deterministic reports whether the interpreter has shown that the code which ran prints the same every time.
func (r Run) deterministic() bool {
	return r.Ran && r.Lowered != "" && r.OK() && r.Sanitized.Predictable() && output.WithinRounding(r.Sanitized.Output, r.Stdout)
}

// sameRunner reports whether two commands compile a program and then give it to the same runner.
func sameRunner(a, b pipeline.Command) bool {
	last := func(command pipeline.Command) string {
		if runner, runs := command.Runner(); runs && len(command.Stages) > 1 {
			return pipeline.Command{Stages: []pipeline.Stage{runner}}.Shell("")
		}
		return ""
	}
	return last(a) != "" && last(a) == last(b)
}
