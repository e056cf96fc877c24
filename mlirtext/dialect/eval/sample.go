package eval

import (
	"context"
	"math/rand/v2"

	"mlir-reduce-diff/mlirtext"
)

// A sample is a run in which each op whose result is open picks one that it is allowed. What samples print is the
// witness for an allowed difference: their spread grows as real rounding does, where a worst-case bound would allow anything.

// sampler makes the choices of one sample. Some hold for the whole run, as a compiler's would.
type sampler struct {
	*rand.Rand
	// contrary has every choice between two go against the run as written.
	contrary bool
	// precise leaves out each rounding that may be left out.
	precise bool
	// flushes has TOSA take subnormal numbers for zero, and multiply its padding.
	flushes bool
	// lanes is how many partial sums a TOSA op keeps. With shuffles it adds each term to any of them.
	lanes    int
	shuffles bool
}

func newSampler(index int) *sampler {
	return &sampler{
		Rand:     rand.New(rand.NewPCG(uint64(index), 0)),
		contrary: index == 0,
		precise:  index%8 == 0,
		flushes:  index%2 == 1,
		lanes:    1 << ((index + 2) % 5),
		shuffles: index%3 == 2 || index >= 16,
	}
}

// departs reports whether a choice between two goes the other way than in the run as written.
func (s *sampler) departs() bool { return s.contrary || s.IntN(2) == 0 }

// noise returns an error of at most some size.
func (s *sampler) noise(size float64) float64 {
	if s.precise || !isFinite(size) {
		return 0
	}
	return size * (2*s.Float64() - 1)
}

// How many samples are taken: as many as fit the steps, within these limits.
const fewestSamples, mostSamples, sampleSteps = 6, 32, 24_000_000

// takeSamples calls a function with each sample that runs to the end. First is the run that has worked out the bounds.
func takeSamples(ctx context.Context, module *mlirtext.Module, first *machine, use func(*machine)) {
	for index := range min(max(int(sampleSteps/(first.steps+1)), fewestSamples), mostSamples) {
		m := newMachine(ctx, module, first.Options)
		m.sample = newSampler(index)
		m.probes = first.probes.again()
		m.runToEnd()
		if m.finished {
			use(m)
		}
	}
}

// round rounds the result of an op, unless this is a sample that leaves out what the op lets it.
func (n *node) round(x float64) float64 {
	if s := n.m.sample; s != nil && s.precise && (n.has(contract) || n.reordering() != 0) {
		return x
	}
	return n.to.format.Round(x)
}
