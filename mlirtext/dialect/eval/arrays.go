package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file has what the ops on vectors and tensors share.

// mostCells bounds the size of one buffer, at 24 bytes each.
const mostCells = 8 << 20

// mostConstantCells bounds all constants but splats together. They last for the whole run, at up to 12 times the size of their text.
const mostConstantCells = 2 << 20

func (m *machine) newArray(shape []int, width int) *array {
	size := count(shape) * width
	if size > mostCells {
		giveUp("it has a value of more than %d elements", mostCells)
	}
	m.spend(size / 2)
	return &array{buffer: &buffer{cells: make([]cell, size)}, shape: shape, strides: rowMajor(shape), width: width}
}

func checkSizes(n *node, shape []int) {
	for i, size := range shape {
		if size < 0 {
			n.fail(Size, "is given %d as the size of dimension %d, but sizes may not be negative", size, i)
		}
	}
}

// filled returns a new array with one element throughout.
func (n *node) filled(shape []int, c cell) *array {
	checkSizes(n, shape)
	a := n.m.newArray(shape, 1)
	for i := range a.cells {
		a.cells[i] = c
	}
	return a
}

// build returns a new array with the elements that a function gives.
func (n *node) build(shape []int, element func(index []int) cell) *array {
	checkSizes(n, shape)
	a, i := n.m.newArray(shape, 1), 0
	for index := range positions(shape) {
		a.cells[i] = element(index)
		i++
	}
	return a
}

// setBuilt makes that array the result.
func (n *node) setBuilt(shape []int, element func(index []int) cell) {
	n.setShaped(n.build(shape, element))
}

// setShaped sets the result, which must have the sizes that its type claims.
func (n *node) setShaped(a *array) {
	if claimed := n.shapeOf(n.Results[0]); !claimed.Unranked && !slices.EqualFunc(claimed.Dims, a.shape, func(want, size int) bool {
		return want == mlirtext.Dynamic || want == size
	}) {
		const what = "claims the type %s for a value of the sizes %s, but static sizes must be the real ones"
		if claimed.Kind != "tensor" || !claimed.Static() || len(a.cells) == 0 {
			n.fail(Size, what, n.Results[0].Type, list(a.shape))
		}
		n.failAfter(Size, what, n.Results[0].Type, list(a.shape))
		repeating := n.m.newArray(claimed.Dims, 1)
		for i := range repeating.cells {
			repeating.cells[i] = a.cells[i%len(a.cells)]
		}
		a = repeating
	}
	n.set(a.value())
}

func (m *machine) copyOf(a *array) *array {
	copied := m.newArray(a.shape, 1)
	copy(copied.cells, a.cells)
	return copied
}

// list prints as MLIR's lists do.
type list []int

func (l list) String() string { return strings.ReplaceAll(fmt.Sprint([]int(l)), " ", ", ") }

// constantOf reads a number or a dense constant.
func (n *node) constantOf(attr string) (value, number) {
	c, err := mlirtext.ParseConstant(attr)
	t := n.m.numberOf(c.Type)
	if errors.Is(err, mlirtext.ErrNoData) {
		n.cannotFollow("it needs %v", err)
	}
	if err != nil || t.name == "" {
		n.cannotFollow("the constant %.40s of %s cannot be read", attr, n.Name)
	}
	shape, shaped := c.Type.Shaped()
	if !shaped {
		return value{cell: t.fromBytes(c.Data)}, t
	}
	if c.Splat() {
		return n.filled(shape.Dims, t.fromBytes(c.Data)).value(), t
	}
	n.m.constantCells += shape.Count()
	if n.m.constantCells > mostConstantCells {
		giveUp("its constants have more than %d elements", mostConstantCells)
	}
	a := n.m.newArray(shape.Dims, 1)
	for i, size := 0, t.size; i < len(a.cells); i++ {
		a.cells[i] = t.fromBytes(c.Data[i*size : (i+1)*size])
	}
	return a.value(), t
}

func constant(n *node) {
	if n.constant == nil {
		v, _ := n.constantOf(n.Attr("value") + n.Attr("values"))
		n.constant = &v
	}
	n.set(*n.constant)
}

// scalarOp computes one element of an op's result from those of its operands. Operands that it does not have are zero.
type scalarOp func(n *node, a, b, c cell) cell

