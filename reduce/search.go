package reduce

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
)

type search struct {
	Options
	queues []*editQueue
	merge  *editQueue

	best, saved   *state
	confirmed     []*state   // the start and the latest that the test confirmed, oldest first
	swept         *state     // the module at which the sweep began
	pending       []proposal // winners that best does not include yet
	uninteresting map[[sha256.Size]byte]bool
	doublings     int  // of the batch
	serial        bool // the test stops at the first win

	winsUnconfirmed int
	lastSave        time.Time
	progress        Progress
	rollbacks       int
	resumptions     int // of the search after a final confirmation failed
}

func newSearch(m *mlirtext.Module, opts Options) *search {
	if opts.Removable == nil {
		opts.Removable = func(op *mlirtext.Op) bool { return len(op.Regions) == 0 }
	}
	if opts.RunOps == nil {
		opts.RunOps = func(*mlirtext.Module) int { return 0 }
	}
	opts.BatchOps = cmp.Or(opts.BatchOps, defaultBatchOps)
	start := newState(m.Clone(), sizeOf(m))
	start.runOps = opts.RunOps(m)
	s := &search{
		Options: opts, merge: &editQueue{stats: PassStats{Name: "merge"}},
		best: start, saved: start, confirmed: []*state{start},
		uninteresting: map[[sha256.Size]byte]bool{}, lastSave: time.Now(),
	}
	for _, pass := range opts.Passes {
		s.queues = append(s.queues, &editQueue{Pass: pass, stats: PassStats{Name: pass.Name}})
	}
	return s
}

func (s *search) run(ctx context.Context) error {
	for {
		rollbacks := s.rollbacks
		if err := s.exhaust(ctx, false); err != nil {
			return err
		}
		before := s.best
		if s.rollbacks == rollbacks {
			if err := s.exhaust(ctx, true); err != nil {
				return err
			}
		}
		if s.best == before && s.rollbacks == rollbacks {
			if done, err := s.finish(ctx); done || err != nil {
				return err
			}
		}
	}
}

func (s *search) hasRoundsLeft() bool { return s.MaxRounds == 0 || s.progress.Rounds < s.MaxRounds }

func (s *search) startSweep(from *state) {
	s.swept = from
	for _, q := range s.queues {
		if !s.FlatCost || q.tried == nil || 4*from.size.ops <= 3*q.opsAtStart {
			q.forgetLosses(from)
		}
		q.startSweep(from)
	}
}

// exhaust goes on until a sweep gains nothing. The reduction passes marked Last get a single sweep.
func (s *search) exhaust(ctx context.Context, last bool) error {
	s.startSweep(s.best)
	for rollbacks := s.rollbacks; s.rollbacks == rollbacks && s.hasRoundsLeft(); {
		b, err := s.fill(ctx, last)
		if err != nil || len(b.candidates) == 0 {
			return err
		}
		if err := s.round(ctx, b); err != nil {
			return err
		}
		s.progress.Ops = s.best.size.ops
		if s.Progress != nil {
			s.Progress(s.progress)
		}
	}
	return nil
}

func (s *search) round(ctx context.Context, b *batch) error {
	candidates, before := b.candidates, s.best
	texts := make([]string, len(candidates))
	for i, c := range candidates {
		texts[i] = c.text
	}
	verdicts, err := s.Test.Check(ctx, texts)
	if err != nil {
		return err
	}
	if len(verdicts) != len(texts) || verdicts[0] == interestingness.Untested {
		return fmt.Errorf("reduce: the test did not judge its %d candidates", len(texts))
	}
	s.progress.Rounds++
	winner := -1
	for i, c := range candidates {
		s.count(c, verdicts[i])
		switch {
		case verdicts[i] == interestingness.Untested:
			s.serial = true
			c.queue.spent = max(0, c.queue.spent-s.charge(c))
			c.takeBack()
		case !verdicts[i].Wins():
			s.uninteresting[c.digest] = true
		case winner < 0:
			winner = i
			c.takeBack() // an edit such as halving may gain again
		case c.queue == s.merge && (candidates[winner].queue == s.merge || candidates[winner].from != before):
			// The winner has these edits already.
		default:
			if c.from == before || candidates[winner].includes(c.from) {
				s.pending = append(s.pending, c.proposal)
			}
			c.takeBack()
		}
	}
	if winner < 0 {
		s.doublings = min(s.doublings+1, mostDoublings)
	} else {
		err = s.accept(ctx, candidates[winner], verdicts[winner])
	}
	// If the merge that the candidates were made from has lost, their losses say nothing about the best module.
	if b.from != before && (winner < 0 || !candidates[winner].includes(b.from)) {
		s.startSweep(s.best)
	}
	return err
}

func (s *search) count(c candidate, verdict interestingness.Verdict) {
	stats := &c.queue.stats
	if verdict != interestingness.Untested {
		s.progress.Checks++
		stats.Checks++
	}
	if verdict == interestingness.Invalid {
		stats.Invalid++
	}
	if verdict.Wins() {
		stats.Wins++
		stats.OpsGained += s.best.size.ops - c.size.ops
		c.queue.spent = 0
		c.queue.won++
	}
}

func (s *search) result() Result {
	result := Result{Module: s.saved.module, Progress: s.progress, Rollbacks: s.rollbacks}
	result.Ops = s.saved.size.ops
	for _, q := range append(s.queues, s.merge) {
		result.Passes = append(result.Passes, q.stats)
	}
	return result
}
