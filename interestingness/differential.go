package interestingness

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
)

// candidate is a program on its way through both sides. It is in play while its verdict is Untested.
type candidate struct {
	verdict Verdict
	texts   [2]string // of the good side and the bad
	digests [2]batch.Digest
}

const goodSide, badSide = 0, 1

// filterRuns is the cheap form of the test for findings that show when the program is run.
func (c *Case) filterRuns(ctx context.Context, m method, programs []string) ([]Verdict, error) {
	candidates := make([]*candidate, len(programs))
	for i, program := range programs {
		candidates[i] = &candidate{texts: [2]string{program, program}}
	}
	if err := c.lower(ctx, m, candidates); err != nil {
		return nil, err
	}
	if err := c.settle(ctx, m, candidates); err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(programs))
	for i, cand := range candidates {
		if verdicts[i] = cand.verdict; cand.verdict == Interesting {
			c.fast.winners[sha256.Sum256([]byte(programs[i]))] = cand.digests
		}
	}
	return verdicts, nil
}

// settle gives a verdict to each lowered candidate that has none.
func (c *Case) settle(ctx context.Context, m method, candidates []*candidate) error {
	tasks := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(c.config.Pool.Jobs())
	for _, cand := range inPlay(candidates) {
		tasks.Go(func() error { return c.interpretSides(ctx, m, cand) })
	}
	if err := tasks.Wait(); err != nil {
		return err
	}
	return c.runSides(ctx, m, inPlay(candidates))
}

func inPlay(candidates []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(cand *candidate) bool { return cand.verdict != Untested })
}

// lower takes both sides of the candidates down to the LLVM dialect.
func (c *Case) lower(ctx context.Context, m method, candidates []*candidate) error {
	goodLine, badLine := c.sideLines()
	good, bad := goodLine.Passes(), badLine.Passes()
	if !m.staged {
		return c.advance(ctx, m, candidates, good, bad)
	}
	prefix, suffix := pipeline.Difference(good, bad)
	for _, step := range [][2][]pipeline.Pass{
		{good[:prefix], good[:prefix]},
		{good[prefix : len(good)-suffix], bad[prefix : len(bad)-suffix]},
		{good[len(good)-suffix:], good[len(good)-suffix:]},
	} {
		if len(step[goodSide])+len(step[badSide]) == 0 {
			continue
		}
		if err := c.advance(ctx, m, inPlay(candidates), step[goodSide], step[badSide]); err != nil {
			return err
		}
		// Sides that agree once their passes no longer differ will agree to the end.
		for _, cand := range inPlay(candidates) {
			if !slices.EqualFunc(step[goodSide], step[badSide], pipeline.Pass.Same) && c.sameOnBothSides(cand) {
				cand.verdict = Uninteresting
			}
		}
	}
	return nil
}

func (c *Case) sameOnBothSides(cand *candidate) bool {
	cand.digests = [2]batch.Digest{batch.DigestOf(cand.texts[goodSide]), batch.DigestOf(cand.texts[badSide])}
	goodLine, badLine := c.sideLines()
	goodRunner, _ := goodLine.Runner()
	badRunner, _ := badLine.Runner()
	return cand.digests[goodSide] == cand.digests[badSide] && slices.Equal(goodRunner.Args, badRunner.Args) &&
		(c.goal.differs || c.goal.signature != "")
}

// advance runs each side's passes. Work that both sides share is done once.
func (c *Case) advance(ctx context.Context, m method, candidates []*candidate, good, bad []pipeline.Pass) error {
	passes := [2]string{c.fast.fusion.Text(good), c.fast.fusion.Text(bad)}
	sides := 2
	if passes[goodSide] == passes[badSide] && !slices.ContainsFunc(candidates, func(cand *candidate) bool { return cand.texts[0] != cand.texts[1] }) {
		sides = 1
	}
	var outputs [2][]batch.Output
	var tasks []func() error
	for side := range sides {
		programs := make([]string, len(candidates))
		for i, cand := range candidates {
			programs[i] = cand.texts[side]
		}
		tasks = append(tasks, func() (err error) {
			outputs[side], err = c.lowerBatch(ctx, m, passes[side], programs)
			return err
		})
	}
	if err := together(tasks...); err != nil {
		return err
	}
	for i, cand := range candidates {
		goodOutput, badOutput := outputs[goodSide][i], outputs[sides-1][i]
		cand.texts = [2]string{goodOutput.Text, badOutput.Text}
		switch {
		case goodOutput.Status == batch.Invalid:
			cand.verdict = Invalid
		case goodOutput.Status != batch.Done || badOutput.Status != batch.Done:
			cand.verdict = Uninteresting
		}
	}
	return nil
}