// lanewise applies an operation to scalars, or to each element of vectors or tensors of one shape.
func lanewise(f scalarOp) rule {
	return func(n *node) {
		var args [3]value
		var shaped *array
		for i := range n.operands {
			args[i] = n.arg(i)
			if shaped == nil {
				shaped = args[i].array
			} else if other := args[i].array; other != nil && !slices.Equal(other.shape, shaped.shape) {
				n.fail(Size, "is given operands of the sizes %s and %s, but they must agree", list(shaped.shape), list(other.shape))
			}
		}
		if shaped == nil {
			n.m.frame[n.results[0]] = value{cell: f(n, args[0].cell, args[1].cell, args[2].cell)}
			return
		}
		result := n.m.newArray(shaped.shape, 1)
		for i := range result.cells {
			for j := range n.operands {
				if args[j].array != nil {
					args[j].cell = args[j].cells[i]
				}
			}
			result.cells[i] = f(n, args[0].cell, args[1].cell, args[2].cell)
		}
		n.set(result.value())
	}
}

// twoResults is lanewise for an op with a function for each result.
func twoResults(first, second scalarOp) rule {
	return func(n *node) {
		lanewise(second)(n)
		other := n.m.frame[n.results[0]]
		lanewise(first)(n)
		n.m.frame[n.results[1]] = other
	}
}

// broadcast returns the element of an array at an index of a larger one. Leading dimensions may be missing, and those of size 1 stretch.
func (a *array) broadcast(index []int) cell {
	place := 0
	for i, at := range index[len(index)-len(a.shape):] {
		if a.shape[i] != 1 {
			place += at * a.strides[i]
		}
	}
	return a.cells[place]
}

// setTransposed sets the result to an array with its dimensions in another order.
func (n *node) setTransposed(a *array, order []int) {
	view := *a
	view.shape, view.strides = pick(a.shape, order), pick(a.strides, order)
	n.setBuilt(view.shape, func(index []int) cell { return view.at(index...) })
}

func pick(ints, places []int) []int {
	picked := make([]int, len(places))
	for i, place := range places {
		picked[i] = ints[place]
	}
	return picked
}

// setJoined sets the result to the operands, one after another along an axis.
func (n *node) setJoined(axis int) {
	parts := n.argsFrom(0)
	shape := slices.Clone(parts[0].shape)
	for _, part := range parts[1:] {
		want := slices.Clone(parts[0].shape)
		want[axis] = part.shape[axis]
		if !slices.Equal(want, part.shape) {
			n.fail(Size, "joins the sizes %s and %s, but they must agree apart from dimension %d",
				list(parts[0].shape), list(part.shape), axis)
		}
		shape[axis] += part.shape[axis]
	}
	result := n.m.newArray(shape, 1)
	rest := *result
	for _, part := range parts {
		rest.shape = part.shape
		rest.assign(part.array)
		rest.offset += part.shape[axis] * rest.strides[axis]
	}
	n.setShaped(result)
}

// assign copies the elements of a vector or a tensor into a view of a new one.
func (a *array) assign(from *array) {
	i := 0
	for index := range positions(a.shape) {
		a.cells[a.place(index)] = from.cells[i]
		i++
	}
}

// slice returns a view of a part of an array, which must lie within it.
func (n *node) slice(a *array, offsets, sizes, strides []int) *array {
	checkSizes(n, sizes)
	view := *a
	view.shape, view.strides = sizes, slices.Clone(a.strides)
	for i, size := range sizes {
		first, last := float64(offsets[i]), float64(offsets[i])+float64(size-1)*float64(strides[i])
		if size > 0 && (min(first, last) < 0 || max(first, last) >= float64(a.shape[i])) {
			n.fail(OutOfBounds,
				"takes %d elements from %d on, in steps of %d, of dimension %d of size %d, but a slice must lie within its source",
				size, offsets[i], strides[i], i, a.shape[i])
		}
		view.offset += offsets[i] * a.strides[i]
		view.strides[i] *= strides[i]
	}
	return &view
}

// sliceByAttributes is slice for an op whose offsets, sizes and strides start at an operand.
// Small is the slice's own type, which may lack dimensions of size 1.
func (n *node) sliceByAttributes(a *array, next int, small *mlirtext.Value) *array {
	offsets := n.mixed("static_offsets", &next, asIndex)
	sizes := n.mixed("static_sizes", &next, asSize)
	view := n.slice(a, offsets, sizes, n.mixed("static_strides", &next, asIndex))
	var kept []int
	want := n.shapeOf(small).Dims
	for i, size := range n.ints("static_sizes") {
		if size != 1 || len(kept) < len(want) && want[len(kept)] == 1 {
			kept = append(kept, i)
		}
	}
	view.shape, view.strides = pick(view.shape, kept), pick(view.strides, kept)
	return view
}

func repeated(x, times int) []int { return slices.Repeat([]int{x}, times) }

// checkIndex stops the run unless each index lies within its own dimension.
func checkIndex(n *node, verb string, index, shape []int) {
	for i, at := range index {
		if at < 0 || at >= shape[i] {
			n.fail(OutOfBounds,
				"%s index %d of dimension %d, whose size is %d, but each index must lie within its dimension", verb, at, i, shape[i])
		}
	}
}
