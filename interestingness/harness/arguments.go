package harness

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// This file has the ops that make arguments.

// longestConstant is the number of elements above which even a plain argument is filled from a shorter table.
const longestConstant = 1 << 18

func (s set) constants(w *writer, b block, parameters []parameter) []*value {
	values := make([]*value, len(s))
	for i, p := range parameters {
		values[i] = p.constant(w, b, s[i])
	}
	return values
}

// constant makes an argument with as few ops as its type allows.
func (p parameter) constant(w *writer, b block, a argument) *value {
	count, static := p.count(a.sizes), mlirtext.Shaped{Kind: "tensor", Dims: a.sizes, Element: p.element}
	isTooLong := count > longestConstant && len(a.data) > p.numberBytes()
	switch {
	case isTooLong, p.isArray() && p.element != p.number, count == 0:
	case !p.isArray() && p.signless() && p.parts == 1:
		return b.constant(mlirtext.Constant{Type: p.typ, Data: p.cycled(a, count)})
	case p.shape.Kind == "tensor" && p.signless():
		return p.finished(b, b.constant(p.dense(static.Type(), a, count)))
	case p.shape.Kind == "memref" && p.shape.Extra == "" && !p.freed:
		return p.finished(b, w.global(b, "input", p.dense(static.Type(), a, count)))
	}
	return p.fromTable(w, b, b.index(0), []argument{a})
}

func (p parameter) dense(t mlirtext.Type, a argument, count int) mlirtext.Constant {
	if len(a.data) == p.numberBytes() {
		count = 1
	}
	return mlirtext.Constant{Type: t, Data: p.cycled(a, count)}
}

// finished gives an array the very type of the parameter.
func (p parameter) finished(b block, v *value) *value {
	if p.isSparse() {
		return b.value("sparse_tensor.convert", p.typ, v)
	}
	return b.cast(p.shape.Kind+".cast", p.typ, v)
}

// table is a global that has a row of numbers for each set.
type table struct {
	buffer, start *value
	width         int
}

func (w *writer) table(b block, name string, number mlirtext.Type, row *value, width int, rows [][]byte) table {
	t := mlirtext.Shaped{Kind: "tensor", Dims: []int{len(rows) * width}, Element: number}.Type()
	return table{
		w.global(b, name, mlirtext.Constant{Type: t, Data: slices.Concat(rows...)}),
		b.value("arith.muli", "index", row, b.index(width)),
		width,
	}
}

// at returns a number of the row, which repeats beyond its end.
func (t table) at(b block, place *value) *value {
	index := t.start
	if t.width > 1 {
		index = b.value("arith.addi", "index", t.start, b.value("arith.remui", "index", place, b.index(t.width)))
	}
	return b.value("memref.load", t.buffer.Type.Element(), t.buffer, index)
}

// lookUp returns the one of some indices that belongs to a row.
func (w *writer) lookUp(b block, row *value, column []argument, of func(argument) int) *value {
	scalar, _ := mlirtext.Type("index").Scalar()
	rows := make([][]byte, len(column))
	for k, a := range column {
		rows[k] = scalar.FromInt(int64(of(a)))
	}
	return w.table(b, "sizes", "index", row, 1, rows).at(b, nil)
}

