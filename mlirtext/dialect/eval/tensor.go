package eval

import "slices"

var tensorOps = table{
	"tensor.empty": setEmpty,
	"tensor.splat": func(n *node) { n.setShaped(n.filled(n.dimsWith(1), n.arg(0).cell)) },
	"tensor.generate": func(n *node) {
		n.setBuilt(n.dimsWith(0), func(index []int) cell { return yieldAt(n, index) })
	},
	"tensor.from_elements vector.from_elements": func(n *node) {
		result := n.m.newArray(n.dims(), 1)
		for i := range result.cells {
			result.cells[i] = n.arg(i).cell
		}
		n.set(result.value())
	},
	"tensor.extract": func(n *node) {
		a, index := n.arg(0).array, indicesFrom(n, 1)
		checkIndex(n, "reads", index, a.shape)
		n.set(value{cell: a.at(index...)})
	},
	"tensor.insert": func(n *node) {
		a, index := n.m.copyOf(n.arg(1).array), indicesFrom(n, 2)
		checkIndex(n, "writes", index, a.shape)
		a.cells[a.place(index)] = n.arg(0).cell
		n.set(a.value())
	},
	"tensor.extract_slice": func(n *node) { n.setShaped(n.gathered(n.sliceByAttributes(n.arg(0).array, 1, n.Results[0]))) },
	"tensor.insert_slice":  insertSlice,
	"tensor.pad":           padTensor,
	"tensor.gather":        gatherTensor,
	"tensor.scatter":       scatterTensor,
	"tensor.concat":        func(n *node) { n.setJoined(n.int("dim")) },

	"tensor.cast":           func(n *node) { n.setShaped(n.arg(0).array) },
	"tensor.reshape":        func(n *node) { n.setShaped(n.arg(0).reshaped(newShape(n))) },
	"tensor.expand_shape":   func(n *node) { n.setShaped(n.arg(0).reshaped(expandedShape(n))) },
	"tensor.collapse_shape": func(n *node) { n.setShaped(n.arg(0).reshaped(collapsedShape(n))) },
	"tensor.bitcast":        lanewise(bitcast),
}

func setEmpty(n *node) {
	n.setShaped(n.filled(n.dimsWith(0), n.unspecified("makes a tensor whose contents are unspecified")))
}

// gathered returns the elements of a view of a vector or a tensor as one of their own.
func (n *node) gathered(view *array) *array {
	return n.build(view.shape, func(index []int) cell { return view.at(index...) })
}

// yieldAt runs a region that is given an index and yields an element.
func yieldAt(n *node, index []int) cell {
	args := make([]value, len(index))
	for i, at := range index {
		args[i] = n.m.index.intValue(at)
	}
	return n.m.run(n.regions[0], args...)[0].cell
}

func insertSlice(n *node) {
	source, result := n.arg(0).array, n.m.copyOf(n.arg(1).array)
	view := n.sliceByAttributes(result, 2, n.Operands[0])
	if !slices.Equal(view.shape, source.shape) {
		n.fail(Size, "inserts a tensor of the sizes %s as a slice of %s, but they must agree", list(source.shape), list(view.shape))
	}
	view.assign(source)
	n.set(result.value())
}

// eachSlice visits the slices of a tensor that a gather or a scatter has coordinates for, in their order.
func eachSlice(n *node, whole *array, operand int, dims []int, visit func(slice *array)) {
	coordinates := n.definedInts(n.arg(operand).array, n.typeOf(operand), asIndex)
	seen := map[int]bool{}
	for at := range slices.Chunk(coordinates, len(dims)) {
		offsets, sizes := make([]int, len(whole.shape)), slices.Clone(whole.shape)
		for i, dim := range dims {
			offsets[dim], sizes[dim] = at[i], 1
		}
		slice := n.slice(whole, offsets, sizes, repeated(1, len(sizes)))
		if seen[slice.offset] && n.HasAttr("unique") {
			n.fail(Race, "has the coordinates %s twice, but unique promises that they differ", list(at))
		}
		seen[slice.offset] = true
		visit(slice)
	}
}

func gatherTensor(n *node) {
	source := n.arg(0).array
	indices := n.arg(1).shape
	dims := n.ints("gather_dims")
	shape := slices.Clone(indices[:len(indices)-1])
	keepsRank := len(n.dims()) == len(shape)+len(source.shape)
	for dim, size := range source.shape {
		if !slices.Contains(dims, dim) {
			shape = append(shape, size)
		} else if keepsRank {
			shape = append(shape, 1)
		}
	}
	result := n.m.newArray(shape, 1)
	rest := result.cells
	eachSlice(n, source, 1, dims, func(slice *array) { rest = rest[copy(rest, n.gathered(slice).cells):] })
	n.setShaped(result)
}

func scatterTensor(n *node) {
	rest, result := n.arg(0).cells, n.m.copyOf(n.arg(1).array)
	eachSlice(n, result, 2, n.ints("scatter_dims"), func(slice *array) {
		if len(rest) < count(slice.shape) {
			n.fail(Size, "has coordinates for more elements than its source of the sizes %s has", list(n.arg(0).shape))
		}
		slice.assign(&array{buffer: &buffer{cells: rest}})
		rest = rest[count(slice.shape):]
	})
	n.set(result.value())
}

func padTensor(n *node) {
	next := 1
	low := n.mixed("static_low", &next, asSize)
	high := n.mixed("static_high", &next, asSize)
	if slices.ContainsFunc(slices.Concat(low, high), func(x int) bool { return x < 0 }) {
		n.cannotFollow("tensor.pad is given a negative amount, on which its documentation is silent")
	}
	n.setPadded(low, high, func(index []int) cell { return yieldAt(n, index) })
}

// setPadded sets the result to the first operand, with some elements before and after it in each dimension.
func (n *node) setPadded(low, high []int, padding func(index []int) cell) {
	source := n.arg(0).array
	shape, inner := make([]int, len(low)), make([]int, len(low))
	for i := range shape {
		shape[i] = low[i] + source.shape[i] + high[i]
	}
	n.setBuilt(shape, func(index []int) cell {
		for i, at := range index {
			inner[i] = at - low[i]
			if inner[i] < 0 || inner[i] >= source.shape[i] {
				return padding(index)
			}
		}
		return source.at(inner...)
	})
}
