package reduce

import (
	"context"
	"errors"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness"
)

// ErrNotConfirmed says that the final confirmation failed for the smallest
// module, for those confirmed shortly before it, and for the input.
var ErrNotConfirmed = errors.New("reduce: neither a reduced module nor the input passed the final confirmation")

const (
	// A confirmation costs as much as a few rounds, so it waits for this many wins, or for this long and a text that is a tenth shorter.
	confirmWins  = 24
	confirmAfter = 3 * time.Second
	// keptConfirmed is how many confirmed modules, besides the start, there are to go back to.
	keptConfirmed = 3
	// mostResumptions ends a search whose test keeps accepting what the final confirmation rejects.
	mostResumptions = 8
	// grace is how long an interrupted search may take to confirm its last wins.
	grace = 5 * time.Second
)

// accept makes a winner the best module, and has it confirmed when that is due.
func (s *search) accept(ctx context.Context, c candidate, verdict interestingness.Verdict) error {
	s.best = c.state
	s.progress.Pass = c.source.stats.Name
	s.winsUnconfirmed++
	if verdict == interestingness.Confirmed {
		if err := s.save(); err != nil {
			return err
		}
	}
	if s.winsUnconfirmed < confirmWins && (time.Since(s.lastSave) < confirmAfter || 10*s.best.bytes > 9*s.saved.bytes) {
		return nil
	}
	ok, err := s.confirm(ctx)
	if ok || err != nil {
		return err
	}
	return s.rollBack(ctx)
}

// finish confirms the best module as the result, or failing that the latest
// earlier one that it can. It reports false if the search should go on from there.
func (s *search) finish(ctx context.Context) (done bool, err error) {
	if s.needsNoConfirmation() {
		return true, nil
	}
	smallest := s.best
	for {
		ok, err := s.confirmFinally(ctx)
		if err != nil {
			return false, err
		}
		if ok {
			break
		}
		if err := s.rollBack(ctx); err != nil {
			return false, err
		}
	}
	if s.best == smallest || s.resumptions == mostResumptions || !s.hasRoundsLeft() {
		return true, nil
	}
	s.resumptions++
	return false, nil
}

// finishInterrupted gives the best module one short chance to be confirmed, and else goes back one step.
func (s *search) finishInterrupted(ctx context.Context) error {
	if s.needsNoConfirmation() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	ok, err := s.confirmFinally(ctx)
	if !ok && err == nil {
		err = s.rollBack(ctx)
	}
	if ctx.Err() == nil && !errors.Is(err, ErrNotConfirmed) {
		return err
	}
	return nil // the caller reports the interruption
}

// needsNoConfirmation reports whether the final confirmation would only repeat one that has been made.
func (s *search) needsNoConfirmation() bool { return s.Finish == nil && s.best == s.lastConfirmed() }

func (s *search) lastConfirmed() *state { return s.confirmed[len(s.confirmed)-1] }

// confirm asks the test about the best module, and saves it if the answer is yes.
func (s *search) confirm(ctx context.Context) (bool, error) {
	if ok, err := s.Test.Confirm(ctx, s.best.text); !ok || err != nil {
		return false, err
	}
	s.markConfirmed()
	return true, s.save()
}

// confirmFinally is confirm, unless Finish takes the place of both the test and Save.
func (s *search) confirmFinally(ctx context.Context) (bool, error) {
	if s.Finish == nil {
		return s.confirm(ctx)
	}
	if ok, err := s.Finish(ctx, s.best.module); !ok || err != nil {
		return false, err
	}
	s.markConfirmed()
	s.saved = s.best
	return true, nil
}

func (s *search) markConfirmed() {
	s.winsUnconfirmed = 0
	if s.best != s.lastConfirmed() {
		s.confirmed = append(s.confirmed, s.best)
	}
	if len(s.confirmed) > 1+keptConfirmed {
		s.confirmed = slices.Delete(s.confirmed, 1, 2)
	}
}

// rollBack gives up the best module, whose confirmation has failed, for the latest confirmed one before it.
func (s *search) rollBack(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err // a confirmation that was cut short says nothing about the module
	}
	s.rollbacks++
	if s.best == s.confirmed[0] {
		return ErrNotConfirmed
	}
	if s.best == s.lastConfirmed() {
		s.confirmed = s.confirmed[:len(s.confirmed)-1]
	}
	s.uninteresting[s.best.digest] = true
	s.best, s.winsUnconfirmed = s.lastConfirmed(), 0
	return s.save()
}

// save hands the best module to Save, unless it was the last to be saved.
func (s *search) save() error {
	s.lastSave = time.Now()
	if s.saved == s.best {
		return nil
	}
	if s.Save != nil {
		if err := s.Save(s.best.module); err != nil {
			return err
		}
	}
	s.saved = s.best
	return nil
}
