package finding

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness"
)

// locate finds the pass at which compiling fails, so that no candidate has to go further.
func locate(ctx context.Context, s state) (state, error) {
	c, ok := s.subject.(commands)
	if !ok || !c.diagnosis.Compiling || c.diagnosis.Culprit != nil {
		return s, nil
	}
	d, err := interestingness.Locate(ctx, c.diagnosis)
	if err == nil {
		c.diagnosis, c.test = d, interestingness.NewDifferential(d)
		s.subject = c
	}
	return s, err
}

// searchFromCulprit reduces the IR that the failing pass is given, which spares every candidate the passes before it.
// That is the result if the user's own commands fail on it too, unless the program in the user's form gets as small.
func (r *reduction) searchFromCulprit(ctx context.Context) error {
	c, ok := r.subject.(commands)
	if !ok {
		return r.search(ctx, 0)
	}
	if searched, err := r.searchCall(ctx, c); searched || err != nil {
		return err
	}
	d, shows, err := interestingness.Cut(ctx, c.diagnosis)
	if err != nil {
		return err
	}
	if !shows {
		return r.search(ctx, 0)
	}
	s := r.state
	s.subject, s.generic = commands{diagnosis: d, test: interestingness.NewDifferential(d), evidence: d.Evidence}, d.Generic
	s.options.Save, s.result.Program, s.result.After = nil, d.Generic, nil
	cut := &reduction{state: s, input: s, deadline: r.deadline}
	err = cut.search(ctx, 0)
	if r.result.History, r.result.Checks, r.result.Stats = cut.result.History, cut.result.Checks, cut.result.Stats; cut.result.After == nil {
		return r.search(ctx, 0)
	}
	r.beforeCulprit = cut.result.Program
	confirming, cancel := r.forConfirming(ctx)
	defer cancel()
	seen, shows, confirmErr := r.subject.establish(confirming, cut.result.Program, cut.generic)
	if shows = shows && confirmErr == nil && cut.result.After.Ops < r.result.After.Ops; shows {
		if err := r.keep(seen, cut.result.Program, cut.generic); err != nil {
			return err
		}
	}
	// Passes that lower a program make it larger, and the form before them tends to end smaller too.
	if err != nil || shows && sizeOf(d.Generic, "").Ops <= r.input.result.Before.Ops {
		return err
	}
	return r.searchForAsSmall(ctx, shows)
}

// forConfirming returns a context in which what a search has gained can be confirmed, even if the search's own has ended.
func (r *reduction) forConfirming(search context.Context) (context.Context, context.CancelFunc) {
	const afterInterrupt = 5 * time.Second
	ctx, cancel := r.untilDeadline(context.WithoutCancel(search))
	context.AfterFunc(search, func() {
		if !ranOutOfTime(search, search.Err()) { // then the job still has time left
			time.AfterFunc(afterInterrupt, cancel)
		}
	})
	return ctx, cancel
}

// searchForAsSmall reduces the input. If there is a result already, a program replaces it only once it is as small.
func (r *reduction) searchForAsSmall(ctx context.Context, hasResult bool) error {
	if !hasResult {
		return r.search(ctx, 0)
	}
	own := &reduction{state: r.input, input: r.input, deadline: r.deadline}
	own.options.Save, own.options.Progress = nil, nil
	err := own.search(ctx, 0)
	if r.result.Checks += own.result.Checks; own.result.After != nil && own.result.After.Ops <= r.result.After.Ops {
		if err := r.keep(own.subject, own.result.Program, own.generic); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return err
	}
	return nil // the result stands, whatever became of the other form
}
