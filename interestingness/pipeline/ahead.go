package pipeline

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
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
		if groups = append(groups, chosen); s.final {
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
	stage := Stage{Tool: p.Toolchain.Opt}
	var files []string
	for i, group := range groups {
		for _, pass := range passesOf(group) {
			stage.Passes = append(stage.Passes, pass.anchored())
		}
		if i < len(groups)-1 {
			files = append(files, strconv.Itoa(i))
			stage.Passes = append(stage.Passes, flag("snapshot-op-locations=filename="+files[i]).anchored())
		}
	}
	command := stage.Command(program, Conditions{Label: "finding a lowering", Timeout: p.Timeout})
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
func (p Planner) applyAhead(ctx context.Context, states []state, passes []Pass, timeout time.Duration) {
	var programs []string
	for _, at := range states {
		if !p.known.has(at.text, passes) && !slices.Contains(programs, at.text) {
			programs = append(programs, at.text)
		}
	}
	if len(programs) < 2 {
		return
	}
	line := Line{Stages: Stage{Tool: p.Toolchain.Opt, Args: []string{"--split-input-file"}}.with(passes)}
	file := strings.Join(programs, chunkMarker)
	timeout *= time.Duration(2 + len(file)/largeIR)
	outcome, err := line.Run(ctx, p.Pool, file, Conditions{Label: "finding a lowering", Timeout: timeout})
	chunks := strings.Split(outcome.Stdout, chunkMarker)
	if err != nil || outcome.Broke() || outcome.Stage != len(line.Stages)-1 || len(chunks) != len(programs) {
		return
	}
	refused := func(chunk string) bool { return strings.TrimSpace(chunk) == "" }
	// A pass may give an error and go on, and then there is no telling on which chunk.
	if !outcome.OK() && !slices.ContainsFunc(chunks, refused) {
		return
	}
	for i, chunk := range chunks {
		if !refused(chunk) {
			p.known.add(programs[i], passes, chunk)
		}
	}
}
