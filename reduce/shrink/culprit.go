package shrink

import (
	"context"

	"mlir-reduce-diff/interestingness/differential"
)

// searchFromCulprit reduces the IR that a failing pass is given, which spares every candidate the passes before it.
// That is the result if the user's own commands fail on it too, unless the program in the user's form gets as small.
func (r *reducer) searchFromCulprit(ctx context.Context) error {
	d, shows, err := differential.Cut(ctx, *r.input.Diagnosis)
	if err != nil {
		return err
	}
	if !shows {
		return r.search(ctx)
	}
	lowered := r.input
	lowered.Diagnosis, lowered.Test = &d, differential.New(d)
	lowered.Program.Text, lowered.Program.Generic = d.Generic, d.Generic
	cut := r.aside(lowered)
	cut.History = r.History
	searchErr := cut.search(ctx)
	r.Reduction = cut.Reduction
	if !cut.hasBest {
		return r.search(ctx)
	}
	kept, err := r.keepIfConfirmed(ctx, cut.best)
	switch {
	case err != nil:
		return err
	case searchErr != nil:
		return searchErr
	case !kept:
		return r.search(ctx)
	case lowered.Program.Size().Ops <= r.input.Input.Ops:
		return nil
	}
	// Passes that lower a program make it larger, and the form before them tends to end smaller too.
	return r.searchOwnFormToo(ctx)
}

// aside returns a reducer for another case, whose programs are not saved.
func (r *reducer) aside(c Case) *reducer {
	other := &reducer{plan: r.plan, input: c, best: c, deadline: r.deadline}
	other.plan.Save = nil
	return other
}

// keepIfConfirmed keeps another case's program if that is smaller, and the user's own commands fail on it too.
func (r *reducer) keepIfConfirmed(ctx context.Context, other Case) (bool, error) {
	confirming, cancel := r.forConfirming(ctx)
	defer cancel()
	seen, shows, err := subjectOf(r.best).establish(confirming, other.Program.Text, other.Program.Generic)
	isConfirmed := shows && err == nil // whatever has kept it from that, the search goes on
	if !isConfirmed || other.Program.Size().Ops >= r.best.Program.Size().Ops {
		return false, nil
	}
	seen.Program.Generic = other.Program.Generic
	return true, r.keep(seen)
}

// searchOwnFormToo reduces the input, and keeps the result if that is as small as the best.
func (r *reducer) searchOwnFormToo(ctx context.Context) error {
	own := r.aside(r.input)
	own.plan.Progress = nil
	searchErr := own.search(ctx)
	r.Checks += own.Checks
	if own.hasBest && own.best.Program.Size().Ops <= r.best.Program.Size().Ops {
		if err := r.keep(own.best); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return searchErr
	}
	return nil // the result stands, whatever became of the other form
}