// fromTable makes the argument that a row of a column holds.
func (p parameter) fromTable(w *writer, b block, row *value, column []argument) *value {
	width := 1
	for _, a := range column {
		width = max(width, len(a.data)/p.numberBytes())
	}
	rows := make([][]byte, len(column))
	for k, a := range column {
		rows[k] = p.cycled(a, width)
	}
	numbers := w.table(b, "inputs", p.number, row, width, rows)
	if !p.isArray() {
		return p.elementAt(b, numbers, nil, nil)
	}
	var sizes, dynamic []*value
	for dim, size := range p.shape.Dims {
		if size != mlirtext.Dynamic {
			sizes = append(sizes, b.index(size))
			continue
		}
		sizes = append(sizes, w.lookUp(b, row, column, func(a argument) int { return a.sizes[dim] }))
		dynamic = append(dynamic, sizes[dim])
	}
	if p.shape.Kind == "tensor" {
		generate := b.add("tensor.generate", dynamic, mlirtext.Shaped{Kind: "tensor", Dims: p.shape.Dims, Element: p.element}.Type())
		body := block{generate.AddRegion(slices.Repeat([]mlirtext.Type{"index"}, len(sizes))...)}
		body.add("tensor.yield", []*value{p.elementAt(body, numbers, sizes, body.Args)})
		return p.finished(b, generate.Results[0])
	}
	buffer := p.allocate(w, b, row, column, dynamic)
	b.nest(sizes, nil, func(b block, index []*value) {
		b.add("memref.store", append([]*value{p.elementAt(b, numbers, sizes, index), buffer}, index...))
	})
	return p.finished(b, buffer)
}

// elementAt reads the scalar or the vector at an index of an array of some sizes.
func (p parameter) elementAt(b block, numbers table, sizes, index []*value) *value {
	var place *value
	if numbers.width > 1 {
		place = b.index(0)
		for dim, i := range index {
			place = b.affine(sizes[dim], place, i)
		}
	}
	if p.element == p.number {
		return numbers.at(b, place)
	}
	flat := mlirtext.Shaped{Kind: "vector", Dims: []int{p.lanes}, Element: p.number}.Type()
	first := b.value("vector.broadcast", flat, numbers.at(b, b.index(0)))
	lanes := b.index(p.lanes)
	vector := b.loop(lanes, []*value{first}, func(b block, lane *value, carried []*value) []*value {
		at := lane
		if place != nil {
			at = b.affine(lanes, place, lane)
		}
		return b.add("vector.insert", []*value{numbers.at(b, at), carried[0], lane}, flat).
			SetAttr("static_position", mlirtext.IntArray("i64", []int{dynamicValue})).Results
	})[0]
	if shape, _ := p.element.Shaped(); len(shape.Dims) == 0 {
		lane := b.add("vector.extract", []*value{vector}, p.number).SetAttr("static_position", "array<i64: 0>").Results[0]
		return b.value("vector.broadcast", p.element, lane)
	}
	return b.cast("vector.shape_cast", p.element, vector)
}

// allocate returns a buffer with the parameter's layout and the sizes of a row.
func (p parameter) allocate(w *writer, b block, row *value, column []argument, dynamicSizes []*value) *value {
	static, strided := p.staticLayout()
	if !strided {
		return w.alloc(b, p.shape.Type(), dynamicSizes...)
	}
	lookUp := func(of func(l layout, allocated int) int) *value {
		return w.lookUp(b, row, column, func(a argument) int { return of(layoutFor(static, a.sizes)) })
	}
	base := mlirtext.Shaped{
		Kind:    "memref",
		Dims:    []int{mlirtext.Dynamic},
		Element: p.element,
		Extra:   stridedLayout.ReplaceAllString(p.shape.Extra, ""),
	}
	whole := w.alloc(b, base.Type(), lookUp(func(_ layout, allocated int) int { return allocated }))
	var offsets, strides []*value
	if static.offset == dynamicValue {
		offsets = append(offsets, lookUp(func(l layout, _ int) int { return l.offset }))
	}
	for dim, stride := range static.strides {
		if stride == dynamicValue {
			strides = append(strides, lookUp(func(l layout, _ int) int { return l.strides[dim] }))
		}
	}
	return b.add("memref.reinterpret_cast", slices.Concat([]*value{whole}, offsets, dynamicSizes, strides), p.shape.Type()).
		SetAttr("operandSegmentSizes", mlirtext.IntArray("i32", []int{1, len(offsets), len(dynamicSizes), len(strides)})).
		SetAttr("static_offsets", mlirtext.IntArray("i64", []int{static.offset})).
		SetAttr("static_sizes", mlirtext.IntArray("i64", p.sizes(func(int) int { return dynamicValue }))).
		SetAttr("static_strides", mlirtext.IntArray("i64", static.strides)).Results[0]
}
