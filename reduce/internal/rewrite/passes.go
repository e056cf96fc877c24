package rewrite

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
)

// history is the IR that some passes make of a program, one after another. It is computed as it is asked for.
type history struct {
	Tools
	command pipeline.Command // has no runner
	after   map[int]ir       // by the number of passes that have run
	// logging has a pass that runs alone log what it does, which saves a process if it turns out to be at fault.
	logging bool
}

func (t Tools) historyOf(command pipeline.Command, start ir) history {
	return history{Tools: t, command: command.Lowering(), after: map[int]ir{0: start}}
}

func (c history) length() int { return len(c.command.Passes()) }

func (c history) at(ctx context.Context, place int) (ir, error) {
	if known, ok := c.after[place]; ok {
		return known, nil
	}
	from := place
	for from > 0 && c.after[from].text == "" {
		from--
	}
	stages := slices.DeleteFunc(c.command.Slice(from, place).Stages, func(s pipeline.Stage) bool { return len(s.Passes) == 0 })
	made, err := c.advance(ctx, c.after[from].text, stages, c.logging && place == from+1)
	if err == nil {
		c.after[place] = made
	}
	return made, err
}

func (c history) advance(ctx context.Context, program string, stages []pipeline.Stage, logged bool) (ir, error) {
	if logged { // a failure may be the logger's, which prints ops that are half rewritten
		if made, err := c.run(ctx, program, stages, "--log-actions-to="+logFile); made.text != "" || err != nil {
			return made, err
		}
	}
	return c.run(ctx, program, stages)
}

// boundary narrows a span of the history. Bad may lie one past its end.
func (c history) boundary(ctx context.Context, good, bad int, judge judge, hints []int) (int, int, error) {
	return minimize.Boundary(good, bad, func(place int) (minimize.Answer, error) {
		made, err := c.at(ctx, place)
		if err != nil {
			return minimize.Unknown, err
		}
		return judge(ctx, made)
	}, hints)
}

// stepAt returns the step that the pass after a place takes, which must have been reached.
func (c history) stepAt(place int, judge judge) step {
	return step{Tools: c.Tools, stage: stagesOf(c.command)[place], before: c.after[place], after: c.after[place+1], judge: judge}
}

var dumpedPipeline = regexp.MustCompile(`(?s)Pass Manager with \d+ passes:\s*(builtin\.module\(.*)`)

// partsOf returns the passes that a named pipeline consists of, as far as the tool prints them.
func (t Tools) partsOf(ctx context.Context, stage pipeline.Stage) ([]pipeline.Pass, error) {
	dump, err := t.run(ctx, "", []pipeline.Stage{stage}, "--dump-pass-pipeline")
	match := dumpedPipeline.FindStringSubmatch(dump.ending.Stderr)
	if err != nil || match == nil {
		return nil, err
	}
	parts, _ := pipeline.ParsePipeline(wholePasses(match[1]))
	return parts, nil
}

// wholePasses returns a pipeline without what follows it.
// If it breaks off, as where MLIR 20 crashes in printing an option, the last pass is left out.
func wholePasses(dump string) string {
	dump = strings.Join(strings.Fields(dump), " ")
	whole, nests, inOptions := "", 0, 0
	for i, c := range dump {
		switch {
		case c == '{':
			inOptions++
		case c == '}':
			inOptions--
		case inOptions > 0:
		case c == '(':
			nests++
		case c == ')' && nests == 1:
			return dump[:i+1]
		case c == ')':
			nests--
		case c == ',':
			whole = dump[:i] + strings.Repeat(")", nests)
		}
	}
	return whole
}
