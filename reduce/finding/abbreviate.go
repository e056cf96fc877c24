package finding

import (
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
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

func (a abbreviated) expandExplanation(x *explain.Explanation) *explain.Explanation {
	if x == nil {
		return nil
	}
	full := *x
	full.Before, full.After = a.expand(x.Before), a.expand(x.After)
	if x.Rewrite != nil {
		full.Rewrite = new(a.expandRewrite(*x.Rewrite))
	}
	if x.Isolated != nil {
		isolated := *x.Isolated
		isolated.Before, isolated.After, isolated.Right = a.expand(isolated.Before), a.expand(isolated.After), a.expand(isolated.Right)
		full.Isolated = &isolated
	}
	return &full
}

func (a abbreviated) expandOtherBug(other *explain.OtherBug) *explain.OtherBug {
	if other == nil {
		return nil
	}
	return &explain.OtherBug{Program: a.expand(other.Program), Rewrite: a.expandRewrite(other.Rewrite)}
}

func (a abbreviated) expandHarness(h *setup.Harness) *setup.Harness {
	if h == nil {
		return nil
	}
	full := *h
	full.Before, full.After = a.expand(h.Before), a.expand(h.After)
	return &full
}

func (a abbreviated) expandRewrite(r explain.Rewrite) explain.Rewrite {
	r.Before, r.After = a.expand(r.Before), a.expand(r.After)
	return r
}

// expanding returns options that save texts in full.
func (a abbreviated) expanding(options task.Options) task.Options {
	if save := options.Save; save != nil {
		options.Save = func(program string) error { return save(a.expand(program)) }
	}
	return options
}
