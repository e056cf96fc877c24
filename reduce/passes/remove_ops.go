package passes

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/reduce"
)

// removeOps removes each op with those that need it, as long as no terminator is among them.
func removeOps(p *program, e *edits) {
	needed := p.neededByTerminators()
	// Later ops go first: a chunk of those takes nothing else with it.
	for _, o := range slices.Backward(p.ops) {
		if needed[o] || is(o.ParentOp(), keepsBody) || o.Symbol() == p.entry && p.runs {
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
	// Where nothing is run, the op that matters may be one whose result has no use.
	for o := range p.editable() {
		for _, v := range o.Operands {
			if def := v.Def; def != nil && !needed[o] && !isConstant(v) {
				e.onOp(o, fmt.Sprint("but ", def.ID), func(d *draft, o *op) bool {
					d.Erase(o)
					d.Keep(d.Op(def))
					return true
				})
			}
		}
	}
}

// neededByTerminators returns the terminators and all that they use, directly or not.
func (p *program) neededByTerminators() map[*op]bool {
	needed := map[*op]bool{}
	work := slices.DeleteFunc(slices.Clone(p.ops), func(o *op) bool { return !isTerminator(o) })
	for len(work) > 0 {
		o := work[len(work)-1]
		if work = work[:len(work)-1]; o == nil || needed[o] {
			continue
		}
		needed[o] = true
		for _, v := range o.Operands {
			work = append(work, v.Def)
		}
		if symbol := p.symbols[referenced(o)]; symbol != functionOf(o) {
			work = append(work, symbol)
		}
	}
	return needed
}

// isTerminator is reduce.Terminates, except that custom form often leaves the terminator out.
func isTerminator(o *op) bool {
	if !o.Custom() || len(o.Successors) > 0 {
		return reduce.Terminates(o)
	}
	return reduce.Terminates(o) && slices.ContainsFunc([]string{"return", "yield", "output", "condition", "terminator", "end", "unreachable"},
		func(ending string) bool { return strings.HasSuffix(o.Name, ending) })
}
