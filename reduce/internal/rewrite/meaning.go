package rewrite

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/minimize"
)

// behaviour is what IR does when it runs.
type behaviour struct {
	known   bool
	output  string
	fault   string      // undefined behaviour, as in "arith.shrsi shifts an i32 by -1"
	aborts  bool        // one of its own assertions fails
	endless bool        // as far as it was followed
	rules   eval.Result // what else it may print; zero unless it was run as written
}

// refuses reports whether IR that behaves so may not print some text.
func (b behaviour) refuses(output string) bool {
	legality, _ := b.rules.Compare(b.output, output)
	return legality == eval.Illegal
}

// knowing returns the case with a limit for IR that should behave in some way. It is so far beyond what any rewrite costs, that what reaches it does not end.
func (c WrongCode) knowing(right behaviour) WrongCode {
	const factor, least, most = 1000, 1 << 20, 1 << 23
	if limit := least + factor*right.rules.Steps; right.rules.Steps > 0 && limit <= most {
		c.endless, c.Rules.MaxSteps = limit, limit
	}
	return c
}

// runner finds out what IR does.
type runner func(context.Context, ir) (behaviour, error)

// asWritten runs IR by the documented meaning of its ops. It starts no process.
func (c WrongCode) asWritten(ctx context.Context, i ir) (b behaviour, err error) {
	err = c.Pool.Do(ctx, "checking the rules", func() {
		m := i.module()
		if m == nil || i.invalid {
			return
		}
		if dialect.IsLowered(m) {
			b = interpreted(sanitize.Run(ctx, m, sanitize.Options{Entry: c.Rules.Entry, PrintResult: c.Rules.PrintResult}))
			return
		}
		dialect.Raise(m)
		r := eval.Run(ctx, m, c.Rules)
		if r.Status == eval.Unknown && c.endless > 0 && r.Steps >= c.endless {
			b = behaviour{known: true, endless: true}
			return
		}
		b = behaviour{known: r.Predicts() || r.Status == eval.Faulty || r.Status == eval.Aborted, output: r.Output, aborts: r.Status == eval.Aborted, rules: r}
		if r.Fault != nil {
			b.fault = r.Fault.Op.Name + " " + r.Fault.What
		}
	})
	return b, err
}

func interpreted(r sanitize.Result) behaviour {
	b := behaviour{known: r.Status != sanitize.Unknown, output: r.Output, aborts: r.Status == sanitize.Aborted}
	if r.Fault != nil {
		b.fault = r.Fault.Op + " " + r.Fault.What
	}
	return b
}

// onceLowered returns a runner that takes IR through a plain lowering, which knows more ops and may itself be wrong.
func (c WrongCode) onceLowered(command pipeline.Line) runner {
	plain := pipeline.PlainLowering(command.Stages[0].Bare(), command)
	return func(ctx context.Context, i ir) (behaviour, error) {
		if i.text == "" {
			return behaviour{}, nil
		}
		lowered, err := interestingness.Lower(ctx, c.Pool, plain, i.text, c.Timeout)
		if err != nil {
			return behaviour{}, err
		}
		return c.asWritten(ctx, ir{text: lowered})
	}
}

// judgeBy returns the judge that holds IR against the right behaviour. Wrong is what the side at fault prints in the end.
func (c WrongCode) judgeBy(run runner, right behaviour, wrong string) judge {
	return func(ctx context.Context, i ir) (minimize.Answer, error) {
		b, err := run(ctx, i)
		switch {
		case !b.known:
			return minimize.Unknown, err
		case b.fault != "" || b.endless || b.aborts != right.aborts:
			return minimize.Bad, err
		case c.Differ(right.output, b.output) && (right.refuses(b.output) || !c.Differ(wrong, b.output)):
			return minimize.Bad, err
		}
		return minimize.Good, err // a change that the rules may allow is not the one to name
	}
}
