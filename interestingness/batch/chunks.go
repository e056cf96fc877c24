package batch

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// This file reads programs that are printed at the end of their chunk.

// inChunks runs some members in one process, and again those that another's failure has cost their result.
func (j job) inChunks(ctx context.Context, members []int, chunkSize int) error {
	if len(members) == 0 {
		return nil
	}
	in := j.assemble(members, chunkSize)
	result, err := j.Pool.Run(ctx, j.command(in))
	if err != nil {
		return err
	}
	if j.Timed != nil && len(members) == len(j.tasks) {
		j.Timed(result.CPU)
	}
	log := in.readLog(result.Stderr)
	printed := strings.Split(result.Stdout, mlirtext.SplitMarker)
	switch {
	case len(members) == 1 && broke(result):
		j.outputs[members[0]].Status = Broke
		return nil
	case len(members) == 1:
		printed = []string{result.Stdout}
	case broke(result) && log.current >= 0:
		// Only a run alone can convict the suspect, so the others never take its blame.
		suspect := log.current
		return j.inTwo(ctx, members[suspect:suspect+1], slices.Concat(members[suspect+1:], members[:suspect]), chunkSize)
	case broke(result) || len(printed) != len(in.chunks):
		return j.inTwo(ctx, members[:len(members)/2], members[len(members)/2:], chunkSize)
	}
	lost := j.record(members, in, printed, log)
	// A few are cheaper one to a chunk than at the risk of yet another process.
	if len(lost) <= 2*nestedPerChunk {
		return j.inChunks(ctx, lost, 1)
	}
	return j.inChunks(ctx, lost, max(chunkSize/3, 1))
}

func (j job) inTwo(ctx context.Context, first, second []int, chunkSize int) error {
	return together.Run(ctx,
		func(ctx context.Context) error { return j.inChunks(ctx, first, chunkSize) },
		func(ctx context.Context) error { return j.inChunks(ctx, second, chunkSize) })
}

// record keeps what a process has printed for each chunk, and returns the members that it says nothing of.
func (j job) record(members []int, in input, printed []string, log progress) (lost []int) {
	for c, chunk := range in.chunks {
		texts := j.programsIn(printed[c], in.depth)
		for i, place := range chunk {
			output := &j.outputs[members[place]]
			switch status, blamed := log.blamed[place]; {
			case len(texts) == len(chunk):
				output.Text = j.resources.Attach(texts[i])
			case blamed:
				output.Status = status
			case len(chunk) == 1:
				output.Status = Failed
			default:
				lost = append(lost, members[place])
			}
		}
	}
	return lost
}

// programsIn returns those in the output of one chunk.
func (j job) programsIn(chunk string, depth int) []string {
	chunk = strings.TrimSpace(chunk)
	if chunk == "" {
		return nil
	}
	if j.Layout == Apart {
		return []string{chunk + "\n"}
	}
	indent := "\n" + strings.Repeat("  ", depth+1)
	texts := strings.Split(chunk, indent+moduleStart)[1:]
	for i, text := range texts {
		closing := max(strings.LastIndex(text, indent+"}"), 0) + 1
		lastLine, _, _ := strings.Cut(text[closing:], "\n")
		texts[i] = moduleStart + text[:closing] + lastLine + "\n"
	}
	return texts
}

// UntilCrash runs some passes on programs, in order, in one process and with the time limit for each.
// It returns their outputs, up to and including that of one on which the tool breaks. Texts are lost with a crash.
//
// If the stage has passes of its own, it runs those instead, and prints as it would alone.
func (o Opt) UntilCrash(ctx context.Context, passes string, programs []string) ([]Output, error) {
	o.Layout = Apart
	j := o.newJob(Tasks(passes, programs))
	in := j.assemble(indices(len(programs)), 1)
	command := j.command(in)
	command.Heartbeat = progressMarker
	result, err := j.Pool.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	log := in.readLog(result.Stderr)
	printed := strings.Split(result.Stdout, mlirtext.SplitMarker)
	whole := !broke(result) && len(printed) == len(programs)
	// A pass may give an error without a place and go on, and then there is no telling on which program.
	errorAccountedFor := result.OK() || slices.ContainsFunc(printed, isBlank)
	for place := range programs {
		output := &j.outputs[place]
		output.Status = log.blamed[place]
		if output.Status == Done && whole && isBlank(printed[place]) {
			output.Status = Failed
		}
		if output.Status != Done {
			output.Ending = toolchain.Result{Status: 1, Stderr: strings.Join(log.said[place], "")}
		} else if whole && errorAccountedFor {
			output.Text = printed[place]
		}
	}
	if broke(result) {
		return append(j.outputs[:max(log.current, 0)], crashOf(result)), nil
	}
	return j.outputs, nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
