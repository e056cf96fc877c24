package passes

import (
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// foldOperands does away with a constant that all its users can hold in an attribute.
func foldOperands(p *program, e *edits) {
	canFold := func(o *op) bool { return dialect.HasStaticForm(o) || p.lowersAffine && dialect.HasAffineForm(o) }
	for _, o := range p.ops {
		if len(o.Results) != 1 || o.Results[0].Type != "index" || !isConstant(o.Results[0]) {
			continue
		}
		users := p.users[o.Results[0]]
		if len(users) == 0 || slices.ContainsFunc(users, func(user *op) bool { return !canFold(user) }) {
			continue
		}
		e.restructure(o, "", func(d *draft, _ *op) bool {
			for _, original := range users {
				if user := d.Op(original); user != nil && canFold(user) {
					dialect.FoldOperands(user)
				}
			}
			return true
		})
	}
}
