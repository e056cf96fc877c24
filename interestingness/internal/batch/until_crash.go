package batch

import (
	"context"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
)

// Ending is how the passes ended on one program, as if it had had a process of its own.
type Ending struct {
	Status Status
	Result toolchain.Result
}

// UntilCrash runs the programs in order, in one process and with the time limit for each.
// It returns their endings, up to and including that of one on which the tool breaks.
func (o Opt) UntilCrash(ctx context.Context, passes string, programs []string) ([]Ending, error) {
	o.Nested, o.heartbeat = false, progressMarker
	j := job{Opt: o, passes: passes, programs: programs}
	file := j.assemble(indices(len(programs)), 1)
	result, err := j.execute(ctx, file)
	if err != nil {
		return nil, err
	}
	log, printed := file.read(result.Stderr), strings.Split(result.Stdout, chunkMarker)
	broke := result.Signal != 0 || result.Limit != ""
	endings := make([]Ending, len(programs))
	for place := range endings {
		status := log.blamed[place]
		// An error may have no place in the file, or no message at all.
		if status == Done && !broke && len(printed) == len(programs) && strings.TrimSpace(printed[place]) == "" {
			status = Failed
		}
		if endings[place].Status = status; status != Done {
			endings[place].Result = toolchain.Result{Status: 1, Stderr: strings.Join(log.said[place], "")}
		}
	}
	if !broke {
		return endings, nil
	}
	// What earlier programs wrote is no part of this crash.
	result.Stderr = result.Stderr[max(strings.LastIndex(result.Stderr, progressMarker), 0):]
	return append(endings[:max(log.current, 0)], Ending{Broke, result}), nil
}