// Step budgets for candidates. Beyond slowSteps the runner is the faster of the two.
const leastSteps, slowSteps = 200_000, 4_000_000

// budget returns how long a candidate is interpreted, and whether one that takes longer is in an endless loop.
func (c *Case) budget() (steps int64, endless bool) {
	good, _ := c.goal.sides(c.Replay)
	if good.Sanitized.Status == sanitize.Unknown || good.Sanitized.Steps > slowSteps {
		return slowSteps, false
	}
	return max(leastSteps, 4*good.Sanitized.Steps), true
}

// interpretSides settles a candidate, unless that takes the runner.
func (c *Case) interpretSides(ctx context.Context, m method, cand *candidate) error {
	if c.sameOnBothSides(cand) {
		cand.verdict = Uninteresting
		return nil
	}
	good, err := c.interpretSide(ctx, cand, goodSide)
	if err != nil {
		return err
	}
	_, endless := c.budget()
	switch {
	case good.NotLowered || good.Status == sanitize.Aborted || good.OutOfSteps && endless:
		cand.verdict = Uninteresting
	case good.Status != sanitize.Unknown && !c.goal.allows(good):
		cand.verdict = Uninteresting
	case good.Status == sanitize.Faulty && !c.goal.differs:
		cand.verdict = Interesting
	}
	if cand.verdict != Untested || good.Status != sanitize.Clean || !m.interpret {
		return nil
	}
	bad, err := c.interpretSide(ctx, cand, badSide)
	_, input := c.goal.sides(c.Replay)
	switch {
	case bad.Status == sanitize.Clean:
		cand.verdict = verdictOf(c.runsMatch(toolchain.Result{Stdout: good.Output}, toolchain.Result{Stdout: bad.Output}))
	case bad.NotLowered:
		cand.verdict = Uninteresting
	case bad.OutOfSteps && endless:
		cand.verdict = verdictOf(input.Limit != "")
	case !c.reliable(good, bad):
		cand.verdict = Uninteresting
	case printsGarbage(bad) && c.goal.differs:
		cand.verdict = Interesting
	}
	return err
}

func (c *Case) interpretSide(ctx context.Context, cand *candidate, side int) (sanitize.Result, error) {
	if result, ok := c.fast.recall(cand.digests[side]); ok {
		return result, nil
	}
	opts := optionsFor(c.runner)
	opts.MaxSteps, _ = c.budget()
	result, err := interpret(ctx, c.config.Pool, cand.texts[side], opts)
	if err == nil {
		c.fast.remember(cand.digests[side], result)
	}
	return result, err
}

// runSides settles candidates with the real runner.
func (c *Case) runSides(ctx context.Context, m method, candidates []*candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	var results [2][]toolchain.Result
	run := func(side int, line pipeline.Line) func() error {
		stage, _ := line.Runner()
		runner := batch.Runner{Pool: c.config.Pool, Stage: stage, Timeout: c.config.Timeout, Merged: m.merged}
		programs := make([]string, len(candidates))
		for i, cand := range candidates {
			programs[i] = cand.texts[side]
		}
		return func() (err error) {
			results[side], err = inShards(programs, min(c.config.Pool.Jobs()/2, len(programs)/leastShard), func(shard []string) ([]toolchain.Result, error) {
				return runner.Run(ctx, shard)
			})
			return err
		}
	}
	good, bad := c.sideLines()
	if err := together(run(goodSide, good), run(badSide, bad)); err != nil {
		return err
	}
	for i, cand := range candidates {
		cand.verdict = verdictOf(c.runsMatch(results[goodSide][i], results[badSide][i]))
	}
	return nil
}
