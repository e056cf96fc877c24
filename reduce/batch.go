package reduce

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// state is a module with what the search needs to know about it.
type state struct {
	module *mlirtext.Module
	text   string
	bytes  int // of the text in full
	size   size
	digest [sha256.Size]byte
	runOps int
}

// cost estimates, in ops of small candidates, what testing the module takes. Many of MLIR's passes take more than linear time.
func (s *state) cost() int {
	return s.size.ops + s.size.ops*min(s.size.ops, 512)/64 + s.bytes/2048 + 1 + s.runOps
}

func newState(m *mlirtext.Module, s size) *state {
	m.AssignIDs()
	text := m.String()
	return &state{module: m, text: text, bytes: abbrev.Len(text), size: s, digest: sha256.Sum256([]byte(text))}
}

// candidate is a proposal carried out. Its state is nil if that made nothing smaller.
type candidate struct {
	proposal
	*state
	from     *state
	took     time.Duration
	panicked string // see describePanic
}

// includes reports whether the candidate is a module, or was made from it.
func (c candidate) includes(other *state) bool { return c.state == other || c.from == other }

// Limits on one batch. Its budget starts at twice BatchOps, and doubles for as long as no candidate wins.
const (
	defaultBatchOps = 400
	mostDoublings   = 5
	mostMerges      = 16
	// A test that stops at the first win pays nothing for the rest, and needs enough to keep its jobs busy.
	serialBatch    = 32
	mostBatchBytes = 32 << 20
	// Each byte that a candidate does not share is held several times: in its module, its text, and what each side makes of it.
	mostHeldBytes = 16 << 20
)

func (s *search) build(from *state, deadCode deadCodeRemover, p proposal) (c candidate) {
	start := time.Now()
	c.proposal, c.from = p, from
	defer func() {
		if value := recover(); value != nil {
			c.panicked = describePanic(fmt.Sprint(value))
		}
		c.took = time.Since(start)
	}()
	m := p.carryOut(from.module, deadCode)
	if m == nil {
		return c
	}
	limit := from.size
	if p.edits[0].Body != nil {
		limit.length = 0 // the same program built anew is no gain
	}
	if size := sizeOf(m); size.compare(limit) < 0 {
		c.state = newState(m, size)
		c.runOps = s.RunOps(m)
	}
	return c
}

// carryOut returns what the edits make of m, which stays as it is, or nil if they fail.
func (p proposal) carryOut(m *mlirtext.Module, deadCode deadCodeRemover) *mlirtext.Module {
	if body := p.edits[0].Body; body != nil {
		fresh := *m
		fresh.Body = body()
		if fresh.Body == nil {
			return nil
		}
		return &fresh
	}
	d := editedDraft(m, p.edits...)
	if d == nil {
		return nil
	}
	deadCode.remove(d)
	return d.Module
}

// batch is the candidates of one round.
type batch struct {
	candidates  []candidate
	from        *state // what the next candidates are made from
	bytes, cost int
	held        int // bytes that are not shared with the input
	seen        map[[sha256.Size]byte]bool
}

func (s *search) add(b *batch, c candidate) {
	c.queue.stats.Time += c.took
	c.queue.stats.countPanic(c.panicked)
	// Building a candidate takes time in proportion to the best module, even if it comes to nothing.
	if c.edits[0].Body == nil {
		c.queue.spent += s.best.cost() / 16 * (1 + min(s.best.size.ops/largeModule, 3))
	}
	if c.state == nil || s.uninteresting[c.digest] || b.seen[c.digest] {
		return
	}
	b.seen[c.digest] = true
	b.candidates = append(b.candidates, c)
	c.queue.offered++
	b.bytes += c.bytes
	b.held += len(c.text)
	b.cost += c.cost()
	c.queue.spent += s.charge(c)
	if c.edits[0].Body != nil {
		c.queue.guess = s.charge(c)
	}
}

// charge is what a candidate counts against its reduction pass.
func (s *search) charge(c candidate) int {
	if s.FlatCost {
		return c.from.cost()
	}
	return c.cost()
}

// room reports whether a batch can take more candidates of some cost in all.
func (s *search) room(b *batch, count, cost int) bool {
	if b.held >= mostHeldBytes {
		return false
	}
	count += len(b.candidates)
	if s.serial {
		return (count <= serialBatch || b.cost+cost <= s.BatchOps) && b.bytes < mostBatchBytes
	}
	return count <= 2 || b.cost+cost <= 2*s.BatchOps<<s.doublings && b.bytes < mostBatchBytes
}

