package harness

import (
	"context"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Undefined reports whether some function of a module in generic form has undefined behaviour on all inputs that are tried.
func Undefined(ctx context.Context, m *mlirtext.Module, release int) bool {
	for _, entry := range Entries(m, "") {
		s, err := newSubject(entry)
		if err != nil {
			continue
		}
		g := &generator{subject: s, numbers: newNumbers(s.ops, 0), Options: Options{Release: release}}
		if g.isAlwaysUndefined(ctx) {
			return true
		}
	}
	return false
}

func (g *generator) isAlwaysUndefined(ctx context.Context) bool {
	const turns = 24
	fitting, t := g.fitSizes(ctx)
	isOwnFault := func(t trial) bool { return t.Status == eval.Faulty && !g.onlyOursFails(t) }
	if len(fitting) > 0 || !isOwnFault(t) {
		return false
	}
	for turn := 0; turn < turns && len(g.parameters) > 0; turn++ {
		if !isOwnFault(g.try(ctx, g.vary(t.set, turn))) {
			return false
		}
	}
	return true
}
