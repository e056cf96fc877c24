package finding

import (
	"cmp"
	"context"
	"strings"

	"github.com/sourcegraph/conc"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
)

// keep makes a confirmed program the result. The subject has just seen it.
func (r *reduction) keep(seen subject, program, generic string) error {
	if r.options.Save != nil {
		if err := r.options.Save(program); err != nil {
			return err
		}
	}
	r.subject, r.generic, r.result = seen, generic, seen.describe(r.result, r.outputFile())
	r.result.Program, r.result.After = program, new(sizeOf(program, generic))
	return nil
}

// keepInput makes the input the first result, without the empty lines that stand for the rest of a report.
func (r *reduction) keepInput() error {
	program, seen := strings.TrimLeft(r.input.result.Program, "\n"), r.input.subject
	if c, ok := seen.(commands); ok {
		seen = c.movedUp(len(r.input.result.Program) - len(program))
	}
	return r.keep(seen, program, r.input.generic)
}

// save keeps a module that the search has had confirmed.
func (r *reduction) save(m *mlirtext.Module) error {
	program := m.String()
	if program == r.start {
		return r.keepInput() // that is the form which the exact commands have seen
	}
	return r.keep(r.subject.recall(program), program, "")
}

// untilDeadline returns a context that ends with the whole job at the latest.
func (r *reduction) untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, r.deadline)
}

// transform runs each of some passes on a program. The search only asks for that when it is about to
// end, so a second job meanwhile prints the custom form, which the pool keeps for [reduction.confirm].
func (r *reduction) transform(ctx context.Context, program string, passes ...string) ([]string, error) {
	opt := r.subject.opt()
	var printing conc.WaitGroup
	defer printing.Wait()
	printing.Go(func() { _, _ = opt.Print(ctx, r.options.Pool, program, r.options.Timeout) })
	return opt.Each(ctx, r.options.Pool, program, cmp.Or(r.subject.patience(), r.options.Timeout), passes...)
}

// confirm puts the search's result to the final test and keeps it, in custom form if that shows the same.
func (r *reduction) confirm(ctx context.Context, m *mlirtext.Module) (ok bool, err error) {
	ctx, cancel := r.untilDeadline(ctx) // the search grants this a few seconds whatever has ended
	defer cancel()
	text := m.String()
	custom, generic := "", text
	switch opt := r.subject.opt(); {
	case opt.Tool == "":
	case m.Generic():
		custom, err = opt.Print(ctx, r.options.Pool, text, r.options.Timeout)
	default:
		generic, err = opt.Generic(ctx, r.options.Pool, text, r.options.Timeout)
	}
	if err != nil {
		return false, err
	}
	for _, program := range []string{custom, text} {
		if program == "" {
			continue
		}
		program = strings.TrimSpace(program) + "\n"
		seen, ok, err := r.subject.establish(ctx, program, text)
		if err != nil {
			return false, err
		}
		if ok {
			return true, r.keep(seen, program, generic)
		}
	}
	r.subject.distrust()
	r.refuted = text == r.start
	return false, nil
}

// withdraw takes back the verdict on an input that no longer shows the bug.
func (r *reduction) withdraw() (state, error) {
	input, err := r.input, r.keepInput()
	input.result.Verdict, input.result.Checks, input.result.Stats = interestingness.Inconclusive, r.result.Checks, r.result.Stats
	input.result.Reason = "the bug showed at first, but at the end neither a reduced program nor the input showed it\n" +
		"  It may be very flaky, or a tool or a file that the commands use may have changed meanwhile."
	return input, err
}
