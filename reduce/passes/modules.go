package passes

import "mlir-reduce-diff/mlirtext"

// moduleOf returns the body of a file that holds copies of some top-level ops and of the symbols that they need.
func (p *program) moduleOf(symbols map[string]*op, ops ...*op) *block {
	module := mlirtext.NewOp("builtin.module", nil)
	if top := p.Top(); top != p.Body {
		module.Properties, module.Attributes = top.Parent.Parent.Properties, top.Parent.Parent.Attributes
	}
	top := module.AddRegion()
	for _, o := range withDependencies(symbols, ops...) {
		top.Append(o.Clone(map[*value]*value{}))
	}
	body := &block{}
	body.Append(module)
	return body
}

// withDependencies returns some ops after the symbols that they refer to, directly or not.
func withDependencies(symbols map[string]*op, ops ...*op) []*op {
	var all []*op
	seen := map[*op]bool{}
	var visit func(o *op)
	visit = func(o *op) {
		if o == nil || seen[o] {
			return
		}
		seen[o] = true
		for inner := range o.Walk() {
			for name := range inner.References() {
				visit(symbols[name])
			}
		}
		all = append(all, o)
	}
	for _, o := range ops {
		visit(o)
	}
	return all
}
