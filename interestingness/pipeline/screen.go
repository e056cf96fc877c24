package pipeline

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

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

// Place is a pair of commands, and what is known of it without running them.
type Place struct {
	Pair
	// Alike says that both compile the program to the same code, or to code that prints the same in the interpreter, with no fault.
	Alike bool
}

// Screened is [Planner.Placements] with many places lowered in one process and then interpreted.
// A place is left out if both sides compile to the same code as at an earlier one that is not alike.
func (p Planner) Screened(ctx context.Context, program string, passes []Pass) iter.Seq2[Place, error] {
	return func(yield func(Place, error) bool) {
		s := screen{Planner: p, lowered: map[job]*code{}, codes: map[[sha256.Size]byte]*code{}, seen: map[[2]*code]bool{}}
		for batch, err := range p.candidates(ctx, program, passes) {
			var places []Place
			if err == nil {
				places, err = s.places(ctx, batch)
			}
			if err != nil {
				yield(Place{}, err)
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
	lowered map[job]*code // nil if the job fails
	codes   map[[sha256.Size]byte]*code
	seen    map[[2]*code]bool
}

// code is a program in the LLVM dialect, which is interpreted when that is first asked for.
type code struct{ run func() sanitize.Result }

func (s screen) places(ctx context.Context, batch []candidate) ([]Place, error) {
	if err := s.lower(ctx, batch); err != nil {
		return nil, err
	}
	verdicts := concurrent.Map(batch, func(c *candidate) bool { return alike(s.lowered[c.baseline], s.lowered[c.variant]) })
	var places []Place
	for i, c := range batch {
		both := [2]*code{s.lowered[c.baseline], s.lowered[c.variant]}
		if verdicts[i] || !s.seen[both] {
			places = append(places, Place{c.Pair, verdicts[i]})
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
	return want.Predictable() && variant.run().Predictable() && variant.run().Output == want.Output
}

// lower does those jobs of some candidates that have not been done.
func (s screen) lower(ctx context.Context, batch []candidate) error {
	var jobs []job
	var runner Stage
	size := 0
	for _, c := range batch {
		for _, j := range []job{c.baseline, c.variant} {
			if _, done := s.lowered[j]; !done && j.program != "" {
				s.lowered[j], jobs, size = nil, append(jobs, j), size+len(j.program)
				runner, _ = c.Baseline.Runner()
			}
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	count := min(1+size/shardBytes, s.Pool.Jobs())
	shards := slices.Collect(slices.Chunk(jobs, (len(jobs)+count-1)/count))
	timeout := cmp.Or(s.Timeout, screeningTime*time.Duration(1+size/shardBytes))
	texts, err := concurrent.MapErr(shards, func(shard *[]job) ([]string, error) {
		return Stage{Tool: s.Toolchain.Opt}.each(ctx, s.Pool, timeout, *shard)
	})
	if err != nil {
		return err
	}
	for i, text := range slices.Concat(texts...) {
		if text != "" {
			s.lowered[jobs[i]] = s.codeOf(ctx, text, runner)
		}
	}
	return nil
}

// codeOf returns the same code for programs that differ only in how deep they were nested.
func (s screen) codeOf(ctx context.Context, text string, runner Stage) *code {
	hash := sha256.New()
	for line := range strings.Lines(text) {
		_, _ = io.WriteString(hash, strings.TrimLeft(line, " "))
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	if s.codes[key] == nil {
		options := sanitize.Options{Entry: runner.Entry(), PrintResult: runner.Option("entry-point-result") != "void", MaxSteps: screeningSteps}
		s.codes[key] = &code{sync.OnceValue(func() (result sanitize.Result) {
			// The pool only fails with the context, which the caller looks at.
			_ = s.Pool.Do(ctx, "sanitizer", func() {
				if m, err := mlirtext.Parse("the lowered program", text); err == nil {
					if len(m.Definitions) > 0 {
						m.Normalize()
					}
					result = sanitize.Run(ctx, m, options)
				}
			})
			return result
		})}
	}
	return s.codes[key]
}
