package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// removeOps removes each op with those that need it, as long as no terminator is among them.
func removeOps(p *program, e *edits) {
	needed := p.neededByTerminators()
	// Later ops go first: a chunk of those takes nothing else with it.
	for _, o := range slices.Backward(p.ops) {
		if needed[o] || dialect.Is(o.ParentOp(), dialect.ImpliedBody) || o.Symbol() == p.entry && p.runs {
			continue
		}
		e.onOp(o, "", func(d *draft, o *op) bool {
			d.Erase(o)
			return true
		})
	}
	if p.runs || len(p.ops) > smallProgram {
		return
	}
	// Where nothing is run, the op that matters may be one whose result has no use, or a function that nothing calls.
	for o := range p.editable() {
		if needed[o] {
			continue
		}
		var used []*op
		for _, v := range o.Operands {
			if v.Def != nil && !isConstant(v) {
				used = append(used, v.Def)
			}
		}
		for inner := range o.Walk() {
			symbol := p.symbols[inner.FirstReference()]
			if symbol != nil && symbol != o && (inner == o || dialect.Is(o, dialect.Function)) {
				used = append(used, symbol)
			}
		}
		for _, kept := range used {
			e.onOp(o, fmt.Sprint("but ", kept.ID), func(d *draft, o *op) bool {
				d.Erase(o)
				d.Keep(d.Op(kept))
				return true
			})
		}
	}
}

// neededByTerminators returns the terminators and all that they use, directly or not.
func (p *program) neededByTerminators() map[*op]bool {
	needed := map[*op]bool{}
	work := slices.DeleteFunc(slices.Clone(p.ops), func(o *op) bool { return !dialect.IsTerminator(o) })
	for len(work) > 0 {
		o := work[len(work)-1]
		work = work[:len(work)-1]
		if o == nil || needed[o] {
			continue
		}
		needed[o] = true
		for _, v := range o.Operands {
			work = append(work, v.Def)
		}
		if symbol := p.symbols[o.FirstReference()]; symbol != functionOf(o) {
			work = append(work, symbol)
		}
	}
	return needed
}

// Removable reports whether an op with no used result can go without a trace.
func Removable(o *mlirtext.Op) bool {
	for inner := range o.Walk() {
		silent := len(inner.Results) > 0 || dialect.Is(inner, dialect.Sequential) || dialect.EndsBlock(inner)
		if !silent || dialect.Is(inner, dialect.Effect) {
			return false
		}
	}
	return true
}
