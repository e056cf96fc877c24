package side

import (
	"context"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// examineAll runs programs as they are written, which is the same on every side.
func examineAll(ctx context.Context, m Machine, requests []Request) error {
	tasks := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(m.Pool.Jobs())
	for _, r := range requests {
		tasks.Go(func(ctx context.Context) (err error) {
			r.Written, err = Examine(ctx, m, r.Program, r.Generic)
			r.Done |= outcome.Examine
			return err
		})
	}
	return tasks.Wait()
}

// ExamineBriefly examines those programs that are short and soon end. Many edits of a small program break
// a rule, and finding that out takes a twentieth of the time that lowering it on both sides does.
func ExamineBriefly(ctx context.Context, m Machine, outcomes []*outcome.Outcome) error {
	const mostBytes, mostSteps = 4096, 10_000
	m.Rules.MaxSteps = mostSteps
	tasks := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(m.Pool.Jobs())
	for _, o := range outcomes {
		if abbrev.Len(o.Program) > mostBytes {
			continue
		}
		tasks.Go(func(ctx context.Context) error {
			written, _, err := evaluate(ctx, m, o.Program, func(op *mlirtext.Op) mlirtext.Position { return op.Pos })
			if written.Status != eval.Unknown {
				o.Written, o.Done = written, o.Done|outcome.Examine
			}
			return err
		})
	}
	return tasks.Wait()
}

// Examine runs a program as it is written. Generic, if not empty, is the same program in that form, which saves a process.
func Examine(ctx context.Context, m Machine, program, generic string) (outcome.Written, error) {
	written, err := examineOwnOps(ctx, m, program, generic)
	if err != nil || m.Import == nil || written.Listing == nil || !written.Listing.NeedsImport {
		return written, err
	}
	imported, ok, err := m.Import(ctx, program)
	if ok {
		written = outcome.Written{Result: imported, Listing: written.Listing, Imported: true}
	}
	return written, err
}

func examineOwnOps(ctx context.Context, m Machine, program, generic string) (outcome.Written, error) {
	if generic != "" && generic != program {
		if written, _, err := evaluate(ctx, m, generic, (*mlirtext.Op).Origin); err != nil || written.Fault == nil {
			return written, err // only a fault needs the positions that this form has lost
		}
	}
	written, isGeneric, err := evaluate(ctx, m, program, func(op *mlirtext.Op) mlirtext.Position { return op.Pos })
	if isGeneric || err != nil || m.Reader.Tool == "" {
		return written, err
	}
	located, err := m.Reader.Located(ctx, m.Pool, program, m.Timeout)
	if err != nil || located == "" {
		return written, err
	}
	written, _, err = evaluate(ctx, m, located, (*mlirtext.Op).Origin)
	return written, err
}

func evaluate(
	ctx context.Context, m Machine, text string, at func(*mlirtext.Op) mlirtext.Position,
) (written outcome.Written, isGeneric bool, err error) {
	written.Reason = "no toolchain prints it in generic form"
	err = m.Pool.Do(ctx, "checking the rules", func() {
		module, err := mlirtext.Parse("", text)
		isGeneric = err == nil && module.Generic()
		if !isGeneric {
			return
		}
		module.Normalize()
		if m.Close != nil {
			if module, written.Listing, err = m.Close(module); err != nil {
				written.Reason = err.Error()
				return
			}
		}
		listing := written.Listing
		written = outcome.WrittenOf(eval.Run(ctx, module, m.Rules), at)
		written.Listing = listing
		if written.Status == eval.Unknown {
			written.UnwrittenReads = dialect.UnwrittenReads(module)
		}
	})
	return written, isGeneric, err
}
