package interestingness

import (
	"context"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
)

// goal is what a candidate must show to count as the same finding as the input.
type goal struct {
	// swapped is set when the baseline is the side that breaks. Everything else
	// here speaks of a good side and a bad one.
	swapped bool
	// signature is how the bad side must break, and compiling that it must do so before the runner.
	signature string
	compiling bool
	// wanders is set once the input has crashed at two places, as it may after a wild
	// write. Then the signal and the pass must agree, but not the innermost frames.
	wanders bool
	// differs asks for different outputs. Unless the input's differ in no more than
	// that, rounding and the order of lines do not count: they are other bugs, or none.
	differs, allowRounding, allowReordering bool
	// fault must stay on the good side. If there is none, guarded forbids any.
	fault   *sanitize.Fault
	guarded bool
}

func (c *Case) setGoal() {
	g := &c.goal
	switch c.Kind {
	case Crash:
		g.swapped = !c.Variant.Broke() || c.Variant.Ran && c.Baseline.Broke()
		good, bad := g.sides(c.Replay)
		g.signature, g.compiling = bad.Signature, !bad.Ran
		g.guarded = bad.Ran && good.Sanitized.Status != sanitize.Faulty
	case WrongCode, UndefinedInput:
		g.fault, g.guarded = c.Baseline.Sanitized.Fault, c.Kind == WrongCode
		g.differs = c.differ(c.Baseline.Result, c.Variant.Result)
		g.allowRounding, g.allowReordering = WithinRounding(c.Baseline.Stdout, c.Variant.Stdout), reordered(c.Baseline.Stdout, c.Variant.Stdout)
	case Accepted, NotReproduced:
	}
}

func (g goal) sides(r Replay) (good, bad Side) {
	if g.swapped {
		return r.Variant, r.Baseline
	}
	return r.Baseline, r.Variant
}

func (c *Case) sideLines() (good, bad pipeline.Line) {
	if c.goal.swapped {
		return c.config.Lines.Variant, c.config.Lines.Baseline
	}
	return c.config.Lines.Baseline, c.config.Lines.Variant
}

// runsMatch reports whether the two sides' runs are as the goal wants them.
func (c *Case) runsMatch(good, bad toolchain.Result) bool {
	switch g := c.goal; {
	case g.signature != "":
		return good.OK() && runSignature(bad) == g.signature
	case g.differs:
		return c.differ(good, bad) && (g.allowRounding || !WithinRounding(good.Stdout, bad.Stdout)) &&
			(g.allowReordering || !reordered(good.Stdout, bad.Stdout))
	}
	return true
}

// allows reports whether the good side may behave as the sanitizer found.
func (g goal) allows(r sanitize.Result) bool {
	if g.fault != nil {
		return r.Fault != nil && r.Fault.Kind == g.fault.Kind && r.Fault.Op == g.fault.Op
	}
	return !g.guarded || r.Status != sanitize.Faulty
}

// Check implements [Test].
func (c *Case) Check(ctx context.Context, programs []string) ([]Verdict, error) {
	verdicts, err := c.filter(ctx, programs)
	if err != nil || verdicts != nil && !c.careful {
		return verdicts, err
	}
	// One candidate's two lines keep two jobs busy.
	workers := c.config.Pool.Jobs()
	if !c.goal.compiling {
		workers = (workers + 1) / 2
	}
	return untilWin(ctx, workers, len(programs), func(ctx context.Context, i int) (Verdict, error) {
		if verdicts != nil && (verdicts[i] == Dull || verdicts[i] == Invalid) {
			return verdicts[i], nil
		}
		return c.judge(ctx, programs[i])
	})
}

// Confirm implements [Test], with the user's exact commands.
func (c *Case) Confirm(ctx context.Context, program string) (bool, error) {
	verdict, err := c.judge(ctx, program)
	if verdict.Wins() {
		c.fast.control = program
	} else if err == nil {
		c.careful = true
	}
	return verdict.Wins(), err
}

