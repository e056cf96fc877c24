package batch

import (
	"context"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// A *-translate has no pass that could print a mark. So a chunk that does not parse stands before each program, and its error is the mark.
const (
	markChunk = "mlir_reduce_diff_mark\n"
	markError = "error: custom op 'mlir_reduce_diff_mark'"
)

// Translator runs programs through a *-translate.
type Translator struct {
	Pool    *toolchain.Pool
	Stage   pipeline.Stage
	Timeout time.Duration // for each program
	// Fresh is as in [Opt].
	Fresh bool
}

// UntilCrash is [Opt.UntilCrash] for a translation. The outputs have no texts, and a program that does not verify has [Failed].
func (t Translator) UntilCrash(ctx context.Context, programs []string) ([]Output, error) {
	var chunks []string
	for _, program := range programs {
		chunks = append(chunks, markChunk, strings.TrimSuffix(program, "\n")+"\n")
	}
	conditions := pipeline.Conditions{Label: "mlir-translate", Timeout: t.Timeout, Purpose: purposeOf(t.Fresh)}
	command := t.Stage.Command(strings.Join(chunks, mlirtext.SplitMarker), conditions)
	command.Args = append(command.Args, "--split-input-file", "-o", "/dev/null")
	command.Heartbeat = markError
	result, err := t.Pool.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	said := strings.Split(result.Stderr, markError)[1:]
	outputs := make([]Output, max(1, min(len(said), len(programs))))
	for i := range outputs {
		switch {
		case i == len(outputs)-1 && broke(result):
			outputs[i] = Output{Status: Broke, Ending: result}
			outputs[i].Ending.Stderr = result.Stderr[max(0, strings.LastIndex(result.Stderr, markChunk)):]
		case len(said) == 0:
			outputs[i] = Output{Status: Failed, Ending: result}
		case strings.Contains(said[i], "error"):
			_, own, _ := strings.Cut(said[i], markChunk)
			outputs[i] = Output{Status: Failed, Ending: toolchain.Result{Status: 1, Stderr: own}}
		}
	}
	return outputs, nil
}
