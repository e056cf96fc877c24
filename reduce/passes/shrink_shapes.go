package passes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// shrinkShapes gives classes of dimensions smaller sizes: all at once, and then each alone.
func shrinkShapes(p *program, e *edits) {
	if !p.generic {
		return
	}
	s := newDimensions(p.Module)
	classes := s.shrinkable()
	if len(classes) > 1 {
		for _, limit := range []int{1, 2, 4} {
			e.add(fmt.Sprint("all ", limit), func(d *draft) bool { return shrinkAll(d, limit) })
		}
	}
	for _, class := range classes {
		size := s.original(class)
		memory := s.shapes[class.value].Kind == "memref"
		for _, w := range windowsOf(size, memory) {
			shrink := func(loops bool) {
				e.add(fmt.Sprint(class.value.ID, class.index, size, w, loops), func(d *draft) bool { return shrinkOne(d, class, size, w, loops) })
			}
			if shrink(false); memory {
				shrink(true)
			}
		}
	}
	for _, o := range p.ops {
		plainWindows(e, o)
	}
}

// shrinkable returns one dimension of each class that can shrink, largest first.
func (s *dimensions) shrinkable() []dimension {
	var classes []dimension
	seen := map[dimension]bool{}
	for _, v := range s.values {
		for i, size := range s.shapes[v].Dims {
			class := s.class(dimension{v, i})
			if _, pinned := s.resized[class]; size > 1 && !pinned && !seen[class] {
				seen[class], classes = true, append(classes, dimension{v, i})
			}
		}
	}
	slices.SortStableFunc(classes, func(a, b dimension) int { return cmp.Compare(s.original(b), s.original(a)) })
	return classes
}

// windowsOf lists the parts of a dimension worth keeping. Memory is indexed from its start, so it keeps that.
func windowsOf(size int, memory bool) []window {
	var windows []window
	for _, kept := range slices.Compact(slices.Sorted(slices.Values([]int{1, 2, 3, 4, (size + 1) / 2, size - 1}))) {
		if kept >= size || kept == size-1 && size > 16 {
			continue
		}
		windows = append(windows, window{0, kept})
		if !memory && (kept == 1 || kept >= size/2) {
			windows = append(windows, window{size - kept, kept})
		}
	}
	for start := 1; start < size-1 && size <= 8 && !memory; start++ {
		windows = append(windows, window{start, 1})
	}
	return windows
}

func resizing(d *draft) *dimensions {
	d.Settle()
	s := newDimensions(d.Module)
	s.draft = d
	return s
}

func shrinkOne(d *draft, original dimension, size int, w window, loops bool) bool {
	s := resizing(d)
	dim := dimension{d.Value(original.value), original.index}
	if _, pinned := s.resized[s.class(dim)]; pinned || s.original(dim) != size {
		return false
	}
	s.resized[s.class(dim)] = w
	if !s.apply() {
		return false
	}
	if loops {
		shortenLoops(d, size, w.size)
	}
	return true
}

// shrinkAll caps every class that is not derived from others.
func shrinkAll(d *draft, limit int) bool {
	s := resizing(d)
	derived := map[dimension]bool{}
	for _, v := range s.values {
		if v.Def == nil || about(v.Def).derive == nil {
			continue
		}
		for i := range s.shapes[v].Dims {
			class := s.class(dimension{v, i})
			derived[class] = derived[class] || !slices.ContainsFunc(v.Def.Operands, func(operand *value) bool { return s.has(operand, class) })
		}
	}
	var sizes []int
	for _, dim := range s.shrinkable() {
		if size := s.original(dim); size > limit && !derived[s.class(dim)] {
			s.resized[s.class(dim)] = window{0, limit}
			if s.shapes[dim.value].Kind == "memref" {
				sizes = append(sizes, size)
			}
		}
	}
	if !s.apply() {
		return false
	}
	for _, size := range slices.Compact(sizes) {
		shortenLoops(d, size, limit)
	}
	return true
}

func (s *dimensions) has(v *value, class dimension) bool {
	for i := range s.shapes[v].Dims {
		if s.class(dimension{v, i}) == class {
			return true
		}
	}
	return false
}

// shortenLoops makes the loops that ran over all of a dimension run over what is left of it.
func shortenLoops(d *draft, from, to int) {
	for o := range d.Ops() {
		if upper, ok := constantBound(o, "upperBoundMap"); ok && upper > to && upper <= from {
			setConstantBound(o, "upperBoundMap", to)
		}
		if o.Name == "arith.constant" && o.Attr("value") == fmt.Sprint(from, " : index") {
			o.SetAttr("value", fmt.Sprint(to, " : index"))
		}
	}
}

