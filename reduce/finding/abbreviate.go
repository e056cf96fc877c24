package finding

import (
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// abbreviated is a program whose large constants have given way to names, so that all texts made from it share their data.
// The steps see only such texts, and the caller only texts in full.
type abbreviated struct {
	short, full string
	release     func()
}

func abbreviate(program string) abbreviated {
	if mlirtext.IsBytecode(program) {
		return abbreviated{program, program, func() {}}
	}
	short, release := abbrev.Program(program)
	return abbreviated{short, program, release}
}

func (a abbreviated) expand(text string) string {
	if text == a.short {
		return a.full
	}
	return abbrev.Expand(text)
}

func (a abbreviated) expandResult(r Result) Result {
	if r.Program = a.expand(r.Program); r.Explanation != nil {
		x := *r.Explanation
		x.Before, x.After = a.expand(x.Before), a.expand(x.After)
		if x.Rewrite != nil {
			x.Rewrite = new(a.expandRewrite(*x.Rewrite))
		}
		r.Explanation = &x
	}
	if other := r.OtherBug; other != nil {
		r.OtherBug = &OtherBug{Program: a.expand(other.Program), Rewrite: a.expandRewrite(other.Rewrite)}
	}
	if r.Harness != nil {
		h := *r.Harness
		h.Before, h.After = a.expand(h.Before), a.expand(h.After)
		r.Harness = &h
	}
	return r
}

func (a abbreviated) expandRewrite(r Rewrite) Rewrite {
	r.Before, r.After = a.expand(r.Before), a.expand(r.After)
	return r
}

// expanding returns options whose callbacks are given texts in full.
func (a abbreviated) expanding(options Options) Options {
	if save := options.Save; save != nil {
		options.Save = func(program string) error { return save(a.expand(program)) }
	}
	if announce := options.Status; announce != nil {
		options.Status = func(status Status) {
			status.Result = a.expandResult(status.Result)
			announce(status)
		}
	}
	return options
}
