package lowering

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	concurrent "github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/output"
)

// Screened is [Planner.Placements] with many places lowered in one process and then interpreted.
// A place is left out if both sides compile to the same code as at an earlier one that is not alike.
func (p Planner) Screened(ctx context.Context, program string, passes []pipeline.Pass) iter.Seq2[Placement, error] {
	return func(yield func(Placement, error) bool) {
		s := screen{Planner: p, lowered: map[batch.Task]*code{}, codes: map[[sha256.Size]byte]*code{}, seen: map[[2]*code]bool{}}
		for candidates, err := range p.candidates(ctx, program, passes) {
			var places []Placement
			if err == nil {
				places, err = s.places(ctx, candidates)
			}
			if err != nil {
				yield(Placement{}, err)
				return
			}
			for _, place := range places {
				if !yield(place, nil) {
					return
				}
			}
		}
	}
}

const (
	// screeningSteps is about as much interpreting as the exact commands of a place would cost.
	screeningSteps = 20_000_000
	// shardBytes is the amount of IR that is worth a process of its own.
	shardBytes = 100 << 10
	// A batch gets this long to lower, and as much again for each shardBytes of it.
	screeningTime = 3 * time.Second
)

type screen struct {
	Planner
	lowered map[batch.Task]*code // nil if the job fails
	codes   map[[sha256.Size]byte]*code
	seen    map[[2]*code]bool
}

// code is a program in the LLVM dialect, which is interpreted when that is first asked for.
type code struct{ run func() sanitize.Result }

func (s screen) places(ctx context.Context, candidates []candidate) ([]Placement, error) {
	if err := s.lower(ctx, candidates); err != nil {
		return nil, err
	}
	verdicts := concurrent.Map(candidates, func(c *candidate) bool { return alike(s.lowered[c.baseline], s.lowered[c.variant]) })
	var places []Placement
	for i, c := range candidates {
		both := [2]*code{s.lowered[c.baseline], s.lowered[c.variant]}
		if verdicts[i] || !s.seen[both] {
			c.Alike = verdicts[i]
			places = append(places, c.Placement)
		}
		s.seen[both] = both[0] != nil && both[1] != nil
	}
	return places, ctx.Err()
}

func alike(baseline, variant *code) bool {
	if baseline == nil || variant == nil {
		return false
	}
	want := baseline.run()
	if want.Status == sanitize.Unknown && !want.NotLowered {
		return baseline == variant
	}
	if !want.Predictable() || !variant.run().Predictable() {
		return false
	}
	return !symptom.Shows(symptom.Changed(output.Tolerance{}), outcome.OfInterpreted(want), outcome.OfInterpreted(variant.run()))
}

// lower does those jobs of some candidates that have not been done.
func (s screen) lower(ctx context.Context, candidates []candidate) error {
	var tasks []batch.Task
	var runner pipeline.Stage
	size := 0
	for _, c := range candidates {
		for _, j := range []batch.Task{c.baseline, c.variant} {
			if _, done := s.lowered[j]; !done && j.Program != "" {
				s.lowered[j] = nil
				tasks = append(tasks, j)
				size += len(j.Program)
				runner, _ = c.Baseline.Runner()
			}
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	count := min(1+size/shardBytes, s.Pool.Jobs())
	shards := slices.Collect(slices.Chunk(tasks, (len(tasks)+count-1)/count))
	timeout := cmp.Or(s.Timeout, screeningTime*time.Duration(1+size/shardBytes))
	texts, err := concurrent.MapErr(shards, func(shard *[]batch.Task) ([]string, error) {
		opt := batch.Opt{
			Pool: s.Pool, Stage: pipeline.Stage{Tool: s.Toolchain.Opt},
			Label: "mlir-opt, trying passes", Timeout: timeout, Layout: batch.Nested, Verify: true,
		}
		return opt.Texts(ctx, *shard)
	})
	if err != nil {
		return err
	}
	for i, text := range slices.Concat(texts...) {
		if text != "" {
			s.lowered[tasks[i]] = s.codeOf(ctx, text, runner)
		}
	}
	return nil
}

// codeOf returns the same code for programs that differ only in how deep they were nested.
func (s screen) codeOf(ctx context.Context, text string, runner pipeline.Stage) *code {
	hash := sha256.New()
	for line := range strings.Lines(text) {
		_, _ = io.WriteString(hash, strings.TrimLeft(line, " "))
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	if s.codes[key] == nil {
		options := side.OptionsFor(pipeline.Of(runner))
		options.MaxSteps = screeningSteps
		s.codes[key] = &code{sync.OnceValue(func() sanitize.Result {
			// The pool only fails with the context, which the caller looks at.
			result, _ := side.Interpret(ctx, s.Pool, text, options)
			return result
		})}
	}
	return s.codes[key]
}
