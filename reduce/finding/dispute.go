package finding

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// Outputs that differ within what the rules leave open prove nothing yet, since rounding can hide a miscompile, and can grow
// beyond what samples show. So each op is judged on the operands that it got, and a suspect one in a program of its own.

// Cut says that the program is a part of the input, which was cut out since the outputs of the whole decide nothing.
type Cut struct {
	// Op is the one that it was cut at. It is empty if it was found by reducing.
	Op    string `json:"op,omitempty"`
	Input Size   `json:"input"`
}

// dispute is an attempt whose verdict is still to be earned.
type dispute struct {
	attempt
	commands
	tests interestingness.Dispute
}

// settle returns the attempt with the verdict that a closer look bears out.
func settle(ctx context.Context, a attempt) (attempt, error) {
	c, ok := a.subject.(commands)
	if !ok || !c.diagnosis.Disputed() {
		return a, nil
	}
	m, err := mlirtext.Parse(a.request.Name, c.diagnosis.Generic)
	if err != nil {
		return a, err
	}
	a.announce(Reproducing, "op by op, since the outputs differ where the rules leave them open")
	d := dispute{attempt: a, commands: c}
	if d.tests, err = interestingness.NewDispute(ctx, c.diagnosis); err != nil {
		return a, err
	}
	m.Normalize()
	printed := passes.Outputs{Baseline: c.evidence.Baseline.Stdout, Variant: c.evidence.Variant.Stdout}
	divergence, err := passes.FindDivergence(ctx, m, d.configFor(d.tests.Refuted), c.diagnosis.Rules(), printed)
	if err != nil {
		return a, err
	}
	if divergence.Legal {
		return d.allowed(divergence.Rules), nil
	}
	if wrong, found, err := d.firstWrongCut(ctx, divergence); found || err != nil {
		return wrong, err
	}
	if divergence.Suspect != nil {
		d.attempt = d.suspecting(divergence.Suspect)
	}
	if d.result.Verdict != interestingness.Inconclusive {
		return d.attempt, nil
	}
	return d.reduceUntilWrong(ctx, m)
}

func (d dispute) configFor(test *interestingness.Differential) passes.Config {
	d.test = test
	return d.commands.passConfig(passes.Config{})
}

func (d dispute) allowed(rules []string) attempt {
	a := d.attempt
	if a.result.Verdict != interestingness.AllowedDifference {
		a.subject, a.result.Verdict, a.result.Reason = nil, interestingness.AllowedDifference, interestingness.BothLegal(rules)
		a.state = a.noting("It cannot be reduced, since only the values on the way show that the difference is allowed.")
	}
	return a
}

func (d dispute) suspecting(op *mlirtext.Op) attempt {
	a := d.attempt
	a.subject, a.hopeless, a.result.Verdict = nil, true, interestingness.Inconclusive
	a.result.Reason = fmt.Sprintf("the outputs differ in what the rules leave open, but nothing allows what %s gives on the way, "+
		"and that does not show when the op is cut out\n  Print the result of that op.", op.Name)
	return a
}

// firstWrongCut tries the cuts in batches. They are fewer where each takes the user's own commands.
func (d dispute) firstWrongCut(ctx context.Context, divergence passes.Divergence) (_ attempt, found bool, err error) {
	const batches, mostBytes = 4, 8 << 20
	batchSize := 24
	if len(d.tests.Refuted.Shortcuts()) == 0 {
		batchSize = 8
	}
	var batch []cutProgram
	taken, bytes := 0, 0
	for program, op := range divergence.Cuts {
		batch = append(batch, cutProgram{program, op.Name})
		taken++
		bytes += len(program)
		if taken == batches*batchSize || bytes > mostBytes {
			break
		}
		if len(batch) == batchSize {
			if wrong, found, err := d.firstWrongOf(ctx, batch); found || err != nil {
				return wrong, found, err
			}
			batch = nil
		}
	}
	return d.firstWrongOf(ctx, batch)
}

// cutProgram is a part of the input in generic form, with the name of the op that it was cut at.
type cutProgram struct{ text, op string }

func (d dispute) firstWrongOf(ctx context.Context, cuts []cutProgram) (_ attempt, found bool, err error) {
	var programs []string
	for _, cut := range cuts {
		programs = append(programs, cut.text)
	}
	verdicts, err := d.tests.Refuted.Check(ctx, programs)
	if err != nil {
		return d.attempt, false, err
	}
	for i, verdict := range verdicts {
		if !verdict.Wins() {
			continue
		}
		if wrong, found, err := d.judgePart(ctx, cuts[i].text, cuts[i].op); found || err != nil {
			return wrong, found, err
		}
	}
	return d.attempt, false, nil
}

// reduceUntilWrong is for a difference that needs more of the program than a cut has, or an op that is too large for its bound to tell.
func (d dispute) reduceUntilWrong(ctx context.Context, m *mlirtext.Module) (attempt, error) {
	const mostRounds = 40
	test := d.tests.Unexplained
	if verdicts, err := test.Check(ctx, []string{m.String()}); err != nil || !verdicts[0].Wins() {
		return d.attempt, err
	}
	wrong := d.attempt
	searching, stop := context.WithCancel(ctx)
	defer stop()
	judge := func(smaller *mlirtext.Module) error {
		part, found, err := d.judgePart(ctx, smaller.String(), "")
		if found && !wrong.showsBug() {
			wrong = part
			stop()
		}
		return err
	}
	config := d.configFor(test)
	_, err := reduce.Reduce(searching, m, reduce.Options{
		Test: test, Passes: passes.All(config), Removable: passes.Removable, RunOps: runOps(config.Entry),
		Jobs: d.options.Pool.Jobs(), MaxRounds: mostRounds, Save: judge,
	})
	if wrong.showsBug() || errors.Is(err, reduce.ErrNotConfirmed) {
		return wrong, ctx.Err()
	}
	return wrong, err
}

// judgePart puts a part of the input to the user's own commands, and reports whether it is wrong code.
func (d dispute) judgePart(ctx context.Context, generic, op string) (_ attempt, found bool, err error) {
	program, err := d.diagnosis.Reader().Print(ctx, d.options.Pool, generic, d.options.Timeout)
	if program == "" {
		return d.attempt, false, err
	}
	s := d.blank()
	s.request.Name, s.request.Embedded, s.request.Program = PortableFile, true, strings.TrimSpace(program)+"\n"
	s.result.Program, s.result.Notes = s.request.Program, d.result.Notes
	part, err := diagnoseWhole(ctx, s, d.diagnosis.Commands, false)
	if err != nil || part.result.Verdict != interestingness.WrongCode {
		return d.attempt, false, err
	}
	part.result.Cut = &Cut{Op: op, Input: sizeOf(d.request.Program, d.generic)}
	how := "a reduction of it"
	if op != "" {
		how = "the part of it at " + op + ", fed by the values that it had there"
	}
	part.state = part.noting("The input's outputs differ where the rules leave them open, so the verdict is on " + how + ".")
	return part, true, nil
}
