package lowering

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// ir is a program as mlir-opt prints it.
type ir struct {
	text      string
	features  features
	unlowered string // an op that the runner would refuse
}

// state is a program on its way down.
type state struct {
	ir
	taken []int // the steps so far
}

// knownIR is what passes have made of programs. Routes share most steps, and one process can work out many ahead.
type knownIR struct {
	mu      sync.Mutex
	printed map[application]string
	parsed  map[string]ir
}

type application struct{ program, passes string }

func newKnownIR() *knownIR {
	return &knownIR{printed: map[application]string{}, parsed: map[string]ir{}}
}

func applying(passes []pipeline.Pass, program string) application {
	return application{program, pipeline.PassesText(passes, 0)}
}

func (k *knownIR) has(program string, passes []pipeline.Pass) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, ok := k.printed[applying(passes, program)]
	return ok
}

// barePrint is how mlir-opt prints the op for a newline. Reading that back, it takes the next line's result for an operand.
const barePrint = " vector.print\n"

// add records what mlir-opt has printed, and returns that as it is kept.
func (k *knownIR) add(program string, passes []pipeline.Pass, printed string) string {
	text := strings.ReplaceAll(strings.TrimSpace(printed), barePrint, " vector.print punctuation <newline>\n") + "\n"
	k.mu.Lock()
	defer k.mu.Unlock()
	k.printed[applying(passes, program)] = text
	return text
}

func (k *knownIR) get(program string, passes []pipeline.Pass) (ir, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	text := k.printed[applying(passes, program)]
	if _, ok := k.parsed[text]; !ok {
		m, err := mlirtext.Parse("the output of mlir-opt", text)
		if err != nil {
			return ir{}, err
		}
		k.parsed[text] = ir{text, featuresOf(m, text), unlowered(m)}
	}
	return k.parsed[text], nil
}

// descend lowers a program step by step, looking at what is left after each.
// The last state of the path lists all the steps, a failing one included.
func (p Planner) descend(ctx context.Context, from ir, r route) ([]state, error) {
	at := state{ir: from}
	path, lookAhead := []state{at}, true
	for chosen := nextSteps(at.features, r, 0); len(chosen) > 0; chosen = nextSteps(at.features, r, chosen[len(chosen)-1]+1) {
		passes := passesOf(chosen)
		if lookAhead && !p.known.has(at.text, passes) {
			lookAhead = p.runAhead(ctx, at.text, likelySteps(at.features, r, chosen[0]))
		}
		next, err := p.insist(ctx, at.text, passes)
		if stuck, ok := errors.AsType[*StuckError](err); ok && steps[chosen[0]].rare && stuck.Outcome.LacksPass() {
			continue
		}
		taken := slices.Concat(at.taken, chosen)
		if err != nil {
			return append(path, state{at.ir, taken}), err
		}
		at = state{next, taken}
		path = append(path, at)
		if steps[chosen[0]].final {
			break
		}
	}
	if at.unlowered != "" {
		return path, &StuckError{Doing: fmt.Sprintf("no pass of the default lowering takes this %s on %s", at.unlowered, p.Toolchain)}
	}
	return path, nil
}

// insist is apply with a second chance after a crash or a timeout, since one run is no reason to give up a route.
func (p Planner) insist(ctx context.Context, program string, passes []pipeline.Pass) (ir, error) {
	next, err := p.apply(ctx, program, passes)
	if stuck, ok := errors.AsType[*StuckError](err); ok && stuck.Outcome.Broke() {
		return p.apply(ctx, program, passes)
	}
	return next, err
}

var blamedOp = regexp.MustCompile(`see current operation: [^"\n]*"([\w.]+)"`)

func (p Planner) conditions() pipeline.Conditions {
	return pipeline.Conditions{Label: "finding a lowering", Timeout: p.Timeout, Purpose: toolchain.Trial}
}

func (p Planner) apply(ctx context.Context, program string, passes []pipeline.Pass) (ir, error) {
	if p.known.has(program, passes) {
		return p.known.get(program, passes)
	}
	conditions := p.conditions()
	if len(passes) == 0 {
		conditions.Purpose = toolchain.Lookup
	}
	outcome, err := p.command(passes).Run(ctx, p.Pool, program, conditions)
	switch {
	case err != nil:
		return ir{}, err
	case outcome.OK():
		p.known.add(program, passes, outcome.Stdout)
		return p.known.get(program, passes)
	case len(passes) == 0:
		return ir{}, &StuckError{fmt.Sprintf("%s does not accept the program", p.Toolchain), outcome, true}
	}
	doing := fmt.Sprintf("%s fails", passes[0])
	if op := blamedOp.FindStringSubmatch(outcome.Stderr); op != nil {
		doing += " on " + op[1]
	}
	return ir{}, &StuckError{doing, outcome, false}
}
