package lowering

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
)

// This file does in one process what [Planner.apply] would need many for. It only
// adds to what is known, so whatever fails here is left for apply to find out about.

// largeIR is the number of bytes from which work on a program costs far more than starting a process.
const largeIR = 500 << 10

// likelySteps guesses how a descent goes on from a step, for as long as that can be told.
func likelySteps(f features, r route, from int) (groups [][]int) {
	f = maps.Clone(f)
	for chosen := nextSteps(f, r, from); len(chosen) > 0 && !steps[chosen[0]].rare; chosen = nextSteps(f, r, chosen[0]+1) {
		s := steps[chosen[0]]
		groups = append(groups, chosen)
		if s.final {
			break
		}
		if s.route == sparsifierRoute {
			f = features{"builtin": true} // it goes all the way
		}
		for name := range strings.FieldsSeq(s.needs) {
			delete(f, name)
		}
		for name := range strings.FieldsSeq(s.brings) {
			f[name] = true
		}
	}
	return groups
}

// runAhead takes some groups of steps in turn, and has the IR written to a file between them. It reports whether nothing failed.
func (p Planner) runAhead(ctx context.Context, program string, groups [][]int) bool {
	if len(groups) < 2 {
		return true
	}
	stage := pipeline.Stage{Tool: p.Toolchain.Opt}
	var files []string
	for i, group := range groups {
		for _, pass := range passesOf(group) {
			stage.Passes = append(stage.Passes, pass.Anchored())
		}
		if i < len(groups)-1 {
			files = append(files, strconv.Itoa(i))
			stage.Passes = append(stage.Passes, flag("snapshot-op-locations=filename="+files[i]).Anchored())
		}
	}
	command := stage.Command(program, p.conditions())
	command.Collect = files
	result, err := p.Pool.Run(ctx, command)
	if err != nil || result.Limit != "" { // the last file may be cut short
		return false
	}
	for i, group := range groups {
		printed := result.Files[strconv.Itoa(i)]
		if i == len(files) && result.OK() {
			printed = result.Stdout
		}
		if printed == "" {
			return false
		}
		program = p.known.add(program, passesOf(group), printed)
	}
	return true
}

// applyAhead applies passes to some states, as the chunks of one file. The timeout is for a small one.
func (p Planner) applyAhead(ctx context.Context, states []state, passes []pipeline.Pass, timeout time.Duration) {
	var programs []string
	for _, at := range states {
		if !p.known.has(at.text, passes) && !slices.Contains(programs, at.text) {
			programs = append(programs, at.text)
		}
	}
	if len(programs) < 2 {
		return
	}
	stages := pipeline.Stage{Tool: p.Toolchain.Opt}.With(passes)
	if len(stages) > 1 {
		return
	}
	timeout *= time.Duration(2 + side.TotalBytes(programs)/largeIR)
	opt := batch.Opt{Pool: p.Pool, Stage: stages[0], Label: "finding a lowering", Timeout: timeout}
	outputs, _ := opt.UntilCrash(ctx, "", programs)
	for i, output := range outputs {
		if output.Text != "" {
			p.known.add(programs[i], passes, output.Text)
		}
	}
}
