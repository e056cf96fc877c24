package finding

import (
	"cmp"
	"context"
	"errors"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
)

// besideReader returns a command beside a baseline that only reads the program.
func besideReader(s state, command pipeline.Line) pipeline.Pair {
	reader := pipeline.Stage{Tool: cmp.Or(s.toolchain.Opt, "mlir-opt")}
	if command.Lowering().Plain() {
		reader = command.Stages[0].Bare()
	}
	return pipeline.Pair{Baseline: pipeline.Line{Stages: []pipeline.Stage{reader}}, Variant: command}
}

// tryAlone tries a command that has none to compare with. What it prints is held against the program
// run as written, and if that is wrong or not known, against a plain lowering, which anyone can run.
func tryAlone(ctx context.Context, s state, command pipeline.Line) (attempt, error) {
	a, err := diagnose(ctx, s, besideReader(s, command), false)
	c, ok := a.subject.(commands)
	if _, runs := command.Runner(); err != nil || !ok || !runs || !c.evidence.Variant.OK() || c.diagnosis.Varies {
		return a, err
	}
	switch verdict := a.result.Verdict; {
	case a.disputed: // only two commands can be compared op by op
	case verdict != interestingness.WrongCode && verdict != interestingness.NotReproduced, c.evidence.Variant.Conforms:
		return a, nil
	case a.result.Cut != nil:
		s = a.blank()
		s.result.Cut, s.result.Notes = a.result.Cut, a.result.Notes
	}
	// The command's own lowering keeps the two alike, so that the passes in which they differ are the suspects.
	unoptimised := command.Replace(func(_ int, pass pipeline.Pass) []pipeline.Pass {
		if !pass.Lowers() {
			return nil
		}
		return []pipeline.Pass{pass}
	})
	for _, baseline := range []pipeline.Line{unoptimised, {}} {
		if baseline.Empty() {
			if baseline, err = plainLowering(ctx, s); err != nil || baseline.Empty() {
				return a, err
			}
		}
		pair := pipeline.Pair{Baseline: baseline, Variant: command}
		if sameCommands(pair) {
			continue
		}
		compared, err := diagnose(ctx, s, pair, true)
		switch verdict := compared.result.Verdict; {
		case err != nil, verdict == interestingness.WrongCode && !compared.subject.(commands).evidence.Baseline.Deviates:
			return compared, err
		case verdict == interestingness.AllowedDifference && a.result.Verdict == interestingness.Inconclusive:
			return compared, nil
		}
	}
	return a, nil
}

// plainLowering returns the command that lowers and runs the program with only the passes that it needs. It is empty if there is none.
func plainLowering(ctx context.Context, s state) (pipeline.Line, error) {
	command, err := pipeline.Planner{Pool: s.options.Pool, Toolchain: s.toolchain, Timeout: s.options.Timeout}.Lowering(ctx, s.request.Program)
	if _, stuck := errors.AsType[*pipeline.StuckError](err); stuck || !command.MayRun() {
		return pipeline.Line{}, ctx.Err()
	}
	return command, err
}
