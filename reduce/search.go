package reduce

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
)

type search struct {
	Options
	planner planner
	sources []*source
	merge   *source // stands for the planner's own merging of winners

	best, saved   *state
	confirmed     []*state // the start and the latest that the test confirmed, oldest first
	uninteresting map[[sha256.Size]byte]bool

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
		Options: opts, merge: &source{stats: PassStats{Name: "merge"}},
		best: start, saved: start, confirmed: []*state{start},
		uninteresting: map[[sha256.Size]byte]bool{}, lastSave: time.Now(),
	}
	for _, pass := range opts.Passes {
		s.sources = append(s.sources, &source{Pass: pass, stats: PassStats{Name: pass.Name}})
	}
	s.planner = newSweeper(s)
	if opts.FlatCost {
		s.planner = newBettor(s)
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

// exhaust goes on until the planner has nothing left to try, of the reduction passes marked Last or of the others.
func (s *search) exhaust(ctx context.Context, last bool) error {
	s.planner.restart(s.best)
	for rollbacks := s.rollbacks; s.rollbacks == rollbacks && s.hasRoundsLeft(); {
		b, err := s.planner.fill(ctx, last)
		if err != nil || len(b.candidates) == 0 {
			return err
		}
		if err := s.test(ctx, b); err != nil {
			return err
		}
		s.progress.Ops = s.best.size.ops
		if s.Progress != nil {
			s.Progress(s.progress)
		}
	}
	return nil
}

// test plays one round.
func (s *search) test(ctx context.Context, b *batch) error {
	texts := make([]string, len(b.candidates))
	for i, c := range b.candidates {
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
	for i, c := range b.candidates {
		s.count(c, verdicts[i])
		if verdicts[i] != interestingness.Untested && !verdicts[i].Wins() {
			s.uninteresting[c.digest] = true
		}
	}
	r := round{batch: b, verdicts: verdicts, winner: slices.IndexFunc(verdicts, interestingness.Verdict.Wins), before: s.best}
	if r.winner >= 0 {
		err = s.accept(ctx, b.candidates[r.winner], verdicts[r.winner])
	}
	s.planner.learn(r)
	return err
}

// isCheck reports whether a verdict has cost the test what a check does.
func (s *search) isCheck(verdict interestingness.Verdict) bool {
	if verdict == interestingness.Invalid {
		return !s.FlatCost
	}
	return verdict != interestingness.Untested
}

func (s *search) count(c candidate, verdict interestingness.Verdict) {
	stats := &c.source.stats
	if s.isCheck(verdict) {
		s.progress.Checks++
		stats.Checks++
	}
	if verdict == interestingness.Invalid {
		stats.Invalid++
	}
	if verdict.Wins() {
		stats.Wins++
		stats.OpsGained += s.best.size.ops - c.size.ops
	}
}

func (s *search) result() Result {
	result := Result{Module: s.saved.module, Progress: s.progress, Rollbacks: s.rollbacks}
	result.Ops = s.saved.size.ops
	for _, source := range append(s.sources, s.merge) {
		result.Passes = append(result.Passes, source.stats)
	}
	return result
}