// plainWindows makes the padding, strides and the like of an op plain, and its results follow.
func plainWindows(e *edits, original *op) {
	windows := about(original).windows
	for _, attr := range slices.Sorted(maps.Keys(windows)) {
		for i, entry := range intsAttr(original, attr) {
			for plain := windows[attr]; plain < entry && plain <= 1; plain++ {
				e.restructure(original, fmt.Sprint(attr, i, plain), func(d *draft, o *op) bool {
					before, entries := o.Attr(attr), intsAttr(o, attr)
					entries[i] = plain
					setInts(o, attr, entries)
					ok := resizing(d).apply()
					if !ok {
						o.SetAttr(attr, before)
					}
					return ok
				})
			}
		}
	}
}

// apply derives the sizes that follow from the chosen ones, and rewrites types and constants.
func (s *dimensions) apply() bool {
	// A result's new size may reach back to the operands of an earlier op, so go round until nothing moves.
	for known := -1; known != len(s.resized); {
		known = len(s.resized)
		for o := range s.draft.Ops() {
			if derive := about(o).derive; derive != nil && !derive(s, o) {
				s.draft.Abandon()
				return false
			}
		}
	}
	symbols, done := symbolsOf(s.draft.Module), map[*op]bool{}
	for _, v := range s.values {
		if !s.changed(v) {
			continue
		}
		shape := s.shapes[v]
		starts := make([]int, len(shape.Dims))
		for i := range starts {
			starts[i] = s.resized[s.class(dimension{v, i})].start
		}
		shape.Dims = s.sizes(v)
		if holder := holderOf(v, symbols); holder != nil && !done[holder] {
			done[holder] = true
			s.rewriteConstant(holder, shape, starts)
		}
		v.Type = shape.Type()
	}
	refreshSignatures(s.draft.Module)
	return true
}

// holderOf returns the op whose attribute holds a value's elements: a constant or a global.
func holderOf(v *value, symbols map[string]*op) *op {
	switch {
	case v.Def != nil && v.Def.Name == "memref.get_global":
		return symbols[referenced(v.Def)]
	case isConstant(v):
		return v.Def
	}
	return nil
}

func (s *dimensions) rewriteConstant(holder *op, shape mlirtext.Shaped, starts []int) {
	if holder.Name == "memref.global" {
		holder.SetAttr("type", string(shape.Type()))
	}
	attr := constantAttr(holder)
	if attr == "" || holder.Attr(attr) == "" {
		return
	}
	c, err := mlirtext.ParseConstant(holder.Attr(attr))
	if err != nil {
		s.draft.Abandon()
		return
	}
	holder.SetAttr(attr, crop(c, starts, shape.Dims).String())
}

// crop returns a box out of a constant.
func crop(c mlirtext.Constant, starts, sizes []int) mlirtext.Constant {
	shape, _ := c.Type.Shaped()
	var copyBox func(data []byte, dim int) []byte
	copyBox = func(data []byte, dim int) []byte {
		if dim == len(sizes) {
			return data
		}
		var box []byte
		stride := len(data) / shape.Dims[dim]
		for i := starts[dim]; i < starts[dim]+sizes[dim]; i++ {
			box = append(box, copyBox(data[i*stride:(i+1)*stride], dim+1)...)
		}
		return box
	}
	if !c.Splat() {
		c.Data = copyBox(c.Data, 0)
	}
	shape.Dims = sizes
	c.Type = shape.Type()
	return c
}

func returnsOf(function *op) []*op {
	var returns []*op
	for b := range function.Blocks() {
		if last := b.Last(); last != nil && last.Name == "func.return" {
			returns = append(returns, last)
		}
	}
	return returns
}

// refreshSignatures makes each function's type agree with its body.
func refreshSignatures(m *mlirtext.Module) {
	for _, o := range m.Top().Ops {
		if o.Name == "func.func" && !isDeclaration(o) {
			refreshSignature(o)
		}
	}
}

func refreshSignature(function *op) {
	_, results, _ := mlirtext.Type(function.Attr("function_type")).Function()
	if returns := returnsOf(function); len(returns) > 0 {
		results = typesOf(returns[0].Operands)
	}
	function.SetAttr("function_type", string(mlirtext.FunctionType(typesOf(function.Regions[0].Blocks[0].Args), results)))
}
