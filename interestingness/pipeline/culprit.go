package pipeline

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/toolchain"
)

// Culprit is the pass at which a command fails.
type Culprit struct {
	Pass
	// Index is its place in [Line.Passes]. It is -1, with no pass, if the tool already fails as it reads the program.
	Index int
	// LeavesInvalidIR says that the pass itself ends well, and the IR after it is then refused.
	LeavesInvalidIR bool
}

// FindCulprit bisects a plain command that has failed on a program. Readable says that the tool
// is known to read the program, and same whether another run fails in that way.
func FindCulprit(ctx context.Context, pool *toolchain.Pool, l Line, program string, c Conditions, failed Outcome, readable bool, same func(Outcome) bool) (Culprit, error) {
	earlier, stage := Line{Stages: l.Stages[:failed.Stage]}, l.Stages[failed.Stage]
	if earlier.Plain() {
		before, err := earlier.Run(ctx, pool, program, c)
		if err != nil {
			return Culprit{}, err
		}
		program = before.Stdout
	}
	run := func(passes int, args ...string) (Outcome, error) {
		s := stage
		s.Passes, s.Args = stage.Passes[:passes], slices.Concat(s.Args, args)
		return Line{Stages: []Stage{s}}.Run(ctx, pool, program, c)
	}
	// So many passes are known to end well, where -1 is not even none, and so many to fail.
	fine, failing := -1, len(stage.Passes)
	if readable && failed.Stage == 0 && failing > 0 {
		fine = 0
	}
	for failing-fine > 1 {
		middle := (fine + failing + 1) / 2
		outcome, err := run(middle)
		if err != nil {
			return Culprit{}, err
		}
		if same(outcome) {
			failing = middle
		} else {
			fine = middle
		}
	}
	culprit := Culprit{Index: len(earlier.Passes()) + failing - 1}
	if culprit.Index < 0 {
		return culprit, nil
	}
	// With no pass of its own, a later stage refuses what the one before it printed.
	if culprit.Pass, culprit.LeavesInvalidIR = l.Passes()[culprit.Index], failing == 0; failing == 0 || failed.Broke() {
		return culprit, nil
	}
	stage.Args = stage.Bare().Args
	// IR that is broken enough, as by a null operand, crashes the printer.
	unverified, err := run(failing, "--verify-each=false")
	culprit.LeavesInvalidIR = unverified.OK() || unverified.Signal != 0
	return culprit, err
}