// Rerun runs the exact commands on a program and sanitizes it with locations.
// It reports whether the program shows what the input does. Generic is the same
// program as the search knew it.
func (c *Case) Rerun(ctx context.Context, program, generic string) (Replay, bool, error) {
	r, ok, err := c.replay(ctx, program)
	if _, bad := c.goal.sides(r); err == nil && !ok && c.goal.compiling && program != generic && c.samePassCrashes(bad.Result) {
		// If the generic form has the very crash, the same program in other words has it too.
		if _, ok, err = c.replay(ctx, generic); ok {
			c.goal.wanders = true
		}
	}
	if err != nil || !ok || c.goal.compiling {
		return r, ok, err
	}
	// Only a fault needs locations. Without one, what the filter saw will do.
	good, bad := c.fast.sanitized(generic)
	for side, seen := range map[*Side]sanitize.Result{&r.Baseline: good, &r.Variant: bad} {
		if side.Sanitized = seen; !side.agrees() {
			side.Sanitized = sanitize.Result{}
		}
	}
	if err := c.sanitizeSides(ctx, &r, program); err != nil {
		return r, false, err
	}
	goodSide, _ := c.goal.sides(r)
	ok, err = c.defined(ctx, goodSide, program)
	return r, ok, err
}

// judge is the test without any shortcut.
func (c *Case) judge(ctx context.Context, program string) (Verdict, error) {
	r, ok, err := c.replay(ctx, program)
	good, bad := c.goal.sides(r)
	switch {
	case err != nil:
		return Dull, err
	case !ok && bad.RejectsInput():
		return Invalid, nil
	case !ok || c.goal.compiling:
		return certainly(ok), nil
	}
	if good.Sanitized, _ = c.fast.sanitized(program); good.Sanitized.Status == sanitize.Unknown {
		line, _ := c.sideLines()
		if good.Sanitized, err = Sanitize(ctx, c.config.Pool, line, program, c.config.Timeout); err != nil {
			return Dull, err
		}
	}
	ok, err = c.defined(ctx, good, program)
	return certainly(ok), err
}

// replay runs the exact commands and says whether their runs match the goal.
func (c *Case) replay(ctx context.Context, program string) (r Replay, ok bool, err error) {
	_, badLine := c.sideLines()
	if c.goal.compiling {
		var bad Side
		bad.Outcome, err = badLine.Lowering().Run(ctx, c.config.Pool, program, c.conditions())
		bad.Signature = signature(bad.Result)
		if r = (Replay{Kind: c.Kind, Reason: c.Reason, Variant: bad}); c.goal.swapped {
			r.Baseline, r.Variant = r.Variant, r.Baseline
		}
		return r, c.crashMatches(bad.Result), err
	}
	if r, err = c.runBoth(ctx, program); err != nil {
		return r, false, err
	}
	r.Kind, r.Reason = c.Kind, c.Reason
	good, bad := c.goal.sides(r)
	if c.goal.signature != "" && !bad.Ran {
		return r, false, nil
	}
	// A variant that prints garbage may print the right thing by chance.
	if ok = c.runsMatch(good.Result, bad.Result); !ok && good.OK() && bad.OK() && c.goal.differs && c.Variant.Sanitized.Status != sanitize.Clean {
		r.Variant.Result, err = c.rerun(ctx, badLine, bad, program, nil)
		ok = c.runsMatch(good.Result, r.Variant.Result)
	}
	return r, ok, err
}

// defined reports whether the good side has the undefined behaviour that the input has, and no other.
func (c *Case) defined(ctx context.Context, good Side, program string) (bool, error) {
	if !c.goal.allows(good.Sanitized) {
		return false, nil
	}
	if c.goal.fault != nil || good.agrees() || !c.goal.guarded && c.Kind != UndefinedInput {
		return true, nil
	}
	line, _ := c.sideLines()
	change, err := c.instability(ctx, line, good, program)
	return good.OK() && (change == "") == c.goal.guarded, err
}
