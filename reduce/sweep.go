package reduce

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
)

// sweeper plans for a test that takes many small candidates for little more than one.
//
// Each round has sets of edits from all of a reduction pass's down to single ones. The smallest winner becomes
// the best module, and the next round piles the other winners onto it and makes its candidates from that.
// An edit that has lost is not tried again until every edit has had its turn, which ends a sweep.
// The next sweep begins in the same round, and the planner is done after one that gains nothing.
type sweeper struct {
	*search
	queues  []*editQueue
	queueOf map[*source]*editQueue // also has one for merges

	swept      *state     // the module at which the sweep began
	pending    []proposal // winners that pendingFor does not include yet
	pendingFor *state
	doublings  int  // of the batch
	serial     bool // the test stops at the first win
}

// The budget of a batch starts at twice BatchOps, and doubles for as long as no candidate wins.
const (
	defaultBatchOps = 400
	mostDoublings   = 5
	mostMerges      = 16
)

func newSweeper(s *search) *sweeper {
	planner := &sweeper{search: s, queueOf: map[*source]*editQueue{s.merge: {source: s.merge}}}
	for _, source := range s.sources {
		planner.queueOf[source] = &editQueue{source: source}
		planner.queues = append(planner.queues, planner.queueOf[source])
	}
	return planner
}

func (s *sweeper) restart(from *state) {
	s.swept = from
	for _, q := range s.queues {
		q.startSweep(from)
	}
}

func (s *sweeper) learn(r round) {
	for i, c := range r.candidates {
		q := s.queueOf[c.source]
		switch {
		case r.verdicts[i] == interestingness.Untested:
			s.serial = true
			q.spent = max(0, q.spent-c.cost())
			c.takeBack()
		case r.verdicts[i].Wins():
			q.spent = 0
			q.won++
			c.takeBack() // an edit such as halving may gain again
			if i != r.winner && s.addsTo(r.candidates[r.winner], c, r.before) {
				s.pending = append(s.pending, c.proposal)
			}
		}
	}
	if r.winner < 0 {
		s.doublings = min(s.doublings+1, mostDoublings)
	} else {
		s.doublings, s.pendingFor = 0, r.candidates[r.winner].state
	}
	// If the merge that the candidates were made from has lost, their losses say nothing about the best module.
	if r.from != r.before && (r.winner < 0 || !r.candidates[r.winner].includes(r.from)) {
		s.restart(s.best)
	}
}

// addsTo reports whether the edits of another winner can be piled onto the first, and are not in it already.
func (s *sweeper) addsTo(winner, other candidate, before *state) bool {
	if other.source == s.merge && (winner.source == s.merge || winner.from != before) {
		return false
	}
	return other.from == before || winner.includes(other.from)
}

func (s *sweeper) add(b *batch, c candidate) {
	c.record()
	q := s.queueOf[c.source]
	// Building a candidate takes time in proportion to the best module, even if it comes to nothing.
	if c.edits[0].Body == nil {
		q.spent += s.best.cost() / 16 * (1 + min(s.best.size.ops/largeModule, 3))
	}
	if !s.isNew(b, c) {
		return
	}
	b.add(c)
	q.offered++
	q.spent += c.cost()
	if c.edits[0].Body != nil {
		q.guess = c.cost()
	}
}

// room reports whether a batch can take more candidates of some cost in all.
func (s *sweeper) room(b *batch, count, cost int) bool {
	count += len(b.candidates)
	cost += b.cost
	switch {
	case b.isTooLarge():
		return count <= 2 && b.held < mostHeldBytes && !s.serial
	case s.serial:
		return count <= serialBatch || cost <= s.BatchOps
	}
	return count <= 2 || cost <= 2*s.BatchOps<<s.doublings
}

// fill puts the smallest candidates first.
func (s *sweeper) fill(ctx context.Context, last bool) (*batch, error) {
	b := newBatch(s.best)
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
		s.restart(b.from)
		err = s.addEdits(ctx, b, last)
	}
	slices.SortStableFunc(b.candidates, func(a, b candidate) int { return a.size.compare(b.size) })
	return b, err
}

// hasRoomForNextSweep reports whether a batch holds all that is left of a sweep, and that is not worth a round of its own.
// A test that stops at the first win pays nothing for a round, and would try the edits that have lost before those that are left.
func (s *sweeper) hasRoomForNextSweep(b *batch) bool {
	return (len(b.candidates) == 0 || !s.serial && b.cost < s.BatchOps) &&
		!slices.ContainsFunc(s.queues, func(q *editQueue) bool { return !q.Last && !q.exhausted() })
}

// addEdits adds candidates until the batch is full or no queue has more to offer.
func (s *sweeper) addEdits(ctx context.Context, b *batch, last bool) error {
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
func (s *sweeper) wave(ctx context.Context, b *batch, last bool) ([]proposal, error) {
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
func (s *sweeper) merges() []candidate {
	pending := s.pending
	s.pending = nil
	if len(pending) == 0 || s.pendingFor != s.best {
		return nil
	}
	deadCode := newDeadCodeRemover(s.best.module, s.Removable)
	var stages []candidate
	var edits []Edit
	at := s.best
	for _, p := range pending {
		c := s.build(at, deadCode, p)
		p.source.stats.countPanic(c.panicked)
		if c.state != nil {
			at, edits = c.state, append(slices.Clip(edits), p.edits...)
			c.proposal, c.from = proposal{source: s.merge, edits: edits, takeBack: func() {}}, s.best
			stages = append(stages, c)
		}
	}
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
