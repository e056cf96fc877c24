package interestingness

import (
	"context"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// filterCrashes is the cheap form of the test for a compiler that crashes or
// hangs. A win ends the process, so candidates after the first stay untested.
func (c *Case) filterCrashes(ctx context.Context, m method, programs []string) ([]Verdict, error) {
	goodLine, badLine := c.sideLines()
	_, input := c.goal.sides(c.Replay)
	passes := badLine.UpTo(input.Stage).Passes()
	if _, suffix := pipeline.Difference(goodLine.Passes(), badLine.Passes()); m.lastPass {
		passes = passes[:min(len(passes), len(badLine.Passes())-suffix)]
	}
	opt := c.opt(m)
	opt.Timeout = c.config.Timeout
	wanted := func(r toolchain.Result) bool {
		if len(programs) == 1 && programs[0] == c.fast.control && !c.crashMatches(r) && c.samePassCrashes(r) {
			c.goal.wanders = true
		}
		return c.crashMatches(r)
	}

	verdicts := make([]Verdict, len(programs))
	shards := min(c.config.Pool.Jobs(), (len(programs)+leastShard-1)/leastShard)
	bounds := func(shard int) int { return shard * len(programs) / shards }
	byShard, err := untilWin(ctx, shards, shards, func(ctx context.Context, shard int) (Verdict, error) {
		statuses, found, err := opt.First(ctx, c.fast.fusion.Text(passes), programs[bounds(shard):bounds(shard+1)], wanted)
		for i, status := range statuses {
			if verdicts[bounds(shard)+i] = verdictOf(found && i == len(statuses)-1); status == batch.Invalid {
				verdicts[bounds(shard)+i] = Invalid
			}
		}
		return verdictOf(found), err
	})
	for shard, verdict := range byShard {
		if verdict == Untested {
			clear(verdicts[bounds(shard):bounds(shard+1)])
		}
	}
	return verdicts, err
}

func (c *Case) crashMatches(r toolchain.Result) bool {
	return signature(r) == c.goal.signature || c.goal.wanders && c.samePassCrashes(r)
}

func (c *Case) samePassCrashes(r toolchain.Result) bool {
	_, input := c.goal.sides(c.Replay)
	return r.Signal != 0 && r.Signal == input.Signal && passFrame(r) == passFrame(input.Result) &&
		!fatalMessage.MatchString(r.Stderr) && !fatalMessage.MatchString(input.Stderr)
}
