package iree

import (
	"context"
	"fmt"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Observe runs an opened function, and returns the results that stand for probes as their events, with all their bits.
func Observe(ctx context.Context, pool *toolchain.Pool, command pipeline.Line, o Opened, c pipeline.Conditions) (sanitize.Result, error) {
	outputs := make([]string, len(o.Probes))
	for i, probe := range o.Probes {
		if outputs[i] = "-"; probe != "" {
			c.Collect = append(c.Collect, fmt.Sprint(i, ".bin"))
			outputs[i] = fmt.Sprint("@", i, ".bin")
		}
	}
	outcome, err := with(WithInputs(command, o.Inputs), "--output", outputs...).Run(ctx, pool, o.Program, c)
	if err != nil || !outcome.OK() {
		return sanitize.Result{Reason: outcome.Failure()}, err
	}
	result := sanitize.Result{Status: sanitize.Clean, Output: outcome.Stdout}
	for i, probe := range o.Probes {
		if probe != "" {
			result.Events = append(result.Events, sanitize.Event{Probe: probe, Data: []byte(outcome.Files[fmt.Sprint(i, ".bin")])})
		}
	}
	return result, nil
}
