package passes

import (
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// hoistOps moves an op in front of the loop or if around it, if it uses nothing from inside.
func hoistOps(p *program, e *edits) {
	for o := range p.editable() {
		parent := o.ParentOp()
		if !p.generic || dialect.EndsBlock(o) || !dialect.Is(parent, dialect.Sequential|dialect.Structured) {
			continue
		}
		if !usesInside(o, parent) && !dialect.Is(o, dialect.ReadsParent) {
			e.onOp(o, "", func(d *draft, o *op) bool {
				// An earlier edit of the same candidate may have taken the op's parent away.
				if o.ParentOp() != d.Op(parent) || usesInside(o, o.ParentOp()) {
					return false
				}
				d.MoveBefore(o.ParentOp(), o)
				return true
			})
		}
	}
}

func usesInside(o, parent *op) bool {
	return slices.ContainsFunc(captured(o), func(v *value) bool {
		return v.Block() == nil || v.Block().Parent != nil && parent.Contains(v.Block().Parent.Parent)
	})
}
