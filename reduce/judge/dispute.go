package judge

import (
	"context"
	"errors"
	"fmt"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

// Outputs that differ within what the rules leave open prove nothing yet, since rounding can hide a miscompile, and can grow
// beyond what samples show. So each op is judged on the operands that it got, and a suspect one in a program of its own.

// AllowedOnTheWay is the note on a difference that the outputs alone do not show to be allowed.
const AllowedOnTheWay verdict.Remark = "It cannot be reduced, since only the values on the way show that the difference is allowed."

// OnAPart is the note on a verdict that is not on the whole input.
type OnAPart struct{ Cut setup.Cut }

func (n OnAPart) String() string {
	how := "a reduction of it"
	if n.Cut.Op != "" {
		how = fmt.Sprintf("the part of it at %s, fed by the values that it had there", n.Cut.Op)
	}
	return "The input's outputs differ where the rules leave them open, so the verdict is on " + how + "."
}

// dispute is an attempt whose verdict is still to be earned.
type dispute struct {
	Judge
	whole setup.Attempt
	tests differential.Dispute
}

// opByOp returns the attempt with the verdict that a closer look bears out.
func (j Judge) opByOp(ctx context.Context, a setup.Attempt) (setup.Attempt, error) {
	diagnosis := *a.Diagnosis
	j.Options.Announce(task.Status{
		Step: task.Reproducing, Detail: "op by op, since the outputs differ where the rules leave them open", Input: a.Request.Name,
	})
	tests, err := differential.NewDispute(ctx, diagnosis)
	if err != nil || tests.Program == nil {
		return a, err
	}
	d, m := dispute{j, a, tests}, tests.Program
	printed := passes.Outputs{
		Baseline: diagnosis.Baseline.Stdout,
		Variant:  diagnosis.Variant.Stdout,
		Rounded:  a.Tolerance != output.Tolerance{},
	}
	divergence, err := passes.FindDivergence(ctx, m, shrink.PassConfig(diagnosis, d.tests.Refuted), diagnosis.Rules(), printed)
	if err != nil {
		return a, err
	}
	if divergence.Legal {
		return allowed(a, divergence.Rules), nil
	}
	wrong, err := d.firstWrongCut(ctx, divergence)
	if divergence.Suspect != nil {
		a = suspecting(a, divergence.Suspect)
	}
	if wrong == nil && err == nil && a.Verdict == verdict.Inconclusive {
		wrong, err = d.reduceUntilWrong(ctx, m)
	}
	if wrong != nil {
		return *wrong, err
	}
	return a, err
}

func allowed(a setup.Attempt, rules []string) setup.Attempt {
	if a.Verdict == verdict.AllowedDifference {
		return a
	}
	a.Verdict, a.Reason, a.Irreducible = verdict.AllowedDifference, symptom.BothLegal(rules), true
	return a.Remarking(AllowedOnTheWay)
}

func suspecting(a setup.Attempt, op *mlirtext.Op) setup.Attempt {
	a.Verdict, a.Hopeless = verdict.Inconclusive, true
	a.Reason = verdict.Because("the outputs differ in what the rules leave open, but nothing allows what %s gives on the way, "+
		"and that does not show when the op is cut out", op.Name).Advising("Print the result of that op.")
	return a
}

// firstWrongCut tries the cuts in batches, and returns nil if none is wrong code. They are fewer where each costs more.
func (d dispute) firstWrongCut(ctx context.Context, divergence passes.Divergence) (*setup.Attempt, error) {
	const batches, mostBytes = 4, 8 << 20
	batchSize := 24
	if !d.whole.Commands.Variant.Plain() || len(d.tests.Refuted.Shortcuts()) == 0 {
		batchSize = 8
	}
	var programs, ops []string
	taken, bytes := 0, 0
	for program, op := range divergence.Cuts {
		programs = append(programs, program)
		ops = append(ops, op.Name)
		taken++
		bytes += len(program)
		if taken == batches*batchSize || bytes > mostBytes {
			break
		}
		if len(programs) == batchSize {
			if wrong, err := d.firstWrongOf(ctx, programs, ops); wrong != nil || err != nil {
				return wrong, err
			}
			programs, ops = nil, nil
		}
	}
	return d.firstWrongOf(ctx, programs, ops)
}

// firstWrongOf takes cuts in generic form, and the name of the op that each was cut at.
func (d dispute) firstWrongOf(ctx context.Context, programs, ops []string) (*setup.Attempt, error) {
	verdicts, err := d.tests.Refuted.Check(ctx, programs)
	if err != nil {
		return nil, err
	}
	for i, filtered := range verdicts {
		if !filtered.Wins() {
			continue
		}
		if wrong, err := d.judgePart(ctx, programs[i], ops[i]); wrong != nil || err != nil {
			return wrong, err
		}
	}
	return nil, nil
}

// reduceUntilWrong is for a difference that needs more of the program than a cut has, or an op that is too large for its bound to tell.
func (d dispute) reduceUntilWrong(ctx context.Context, m *mlirtext.Module) (wrong *setup.Attempt, err error) {
	const mostRounds = 40
	test := d.tests.Unexplained
	if verdicts, err := test.Check(ctx, []string{m.String()}); err != nil || !verdicts[0].Wins() {
		return nil, err
	}
	searching, stop := context.WithCancel(ctx)
	defer stop()
	judgeSmaller := func(smaller *mlirtext.Module) (err error) {
		if wrong == nil {
			wrong, err = d.judgePart(ctx, smaller.String(), "")
		}
		if wrong != nil {
			stop()
		}
		return err
	}
	config := shrink.PassConfig(*d.whole.Diagnosis, test)
	_, err = reduce.Reduce(searching, m, reduce.Options{
		Test: test, Passes: passes.All(config), Removable: passes.Removable, RunOps: shrink.RunOps(config.Entry),
		Jobs: d.Options.Pool.Jobs(), MaxRounds: mostRounds, Save: judgeSmaller,
	})
	if wrong != nil || errors.Is(err, reduce.ErrNotConfirmed) {
		return wrong, ctx.Err()
	}
	return nil, err
}

// judgePart puts a part of the input to the user's own commands, and returns nil unless it is wrong code.
func (d dispute) judgePart(ctx context.Context, program, op string) (*setup.Attempt, error) {
	generic, commands := d.tests.Open(program)
	text, err := d.whole.Diagnosis.Reader().Print(ctx, d.Options.Pool, generic, d.Options.Timeout)
	if text == "" {
		return nil, err
	}
	cut := setup.Cut{Op: op, Input: d.whole.Program.InputSize()}
	s := d.whole.Noting(OnAPart{cut})
	s.Program = s.Program.With(text)
	s.Program.Cut = &cut
	s.Commands = commands
	s.Guessed = false
	part, err := d.byOutputs(ctx, s)
	if err != nil || part.Verdict != verdict.WrongCode {
		return nil, err
	}
	return &part, nil
}
