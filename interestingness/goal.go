package interestingness

import (
	"context"
	"strings"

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

// reliable reports whether a candidate's bad side is as sure to go wrong as the input's.
func (c *Case) reliable(good, bad sanitize.Result) bool {
	if _, input := c.goal.sides(c.Replay); input.Sanitized.Status == sanitize.Clean {
		return bad.Status != sanitize.Faulty
	}
	return !garbageForZeros(good, bad) || garbageForZeros(c.Baseline.Sanitized, c.Variant.Sanitized)
}

// garbageForZeros reports whether unwritten memory, which often holds zeros, is printed where only zeros are right.
func garbageForZeros(good, bad sanitize.Result) bool {
	rest := rewriteHeaders(strings.TrimPrefix(good.Output, bad.Output), func(string) string { return "" })
	return printsGarbage(bad) && good.Status == sanitize.Clean && !strings.ContainsAny(rest, "123456789")
}

// printsGarbage reports whether a run got as far as printing memory that was never written.
func printsGarbage(r sanitize.Result) bool {
	return r.Fault != nil && r.Fault.Kind == sanitize.Uninitialised && r.Fault.Use == "printed"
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
		if verdicts != nil && (verdicts[i] == Uninteresting || verdicts[i] == Invalid) {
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
	c.recallSanitized(&r, generic, Side.agrees)
	ok, err = c.guard(ctx, &r, program)
	return r, ok, err
}

// judge is the test without any shortcut.
func (c *Case) judge(ctx context.Context, program string) (Verdict, error) {
	r, ok, err := c.replay(ctx, program)
	switch _, bad := c.goal.sides(r); {
	case err != nil:
		return Uninteresting, err
	case !ok && bad.RejectsInput():
		return Invalid, nil
	case !ok || c.goal.compiling:
		return certainly(ok), nil
	}
	c.recallSanitized(&r, program, func(s Side) bool { return s.agrees() || s.Sanitized.Status == sanitize.Faulty })
	ok, err = c.guard(ctx, &r, program)
	return certainly(ok), err
}

// recallSanitized fills in what the filter found on each side of a program, if that is of use.
func (c *Case) recallSanitized(r *Replay, program string, useful func(Side) bool) {
	baseline, variant := c.fast.sanitized(program)
	if c.goal.swapped {
		baseline, variant = variant, baseline
	}
	for side, seen := range map[*Side]sanitize.Result{&r.Baseline: baseline, &r.Variant: variant} {
		if side.Sanitized = seen; !useful(*side) {
			side.Sanitized = sanitize.Result{}
		}
	}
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

// guard reports whether a replay has the undefined behaviour that the input has, and no other.
func (c *Case) guard(ctx context.Context, r *Replay, program string) (bool, error) {
	if err := c.sanitizeSides(ctx, r, program); err != nil {
		return false, err
	}
	good, bad := c.goal.sides(*r)
	if !c.goal.allows(good.Sanitized) || !c.reliable(good.Sanitized, bad.Sanitized) {
		return false, nil
	}
	if c.goal.fault != nil || good.agrees() || !c.goal.guarded && c.Kind != UndefinedInput {
		return true, nil
	}
	line, _ := c.sideLines()
	change, err := c.instability(ctx, line, good, program)
	return good.OK() && (change == "") == c.goal.guarded, err
}