// fill returns the next candidates to test, smallest first. With last set they come from the reduction passes marked Last.
func (s *search) fill(ctx context.Context, last bool) (*batch, error) {
	b := &batch{from: s.best, seen: map[[sha256.Size]byte]bool{}}
	for _, c := range s.merges() {
		s.add(b, c)
	}
	// Most merges win, so the other candidates are made from the furthest and gain on top of it.
	if len(b.candidates) > 0 {
		b.from = b.candidates[len(b.candidates)-1].state
	}
	for _, q := range s.queues {
		q.startRound(b.from)
	}
	err := s.addEdits(ctx, b, last)
	if err == nil && !last && s.swept != b.from && s.hasRoomForNextSweep(b) {
		s.startSweep(b.from)
		err = s.addEdits(ctx, b, last)
	}
	slices.SortStableFunc(b.candidates, func(a, b candidate) int { return a.size.compare(b.size) })
	return b, err
}

// hasRoomForNextSweep reports whether a batch holds all that is left of a sweep, and that is not worth a round of its own.
// A test that stops at the first win pays nothing for a round, and would try the edits that have lost before those that are left.
func (s *search) hasRoomForNextSweep(b *batch) bool {
	return (len(b.candidates) == 0 || !s.serial && b.cost < s.BatchOps) &&
		!slices.ContainsFunc(s.queues, func(q *editQueue) bool { return !q.Last && !q.exhausted() })
}

// addEdits adds candidates until the batch is full or no queue has more to offer.
func (s *search) addEdits(ctx context.Context, b *batch, last bool) error {
	deadCode := newDeadCodeRemover(b.from.module, s.Removable)
	builder := iter.Mapper[proposal, candidate]{MaxGoroutines: s.Jobs}
	for ctx.Err() == nil {
		wave, err := s.wave(ctx, b, last)
		if err != nil || len(wave) == 0 {
			return err
		}
		for _, c := range builder.Map(wave, func(p *proposal) candidate { return s.build(b.from, deadCode, *p) }) {
			s.add(b, c)
		}
	}
	return ctx.Err()
}

// wave picks a few proposals to build at once, each from the queue whose turn it is.
func (s *search) wave(ctx context.Context, b *batch, last bool) ([]proposal, error) {
	mostProposals := min(16, max(1, mostHeldBytes/max(s.best.bytes, 1))) // any of them may rewrite every constant
	shrink := 4
	if s.serial {
		shrink = 2 // winners cannot be merged, so each must gain more
	}
	var wave []proposal
	planned, picked := map[*editQueue]int{}, map[*editQueue]int{}
	defer func() {
		for q, cost := range planned {
			q.spent -= cost
		}
	}()
	for cost := 0; len(wave) < mostProposals; {
		var turn *editQueue
		for _, q := range s.queues {
			isReady := q.Last == last && !q.exhausted() && !q.hasHadItsShare(picked[q])
			if isReady && (turn == nil || q.priority() < turn.priority()) {
				turn = q
			}
		}
		if turn == nil || !s.room(b, len(wave)+1, cost+turn.guess) {
			break
		}
		p, err := turn.next(ctx, b.from, shrink)
		if err != nil {
			return nil, err
		}
		if len(p.edits) > 0 {
			wave = append(wave, p)
			picked[turn]++
			cost += turn.guess
			planned[turn] += turn.guess
			turn.spent += turn.guess
		}
	}
	return wave, nil
}

// merges piles last round's other winners onto the best, one after another,
// and returns some of the stages: any winner may spoil all that come after it.
func (s *search) merges() []candidate {
	if len(s.pending) == 0 {
		return nil
	}
	deadCode := newDeadCodeRemover(s.best.module, s.Removable)
	var stages []candidate
	var edits []Edit
	at := s.best
	for _, p := range s.pending {
		c := s.build(at, deadCode, p)
		p.queue.stats.countPanic(c.panicked)
		if c.state != nil {
			at, edits = c.state, append(slices.Clip(edits), p.edits...)
			c.proposal, c.from = proposal{queue: s.merge, edits: edits}, s.best
			stages = append(stages, c)
		}
	}
	s.pending = nil
	keep := max(2, min(mostMerges, s.BatchOps/s.best.cost()))
	if len(stages) <= keep {
		return stages
	}
	kept := make([]candidate, keep)
	for i := range kept {
		kept[i] = stages[(i+1)*len(stages)/keep-1]
	}
	return kept
}
