package side

import (
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// Batcher is what the batched sides of one pair of commands share: how their passes fuse, and work already done.
type Batcher struct {
	Machine
	Fusion *pipeline.Fusion

	mu          sync.Mutex
	pace        map[string]float64 // seconds for each byte of the last batch, by pipeline
	interpreted map[batch.Digest]sanitize.Result
	cachedBytes int
	sharedKey   batch.Digest
	shared      func() ([]batch.Output, error)
}

// NewBatcher returns a batcher for commands that fuse.
func NewBatcher(m Machine, fusion *pipeline.Fusion) *Batcher {
	return &Batcher{Machine: m, Fusion: fusion, pace: map[string]float64{}, interpreted: map[batch.Digest]sanitize.Result{}}
}

// Method is a set of shortcuts on top of fusing stages and batching programs.
type Method struct {
	Nested    bool // lower programs as inner modules of one
	Interpret bool // take their output from the interpreter
	Merged    bool // run the rest in one runner
	Verify    bool // after every pass
	Fresh     bool // see [batch.Opt]
	// MaxSteps limits the interpreter, and Endless says that a program which takes more would never end.
	MaxSteps int64
	Endless  bool
}

// leastShard is the number of programs for which a runner is worth a process of its own.
const leastShard = 16

// leastShardTime is the amount of lowering that is.
const leastShardTime = 50 * time.Millisecond

func (b *Batcher) opt(m Method) batch.Opt {
	opt := batch.Opt{Pool: b.Pool, Stage: b.Fusion.Opt, Label: "mlir-opt, batched", Timeout: 2 * b.Timeout}
	opt.Verify, opt.Fresh = m.Verify, m.Fresh
	if m.Nested {
		opt.Layout = batch.Nested
	}
	return opt
}

// Lower runs passes on programs, in as many processes as their last batch suggests are worth starting.
// One side's passes may be far slower than the other's. The timing has no bearing on the results.
func (b *Batcher) Lower(ctx context.Context, m Method, passes []pipeline.Pass, programs []string) ([]batch.Output, error) {
	text := b.Fusion.Text(passes)
	b.mu.Lock()
	expected := b.pace[text] * float64(TotalBytes(programs))
	b.mu.Unlock()
	return inShards(ctx, programs, b.shardsFor(expected), func(ctx context.Context, shard []string) ([]batch.Output, error) {
		opt := b.opt(m)
		opt.Timed = func(took time.Duration) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.pace[text] = max(took-leastShardTime/2, 0).Seconds() / float64(TotalBytes(shard))
		}
		return opt.Run(ctx, batch.Tasks(text, shard))
	})
}

// shardsFor returns how many processes some seconds of lowering are worth.
// Half the jobs are other work's, such as the other side's. It takes those too only when it is very slow.
func (b *Batcher) shardsFor(seconds float64) int {
	worth, jobs := int(seconds/leastShardTime.Seconds()), b.Pool.Jobs()
	return max(min(worth, jobs/2), min(worth/2, jobs))
}

// lowerOnce is [Batcher.Lower] for work that both sides ask for at the same time.
func (b *Batcher) lowerOnce(ctx context.Context, m Method, passes []pipeline.Pass, programs []string) ([]batch.Output, error) {
	hash := sha256.New()
	for _, text := range append([]string{b.Fusion.Text(passes)}, programs...) {
		_, _ = io.WriteString(hash, text)
	}
	b.mu.Lock()
	work := b.shared
	if key := batch.Digest(hash.Sum(nil)); work == nil || key != b.sharedKey {
		work = sync.OnceValues(func() ([]batch.Output, error) { return b.Lower(ctx, m, passes, programs) })
		b.sharedKey, b.shared = key, work
	} else {
		b.shared = nil // this is the second side
	}
	b.mu.Unlock()
	return work()
}

// Compilation is a command, and the outcome that is to get what it makes of a program.
type Compilation struct {
	Command pipeline.Command
	Into    *outcome.Outcome
}

// LowerEach compiles one program, in generic form, by each of some commands. Opt stands in for their tools.
func (b *Batcher) LowerEach(ctx context.Context, opt pipeline.Stage, program string, compilations ...Compilation) error {
	if len(compilations) == 0 {
		return nil
	}
	pipelines := make([]string, len(compilations))
	for i, c := range compilations {
		pipelines[i] = b.Fusion.Text(c.Command.Passes())
	}
	trying := b.opt(Method{Nested: true, Verify: true})
	trying.Stage, trying.Label = opt, "mlir-opt, trying passes"
	b.mu.Lock()
	slowestPace := slices.Max(append(slices.Collect(maps.Values(b.pace)), 0))
	b.mu.Unlock()
	// The estimate is rough, and another release's tool has yet to be loaded, so a few commands always share a process.
	const fewestInAShard = 4
	shards := min(b.shardsFor(slowestPace*float64(len(program)*len(pipelines))), len(pipelines)/fewestInAShard)
	outputs, err := inShards(ctx, pipelines, shards, func(ctx context.Context, shard []string) ([]batch.Output, error) {
		return trying.Run(ctx, batch.Pipelines(program, shard))
	})
	for i, output := range outputs {
		lowered(compilations[i].Into, output, compilations[i].Command, "")
	}
	return err
}

// maxCachedBytes bounds the outputs that are remembered.
const maxCachedBytes = 64 << 20

// interpret runs lowered code, or recalls what the same code did.
func (b *Batcher) interpret(ctx context.Context, code batch.Digest, lowered string, opts sanitize.Options) (sanitize.Result, error) {
	b.mu.Lock()
	result, known := b.interpreted[code]
	b.mu.Unlock()
	if known {
		return result, nil
	}
	result, err := Interpret(ctx, b.Pool, lowered, opts)
	if err != nil {
		return result, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cachedBytes += len(result.Output) + 256
	if b.cachedBytes > maxCachedBytes {
		clear(b.interpreted)
		b.cachedBytes = 0
	}
	b.interpreted[code] = result
	return result, nil
}

// TotalBytes adds up the lengths of some programs, as a tool gets them.
func TotalBytes(programs []string) int {
	total := 0
	for _, program := range programs {
		total += abbrev.Len(program)
	}
	return total
}

// inShards deals programs out to some calls of run, like cards, since they come sorted by size.
func inShards[T any](ctx context.Context, programs []string, count int, run func(context.Context, []string) ([]T, error)) ([]T, error) {
	count = max(1, min(count, len(programs)))
	results := make([]T, len(programs))
	var tasks []together.Task
	for first := range count {
		var shard []string
		for i := first; i < len(programs); i += count {
			shard = append(shard, programs[i])
		}
		tasks = append(tasks, func(ctx context.Context) error {
			part, err := run(ctx, shard)
			for i, result := range part {
				results[first+i*count] = result
			}
			return err
		})
	}
	return results, together.Run(ctx, tasks...)
}
