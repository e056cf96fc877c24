package interestingness

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"mlir-reduce-diff/interestingness/internal/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
)

// method is a set of shortcuts. All of them fuse stages and batch candidates.
type method struct {
	nested    bool // lower candidates as inner modules of one
	interpret bool // take their output from the interpreter
	merged    bool // run the rest in one runner
	staged    bool // lower in steps, and stop where the sides agree
	lastPass  bool // for a crash, stop at the last pass that differs
}

// The methods, fastest first. When one changes the outcome, the next is tried.
var (
	runningMethods = []method{
		{nested: true, interpret: true, merged: true},
		{interpret: true, merged: true},
		{nested: true, merged: true},
		{},
	}
	crashMethods = []method{{lastPass: true}, {}}
)

// stagedBytes is the size of a batch from which lowering in steps saves more than its extra processes cost.
const stagedBytes = 1 << 20

// shortcuts is the state of the cheap checks that filter candidates.
type shortcuts struct {
	fusion   *pipeline.Fusion
	dropped  int // how many methods have failed
	unstaged bool
	proven   map[method]bool
	control  string                           // a program that is known to be interesting
	winners  map[batch.Digest][2]batch.Digest // what each was lowered to

	mu          sync.Mutex
	interpreted map[batch.Digest]sanitize.Result // by lowered program
	cachedBytes int
	pace        map[string]float64 // seconds for each byte of the last batch, by pipeline
}

func (c *Case) fuse(ctx context.Context) (err error) {
	c.fast.proven, c.fast.winners = map[method]bool{}, map[batch.Digest][2]batch.Digest{}
	c.fast.interpreted, c.fast.pace = map[batch.Digest]sanitize.Result{}, map[string]float64{}
	if !c.config.Exact {
		c.fast.fusion, err = pipeline.Fuse(ctx, c.config.Pool, c.config.Lines.Baseline, c.config.Lines.Variant)
	}
	return err
}

func (c *Case) method() (method, bool) {
	methods := runningMethods
	if c.goal.compiling {
		methods = crashMethods
	}
	_, runs := c.config.Lines.Variant.Runner()
	if c.fast.fusion == nil || c.fast.dropped >= len(methods) || !c.goal.compiling && (!runs || !c.runner.Runner) {
		return method{}, false
	}
	return methods[c.fast.dropped], true
}

// Shortcuts names the shortcuts that are in use.
func (c *Case) Shortcuts() []string {
	m, ok := c.method()
	var names []string
	for name, used := range map[string]bool{
		"fused stages": true, "batches": true, "nested modules": m.nested, "interpreter": m.interpret,
		"merged runner": m.merged, "no passes after the crash": m.lastPass,
	} {
		if ok && used {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Start returns the text to reduce: the input's generic form if that shows the same, or else the input.
func (c *Case) Start(ctx context.Context) (string, error) {
	for _, text := range []string{c.generic, c.input} {
		if text == "" {
			continue
		}
		c.fast.control = text
		if verdicts, err := c.filter(ctx, nil); err != nil || verdicts != nil {
			return text, err
		}
		if verdict, err := c.judge(ctx, text); err != nil || verdict.Wins() {
			return text, err
		}
		c.fast.dropped = 0
	}
	return c.input, nil
}

// filter judges programs by the fastest method that gets the control right. It
// returns nil if there is none.
func (c *Case) filter(ctx context.Context, programs []string) ([]Verdict, error) {
	for {
		m, ok := c.method()
		if !ok {
			return nil, nil
		}
		m.staged = totalBytes(programs) > stagedBytes && !c.fast.unstaged && !c.goal.compiling
		if !c.fast.proven[m] {
			verdicts, err := c.filterBy(ctx, m, []string{c.fast.control})
			if err != nil {
				return nil, err
			}
			if c.fast.proven[m] = verdicts[0] == Interesting; !c.fast.proven[m] {
				if c.fast.unstaged = c.fast.unstaged || m.staged; !m.staged {
					c.fast.dropped++
				}
				continue
			}
		}
		if len(programs) == 0 {
			return []Verdict{}, nil
		}
		return c.filterBy(ctx, m, programs)
	}
}

func (c *Case) filterBy(ctx context.Context, m method, programs []string) ([]Verdict, error) {
	if c.goal.compiling {
		return c.filterCrashes(ctx, m, programs)
	}
	return c.filterRuns(ctx, m, programs)
}

func (c *Case) opt(m method) batch.Opt {
	return batch.Opt{
		Pool: c.config.Pool, Stage: c.fast.fusion.Opt, Label: "mlir-opt, batched", Timeout: 2 * c.config.Timeout,
		Nested: m.nested, Verify: c.careful || c.goal.compiling,
	}
}

// sanitizeInput interprets both sides of the input. It goes by the fastest
// method first, which thereby gets its trial for nothing.
func (c *Case) sanitizeInput(ctx context.Context) error {
	if m, ok := c.method(); ok && c.generic != "" {
		runs, err := c.Observe(ctx, []string{c.generic}, nil)
		if err != nil {
			return err
		}
		baseline, variant := c.Baseline, c.Variant
		baseline.Sanitized, variant.Sanitized = runs[0].Baseline, runs[0].Variant
		if baseline.agrees() {
			c.Baseline = baseline
		}
		if variant.agrees() {
			c.Variant = variant
		}
		c.fast.proven[m] = baseline.agrees() && (variant.agrees() || variant.OK() && printsGarbage(variant.Sanitized))
	}
	return c.sanitizeSides(ctx, &c.Replay, c.input)
}

// maxCachedBytes bounds the outputs that are remembered.
const maxCachedBytes = 64 << 20

func (s *shortcuts) remember(lowered batch.Digest, result sanitize.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cachedBytes += len(result.Output) + 256; s.cachedBytes > maxCachedBytes {
		clear(s.interpreted)
		s.cachedBytes = 0
	}
	s.interpreted[lowered] = result
}

func (s *shortcuts) recall(lowered batch.Digest) (sanitize.Result, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, ok := s.interpreted[lowered]
	return result, ok
}

// sanitized returns what the filter found on the sides of a candidate that it passed.
func (s *shortcuts) sanitized(program string) (good, bad sanitize.Result) {
	if lowered, ok := s.winners[sha256.Sum256([]byte(program))]; ok {
		good, _ = s.recall(lowered[goodSide])
		bad, _ = s.recall(lowered[badSide])
	}
	return good, bad
}
