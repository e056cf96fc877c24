package reduce

import (
	"cmp"
	"context"
	"math"
	"slices"

	"mlir-reduce-diff/interestingness"
)

// bettor plans for a test whose every check is slow. It always tries the candidate with the greatest expected gain.
//
// Each edit has a risk of losing the bug, and a set of edits wins if none of them does. When a set loses, the risk of each of
// its edits rises by Bayes' rule, so the next sets are others, and smaller.
// That is probabilistic delta debugging, here across reduction passes.
type bettor struct {
	*search
	odds   []*odds // of each reduction pass
	placed []bet   // in the latest batch
	// knownRollbacks is how many the search had made when the odds began.
	knownRollbacks int
}

// bet is a candidate, with its chance to win by the risks of its edits.
type bet struct {
	candidate
	odds   *odds
	chance float64
}

// Gains are logarithms of the factor by which a module has fewer ops. Other gains count as some of that.
const (
	anyGain       = 0.015
	elementWeight = 0.03
	// leastWorth is the expected gain below which a check is not worth its time.
	// It is just under that of a reduction pass's first try at simplifying, which is anyGain at a chance of 0.4.
	leastWorth = 0.0059
)

func (b bet) removesOps() bool { return b.size.ops < b.from.size.ops }

// history returns how candidates like this one have fared.
func (b bet) history() *record {
	if b.removesOps() {
		return &b.odds.removing
	}
	return &b.odds.simplifying
}

// place takes the bet for lost, and returns what undoes that.
func (b bet) place() (undo func()) {
	history := b.history()
	before := *history
	undoLoss := b.odds.lose(b.edits, b.chance)
	history.expected += b.chance
	return func() {
		undoLoss()
		*history = before
	}
}

// worth is the expected gain.
func (b bet) worth() float64 {
	shrinkage := func(before, after int) float64 { return max(0, math.Log(float64(before+1)/float64(after+1))) }
	gain := anyGain + shrinkage(b.from.size.ops, b.size.ops) + elementWeight*shrinkage(b.from.size.elements, b.size.elements)
	return gain * min(1, b.chance*b.history().trust())
}

// isWorthACheck gives each edit that removes an op, an attribute or an argument one check of its own, however large the module is.
func (b bet) isWorthACheck() bool {
	removesSomething := b.removesOps() || b.size.parts < b.from.size.parts
	return removesSomething && !b.odds.hasLostAlone(b.edits[0]) || b.worth() >= leastWorth
}

func newBettor(s *search) *bettor {
	planner := &bettor{search: s}
	for _, source := range s.sources {
		planner.odds = append(planner.odds, newOdds(source))
	}
	return planner
}

func (s *bettor) restart(from *state) {
	for i, o := range s.odds {
		o.restartAt(from)
		if s.knownRollbacks != s.rollbacks { // edits have lost on a module that had no bug to keep
			s.odds[i] = newOdds(o.source)
		}
	}
	s.knownRollbacks = s.rollbacks
}

// fill spends only so much work on candidates that come to nothing, unless that leaves it with none.
func (s *bettor) fill(ctx context.Context, last bool) (*batch, error) {
	const leastBuilds, builtOps = 16, 40_000
	b, err := s.choose(ctx, last, max(leastBuilds, builtOps/(s.best.size.ops+1)))
	if err != nil || len(b.candidates) > 0 {
		return b, err
	}
	return s.choose(ctx, last, math.MaxInt)
}

// choose takes each bet for lost before it chooses the next, since the test only comes to the next if that is so.
func (s *bettor) choose(ctx context.Context, last bool, buildsPerOffer int) (*batch, error) {
	b, deadCode := newBatch(s.best), newDeadCodeRemover(s.best.module, s.Removable)
	var offers []bet // the best of each reduction pass
	askFor := func(o *odds) error {
		offer, err := s.bestOffer(ctx, b, o, deadCode, buildsPerOffer)
		if offer != nil {
			offers = append(offers, *offer)
		}
		return err
	}
	for _, o := range s.odds {
		if o.Last != last {
			continue
		}
		o.startRound(s.best)
		if err := askFor(o); err != nil {
			return nil, err
		}
	}
	s.placed = nil
	for len(offers) > 0 && len(s.placed) < serialBatch && !b.isTooLarge() {
		slices.SortStableFunc(offers, func(x, y bet) int { return cmp.Compare(y.worth(), x.worth()) })
		next := offers[0]
		offers = offers[1:]
		if s.isNew(b, next.candidate) { // another pass may have come to the same module meanwhile
			next.takeBack = next.place()
			b.add(next.candidate)
			s.placed = append(s.placed, next)
		}
		if err := askFor(next.odds); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// bestOffer returns nil if a reduction pass has no new candidate that is worth a check, among so many that are built.
func (s *bettor) bestOffer(ctx context.Context, b *batch, o *odds, deadCode deadCodeRemover, builds int) (*bet, error) {
	if err := o.list(ctx, s.best); err != nil {
		return nil, err
	}
	for ; builds > 0 && ctx.Err() == nil; builds-- {
		edits, chance := o.safestSet()
		if len(edits) == 0 {
			return nil, nil
		}
		offer := bet{s.build(s.best, deadCode, proposal{source: o.source, edits: edits}), o, chance}
		offer.record()
		if s.isNew(b, offer.candidate) && offer.isWorthACheck() {
			return &offer, nil
		}
		o.passOver(edits, chance)
	}
	return nil, ctx.Err()
}

func (s *bettor) learn(r round) {
	for i, placed := range slices.Backward(s.placed) {
		verdict := r.verdicts[i]
		if verdict == interestingness.Untested || verdict.Wins() {
			placed.takeBack()
		}
		if verdict.Wins() {
			placed.history().wins++
			placed.history().expected += placed.chance
		}
	}
}
