package lowering

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
)

// Survey is the way of a program down to LLVM.
type Survey struct {
	// Levels holds the program as it is, and after each step of a lowering that brings in a dialect
	// or an op with regions which no earlier level has. Each is as mlir-opt prints it.
	Levels []string
	// Lowering lowers and runs the program. It is empty if that cannot be done.
	Lowering pipeline.Command
	// Stuck says where the first route that does not get there has ended, or is nil.
	Stuck *StuckError
}

// Survey lowers a program by each of its routes. If the toolchain does not read it, the error is a [*StuckError].
func (p Planner) Survey(ctx context.Context, program string) (Survey, error) {
	p.known = newKnownIR()
	start, runner, err := p.start(ctx, program)
	if err != nil {
		return Survey{}, err
	}
	survey, seen := Survey{Levels: []string{start.text}}, constructsOf(start.text)
	for i, r := range routesFor(start.features) {
		if i > 0 && r == sparsifierRoute {
			continue // it goes all the way in one step
		}
		path, err := p.descend(ctx, start, r)
		stuck, isStuck := errors.AsType[*StuckError](err)
		if err != nil && !isStuck {
			return Survey{}, err
		}
		survey.Stuck = cmp.Or(survey.Stuck, stuck)
		if taken := path[len(path)-1].taken; err == nil && runner != nil && survey.Lowering.Empty() {
			survey.Lowering = p.command(passesOf(taken), p.runnerAfter(runner, taken)...)
		}
		for _, at := range path {
			if at.features["llvm"] && !start.features["llvm"] {
				break
			}
			before := len(seen)
			maps.Copy(seen, constructsOf(at.text))
			if len(seen) > before {
				survey.Levels = append(survey.Levels, at.text)
			}
		}
	}
	return survey, nil
}

// constructsOf returns the dialects of a program, and its ops that have regions.
func constructsOf(text string) map[string]bool {
	constructs := map[string]bool{}
	m, err := mlirtext.Parse("", text)
	if err != nil {
		return constructs
	}
	for op := range m.Ops() {
		constructs[op.Dialect()] = true
		if len(op.Regions) > 0 {
			constructs[op.Name] = true
		}
	}
	return constructs
}
