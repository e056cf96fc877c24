package iree

import (
	"context"
	"fmt"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// Observe runs an opened function, and returns the results that stand for probes as their events, with all their bits.
func (Compiler) Observe(ctx context.Context, job compiler.Job, command pipeline.Command, o compiler.Opened) (sanitize.Result, error) {
	c := pipeline.Conditions{Label: "observing", Timeout: job.Timeout}
	outputs := make([]string, len(o.Probes))
	for i, probe := range o.Probes {
		outputs[i] = "-"
		if probe != "" {
			c.Collect = append(c.Collect, fmt.Sprint(i, ".bin"))
			outputs[i] = fmt.Sprint("@", i, ".bin")
		}
	}
	outcome, err := with(with(command, "--input", o.Inputs...), "--output", outputs...).Run(ctx, job.Pool, o.Program, c)
	if err != nil || !outcome.OK() {
		return sanitize.Result{Reason: outcome.Failure().String()}, err
	}
	result := sanitize.Result{Status: sanitize.Clean, Output: outcome.Stdout}
	for i, probe := range o.Probes {
		if probe != "" {
			result.Events = append(result.Events, sanitize.Event{Probe: probe, Data: []byte(outcome.Files[fmt.Sprint(i, ".bin")])})
		}
	}
	return result, nil
}
