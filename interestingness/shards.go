package interestingness

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness/internal/batch"
)

// A process of its own is worth this many candidates for the runner or for a crash, or this much lowering.
const (
	leastShard     = 16
	leastShardTime = 200 * time.Millisecond
)

// lowerBatch runs a pipeline on programs, in as many processes as its last batch suggests are worth starting.
// One side's passes may be far slower than the other's. The timing has no bearing on the results.
func (c *Case) lowerBatch(ctx context.Context, m method, passes string, programs []string) ([]batch.Output, error) {
	s := &c.fast
	s.mu.Lock()
	expected := s.pace[passes] * float64(totalBytes(programs))
	s.mu.Unlock()
	// Half the jobs are this side's. It takes the other side's too only when it is very slow.
	worth, jobs := int(expected/leastShardTime.Seconds()), c.config.Pool.Jobs()
	shards := max(min(worth, jobs/2), min(worth/2, jobs))
	return inShards(programs, shards, func(shard []string) ([]batch.Output, error) {
		opt := c.opt(m)
		opt.Timed = func(took time.Duration) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.pace[passes] = max(took-leastShardTime/2, 0).Seconds() / float64(totalBytes(shard))
		}
		return opt.Run(ctx, passes, shard)
	})
}

func totalBytes(programs []string) int {
	total := 0
	for _, program := range programs {
		total += len(program)
	}
	return total
}

// inShards deals programs out to some calls of run, like cards, since they come sorted by size.
func inShards[T any](programs []string, count int, run func([]string) ([]T, error)) ([]T, error) {
	count = max(1, min(count, len(programs)))
	results := make([]T, len(programs))
	var tasks []func() error
	for first := range count {
		var shard []string
		for i := first; i < len(programs); i += count {
			shard = append(shard, programs[i])
		}
		tasks = append(tasks, func() error {
			part, err := run(shard)
			for i, result := range part {
				results[first+i*count] = result
			}
			return err
		})
	}
	return results, together(tasks...)
}
