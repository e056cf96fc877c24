package pipeline

import (
	"context"
	"regexp"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Culprit is the pass at which a command fails.
type Culprit struct {
	Pass
	// Index is its place in [Command.Passes]. It is -1, with no pass, if a tool fails as it reads what no pass has broken.
	Index int
	// LeavesInvalidIR says that the pass itself ends well, and the IR after it is then refused.
	LeavesInvalidIR bool
}

// FindCulprit bisects a plain command that has failed on a program. Readable says that the tool
// is known to read the program, and same whether another run fails in that way.
func FindCulprit(
	ctx context.Context, pool *toolchain.Pool, l Command, program string, c Conditions,
	failed Outcome, readable bool, same func(Outcome) bool,
) (Culprit, error) {
	if !failed.Broke() { // the addresses of a fork may hide a crash every time
		c.Purpose = toolchain.Lookup
	}
	earlier, stage := Command{Stages: l.Stages[:failed.Stage]}, l.Stages[failed.Stage]
	if earlier.Plain() {
		before, err := earlier.Run(ctx, pool, program, c)
		if err != nil {
			return Culprit{}, err
		}
		program = before.Stdout
	}
	known := readable && failed.Stage == 0
	if !failed.Broke() && (len(stage.Passes) > 1 || !known) {
		if culprit, ok, err := askForCulprit(ctx, pool, stage, program, c); ok || err != nil {
			culprit.Index += len(earlier.Passes())
			return culprit, err
		}
	}
	run := func(passes int, args ...string) (Outcome, error) {
		s := stage
		s.Passes, s.Args = stage.Passes[:passes], slices.Concat(s.Args, args)
		return Command{Stages: []Stage{s}}.Run(ctx, pool, program, c)
	}
	// Invariant: the first `good` passes succeed and the first `bad` fail. good is -1 until parsing is known to succeed.
	good := -1
	if known && len(stage.Passes) > 0 {
		good = 0
	}
	_, bad, err := minimize.Boundary(good, len(stage.Passes), func(passes int) (minimize.Answer, error) {
		outcome, err := run(passes)
		if same(outcome) {
			return minimize.Bad, err
		}
		return minimize.Good, err
	}, []int{1}) // the pass under test often comes first
	if err != nil {
		return Culprit{}, err
	}
	culprit := Culprit{Index: len(earlier.Passes()) + bad - 1}
	if culprit.Index < 0 {
		return culprit, nil
	}
	// With no pass of its own, a later stage refuses what the one before it printed. It may only lack a dialect or an option.
	if bad == 0 && !failed.Broke() {
		writer := Command{Stages: []Stage{earlier.Stages[failed.Stage-1].Bare()}}
		if reread, err := writer.Run(ctx, pool, program, c); err != nil || reread.OK() {
			return Culprit{Index: -1}, err
		}
	}
	culprit.Pass, culprit.LeavesInvalidIR = l.Passes()[culprit.Index], bad == 0
	if bad == 0 || failed.Broke() {
		return culprit, nil
	}
	stage.Args = stage.Bare().Args
	// IR that is broken enough, as by a null operand, crashes the printer.
	unverified, err := run(bad, "--verify-each=false")
	culprit.LeavesInvalidIR = unverified.OK() || unverified.Signal != 0
	return culprit, err
}

// failedPass matches the banner of --mlir-print-ir-after-failure, which has changed with LLVM 24.
var failedPass = regexp.MustCompile(`(?m)^// -----// IR Dump After .*? Failed(?: \(|: )([\w.-]+)`)

// FailedPass returns the innermost pass that a run with --mlir-print-ir-after-failure names, or "".
func (o Outcome) FailedPass() string {
	return append(failedPass.FindStringSubmatch(o.Stderr), "", "")[1]
}

// askForCulprit has the tool name the pass that gives an error, with the verifier and without. That
// is quicker than bisecting, but says nothing if several passes have that name, or it is a part of a pipeline.
func askForCulprit(ctx context.Context, pool *toolchain.Pool, stage Stage, program string, c Conditions) (Culprit, bool, error) {
	names, err := iter.MapErr([]string{"--verify-each=true", "--verify-each=false"}, func(verify *string) (string, error) {
		s := stage
		s.Args = slices.Concat(stage.Bare().Args, []string{*verify, "--mlir-print-ir-after-failure", "--mlir-disable-threading"})
		outcome, err := Command{Stages: []Stage{s}}.Run(ctx, pool, program, c)
		return outcome.FailedPass(), err
	})
	if err != nil {
		return Culprit{}, false, err
	}
	named := func(p Pass) bool { return p.Name == names[0] }
	i := slices.IndexFunc(stage.Passes, named)
	if i < 0 || slices.ContainsFunc(stage.Passes[i+1:], named) {
		return Culprit{}, false, nil
	}
	return Culprit{stage.Passes[i], i, names[1] != names[0]}, true, nil
}
