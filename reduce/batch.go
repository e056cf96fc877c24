package reduce

import (
	"context"
	"crypto/sha256"

	"mlir-reduce-diff/interestingness"
)

// planner chooses the candidates of each round.
type planner interface {
	// restart says that the search goes on from a module with other reduction passes, or has gone back to it.
	restart(from *state)
	// fill returns the next candidates, the one that should win first, or none once the planner has nothing left to try.
	// With last set they come from the reduction passes marked Last.
	fill(ctx context.Context, last bool) (*batch, error)
	// learn is told of a round once its first winner, if it has one, has been accepted.
	learn(round)
}

// round is a batch that has been tested.
type round struct {
	*batch
	verdicts []interestingness.Verdict
	winner   int    // -1 if there is none
	before   *state // the best module until then
}

// batch is the candidates of one round.
type batch struct {
	candidates  []candidate
	from        *state // what the next candidates are made from
	bytes, cost int
	held        int // bytes that are not shared with the input
	seen        map[[sha256.Size]byte]bool
}

// Limits on one batch.
const (
	// A test that stops at the first win pays nothing for the rest, and needs enough to keep its jobs busy.
	serialBatch    = 32
	mostBatchBytes = 32 << 20
	// Each byte that a candidate does not share is held several times: in its module, its text, and what each side makes of it.
	mostHeldBytes = 16 << 20
)

func newBatch(from *state) *batch { return &batch{from: from, seen: map[[sha256.Size]byte]bool{}} }

// isNew reports whether a candidate has come to a module that is neither known to lose nor in a batch already.
func (s *search) isNew(b *batch, c candidate) bool {
	return c.state != nil && !s.uninteresting[c.digest] && !b.seen[c.digest]
}

func (b *batch) add(c candidate) {
	b.seen[c.digest] = true
	b.candidates = append(b.candidates, c)
	b.bytes += c.bytes
	b.held += len(c.text)
	b.cost += c.cost()
}

func (b *batch) isTooLarge() bool { return b.held >= mostHeldBytes || b.bytes >= mostBatchBytes }
