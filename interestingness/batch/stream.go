package batch

import (
	"context"
	"strings"
	"unique"
)

// This file reads programs that are printed as soon as they are done. Each follows a marker, which is printed as it starts.

const markerOp = `"func.func"() <{function_type = () -> (), sym_name = "mlir_reduce_diff.task", sym_visibility = "private"}> ({` +
	"\n}) : () -> ()"

// printers write an op to stdout. With "-" for a file, the text would wait in a buffer that a crash loses.
// Up to MLIR 19 the pass has no options for printing, and goes by the tool's.
var printers = []string{
	"snapshot-op-locations{filename=/dev/fd/1 print-op-generic print-local-scope}",
	"snapshot-op-locations{filename=/dev/fd/1}",
}

// Streaming returns the batcher with the layout [Streamed]. It reports false if the tool lacks the passes that this takes.
func (o Opt) Streaming(ctx context.Context) (Opt, bool, error) {
	o.Layout = Streamed
	for _, o.printer = range printers {
		outputs, err := o.Run(ctx, []Task{{Program: "module {}"}})
		if err != nil || strings.HasPrefix(outputs[0].Text, moduleStart) {
			return o, err == nil, err
		}
	}
	return o, false, nil
}

// stream starts the tool again after each task that ends it. A task is [Invalid] if the tool refuses its program or its pipeline.
func (j job) stream(ctx context.Context, members []int) error {
	const bytesPerStart = 128 << 10 // that take as long to read as a process takes to start
	for count := len(members); len(members) > 0; {
		outputs, err := j.streamOnce(ctx, members[:count])
		switch {
		case err != nil:
			return err
		case len(outputs) == 0 && count > 1:
			count /= 2
			continue
		case len(outputs) == 0:
			outputs = []Output{{Status: Invalid}}
		}
		doneBytes := 0
		for i, output := range outputs {
			j.outputs[members[i]] = output
			doneBytes += len(j.tasks[members[i]].Program)
		}
		members = members[len(outputs):]
		// Where one pass crashes many do, so it does not pay to read much more than was got through.
		count = j.fitting(members, max(2*doneBytes, bytesPerStart))
	}
	return nil
}

// streamOnce returns what became of the members that one process has started.
func (j job) streamOnce(ctx context.Context, members []int) ([]Output, error) {
	command := j.command(j.assemble(members, len(members)))
	command.Heartbeat = progressMarker
	command.Args = append(command.Args, "-o", "rest.mlir")
	result, err := j.Pool.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	texts := strings.Split(result.Stdout, markerOp)[1:]
	outputs := make([]Output, min(len(texts), len(members)))
	for i := range outputs {
		if isBlank(texts[i]) {
			outputs[i].Status = Failed
			continue
		}
		// Most passes change nothing, and their results then share one text.
		outputs[i].Text = unique.Make(j.resources.Attach(strings.TrimSpace(texts[i]) + "\n")).Value()
	}
	if broke(result) && len(outputs) > 0 {
		outputs[len(outputs)-1] = crashOf(result)
	}
	return outputs, nil
}
