package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// printEarlier prints something else in place of all that the program prints:
// a value where it is defined, or is stored, or a buffer or one of its elements at the end.
func printEarlier(p *program, e *edits) {
	if !p.generic || !p.runs || len(p.ops) > smallProgram {
		return
	}
	const mostElements = 24
	var values []*value
	for o := range p.editable() {
		values = slices.AppendSeq(values, o.Values())
	}
	for o := range p.editable() {
		if dialect.Is(o, dialect.Stores) {
			e.restructure(o, "", p.printInsteadOfStoring)
		}
	}
	for _, v := range slices.Backward(values) {
		shape, _ := v.Type.Shaped()
		if isConstant(v) || shape.Unranked || !acceptsCalls(v.Block()) || dialect.Root(v) != v {
			continue
		}
		e.onValue(v, "", func(d *draft, _ *value) bool { return p.printOnly(d, v, (*builder).print) })
		// What goes wrong may be that some loop reads the tensor, and any loop will do.
		if shape.Kind == "tensor" && slices.ContainsFunc(p.users[v], func(o *op) bool {
			return dialect.Is(o, dialect.PerElement) && o.Operands[0] == v
		}) {
			e.onValue(v, "copy", func(d *draft, _ *value) bool {
				return p.printOnly(d, v, func(b *builder, v *value) bool { return b.print(b.copyInLoops(v)) })
			})
		}
		if shape.Kind != "memref" || !p.vectorPrint || !slices.ContainsFunc(p.users[v], func(o *op) bool {
			return dialect.Is(o, dialect.Views)
		}) {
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
	return p.replacePrints(d, b, before)
}

// printInsteadOfStoring spares the buffer, and the load by which the value would come to be printed.
func (p *program) printInsteadOfStoring(d *draft, store *op) bool {
	b := p.builder()
	if !b.print(store.Operands[0]) || !p.replacePrints(d, b, store) {
		return false
	}
	d.Erase(store)
	return true
}

// replacePrints puts what has been built before an op, and removes all else that prints.
func (p *program) replacePrints(d *draft, b *builder, before *op) bool {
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
