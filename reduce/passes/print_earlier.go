package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// printEarlier prints something else in place of all that the program prints:
// a value where it is defined, or a buffer or one of its elements at the end.
func printEarlier(p *program, e *edits) {
	if !p.generic || !p.runs || len(p.ops) > smallProgram {
		return
	}
	const mostElements = 24
	var values []*value
	for o := range p.editable() {
		values = slices.AppendSeq(values, o.Values())
	}
	for _, v := range slices.Backward(values) {
		shape, _ := v.Type.Shaped()
		if isConstant(v) || shape.Unranked || !acceptsCalls(v.Block()) || dialect.Root(v) != v {
			continue
		}
		e.onValue(v, "", func(d *draft, _ *value) bool { return p.printOnly(d, v, (*builder).print) })
		if shape.Kind != "memref" || !p.vectorPrint || !slices.ContainsFunc(p.users[v], func(o *op) bool { return dialect.Is(o, dialect.Views) }) {
			continue
		}
		// A load and a print need no cast and no declaration.
		for element := range min(shape.Count(), mostElements) {
			e.onValue(v, fmt.Sprint(element), func(d *draft, _ *value) bool {
				return p.printOnly(d, v, func(b *builder, v *value) bool { return b.printElement(v, element) })
			})
		}
	}
}

func (p *program) printOnly(d *draft, original *value, print func(*builder, *value) bool) bool {
	d.Flush()
	v, b := d.Value(original), p.builder()
	if v == nil || !print(b, v) {
		return false
	}
	ops := v.Block().Ops
	before := ops[slices.Index(ops, v.Def)+1]
	if isKind(v.Type, "memref") {
		before = ops[len(ops)-1]
		if i := slices.IndexFunc(ops, func(o *op) bool { return dialect.Is(o, dialect.Frees) && o.Operands[0] == v }); i >= 0 {
			before = ops[i]
		}
	}
	prints := slices.DeleteFunc(slices.Collect(d.Ops()), func(o *op) bool { return !p.isPrint(o) })
	if !b.insert(d, before) {
		return false
	}
	for _, o := range prints {
		d.Erase(o)
	}
	p.dropDeadSlots(d)
	return true
}
