package shrink

import (
	"context"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/task"
)

// keep makes a confirmed case the best.
func (r *reducer) keep(c Case) error {
	if r.plan.Save != nil {
		if err := r.plan.Save(c.Program.Text); err != nil {
			return err
		}
	}
	r.best, r.hasBest = c, true
	return nil
}

// keepInput makes the input the best, without the empty lines that stand for the rest of a report.
func (r *reducer) keepInput() error {
	c := r.input
	c.Program.Text = strings.TrimLeft(c.Program.Text, "\n")
	if c.Diagnosis != nil {
		c = c.withEvidence(movedUp(c.Diagnosis.Evidence, len(r.input.Program.Text)-len(c.Program.Text)))
	}
	return r.keep(c)
}

// movedUp returns evidence as it would be on the program without some empty lines at its top.
func movedUp(e differential.Evidence, lines int) differential.Evidence {
	for _, run := range []*differential.Run{&e.Baseline, &e.Variant} {
		if run.Sanitized.Fault != nil {
			fault := *run.Sanitized.Fault
			fault.At.Line = max(0, fault.At.Line-lines)
			fault.UseAt.Line = max(0, fault.UseAt.Line-lines)
			run.Sanitized.Fault = &fault
		}
	}
	return e
}

// save keeps a module that the search has had confirmed.
func (r *reducer) save(m *mlirtext.Module) error {
	program := m.String()
	if program == r.start {
		return r.keepInput() // that is the form which the exact commands have seen
	}
	return r.keep(subjectOf(r.best).recall(program))
}

// untilDeadline returns a context that ends with the whole job at the latest.
func (r *reducer) untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, r.deadline)
}

// forConfirming returns a context in which what a search has gained can be confirmed, even if the search's own has ended.
func (r *reducer) forConfirming(search context.Context) (context.Context, context.CancelFunc) {
	const afterInterrupt = 5 * time.Second
	ctx, cancel := r.untilDeadline(context.WithoutCancel(search))
	context.AfterFunc(search, func() {
		if !task.RanOutOfTime(search, search.Err()) { // otherwise the job still has time left
			time.AfterFunc(afterInterrupt, cancel)
		}
	})
	return ctx, cancel
}

// finish is the final test of a search, which keeps the module if that passes.
type finish = func(context.Context, *mlirtext.Module) (bool, error)

// finishing returns a final test that has the rest of the job's time if the search has run out of its own.
func (r *reducer) finishing(search context.Context, confirm finish) finish {
	return func(ctx context.Context, m *mlirtext.Module) (bool, error) {
		if task.RanOutOfTime(search, search.Err()) {
			ctx = context.WithoutCancel(ctx)
		}
		ctx, cancel := r.untilDeadline(ctx)
		defer cancel()
		return confirm(ctx, m)
	}
}

// confirm puts the search's result to the final test and keeps it, in custom form if that shows the same.
func (r *reducer) confirm(ctx context.Context, m *mlirtext.Module) (bool, error) {
	return r.confirmUnder(ctx, subjectOf(r.best), m)
}

func (r *reducer) confirmUnder(ctx context.Context, subject subject, m *mlirtext.Module) (ok bool, err error) {
	text := m.String()
	custom, generic := "", text
	switch opt := subject.opt(); {
	case opt.Tool == "":
	case m.Generic():
		custom, err = opt.Print(ctx, r.plan.Pool, text, r.plan.Timeout)
	default:
		generic, err = opt.Generic(ctx, r.plan.Pool, text, r.plan.Timeout)
	}
	if err != nil {
		return false, err
	}
	for _, program := range []string{custom, text} {
		if program == "" {
			continue
		}
		seen, shows, err := subject.establish(ctx, strings.TrimSpace(program)+"\n", text)
		if err != nil {
			return false, err
		}
		if shows {
			seen.Program.Generic = generic
			return true, r.keep(seen)
		}
	}
	subject.distrust()
	r.refuted = text == r.start
	return false, nil
}
