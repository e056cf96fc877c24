package eval

import (
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var vectorMemoryOps = table{
	"vector.load":  func(n *node) { loadVector(n, alignedIndices(n, 0)) },
	"vector.store": func(n *node) { storeVector(n, alignedIndices(n, 1)) },

	"vector.maskedload":    func(n *node) { loadLanes(n, inPlace) },
	"vector.expandload":    func(n *node) { loadLanes(n, packed()) },
	"vector.gather":        func(n *node) { loadLanes(n, byIndices) },
	"vector.maskedstore":   func(n *node) { storeLanes(n, inPlace) },
	"vector.compressstore": func(n *node) { storeLanes(n, packed()) },
	"vector.scatter":       func(n *node) { storeLanes(n, byIndices) },

	"vector.transfer_read": transferRead, "vector.transfer_write": transferWrite,
	"vector.type_cast": typeCast,
}

// shifted returns an index with a position in a vector added to its last dimensions.
func shifted(start, lane []int) []int {
	index := slices.Clone(start)
	for i := 1; i <= min(len(lane), len(index)); i++ {
		index[len(index)-i] += lane[len(lane)-i]
	}
	return index
}

func ofVectors(n *node, memref *mlirtext.Value) bool { return n.shapeOf(memref).Element[0] == 'v' }

// loadVector may read out of bounds, but nothing may be assumed of those lanes.
func loadVector(n *node, start []int) {
	source := n.arg(0).array
	if ofVectors(n, n.Operands[0]) {
		loadAt(n, start)
		return
	}
	n.setBuilt(n.dims(), func(lane []int) cell {
		index := shifted(start, lane)
		for i, at := range index {
			if at < 0 || at >= source.shape[i] {
				if place := source.place(index); place < 0 || place >= len(source.cells) {
					n.fail(OutOfBounds, "reads element %d of an allocation of %d, which only some targets support, "+
						"and LLVM's load does not", place, len(source.cells))
				}
				return n.poisoned(OutOfBounds,
					"reads index %d of dimension %d, whose size is %d, and nothing may be assumed of such a lane", at, i, source.shape[i])
			}
		}
		return n.read(source, source.place(index), n.to)
	})
}

func storeVector(n *node, start []int) {
	v, target := n.arg(0), n.arg(1).array
	if ofVectors(n, n.Operands[1]) {
		n.setElement(target, start, n.from, v)
		return
	}
	for lane := range positions(v.shape) {
		n.setElement(target, shifted(start, lane), n.from, value{cell: v.at(lane...)})
	}
}

// lanePlace returns where in memory a lane of a masked access lies.
type lanePlace func(n *node, a *array, start, lane []int) int

func inPlace(n *node, a *array, start, lane []int) int {
	index := shifted(start, lane)
	checkIndex(n, "reaches, in a lane that is not masked,", index, a.shape)
	return a.place(index)
}

// packed puts the lanes that are not masked next to each other.
func packed() lanePlace {
	next := -1
	return func(n *node, a *array, start, _ []int) int {
		next++
		return inPlace(n, a, start, []int{next})
	}
}

// byIndices takes each lane's offset from a vector. Offsets run on from one row into the next.
func byIndices(n *node, a *array, start, lane []int) int {
	operand := len(n.operands) - 3
	t := n.typeOf(operand)
	offset := int(t.signed(n.defined(n.arg(operand).at(lane...), asIndex).bits))
	if len(a.shape) <= 1 {
		return inPlace(n, a, start, []int{offset})
	}
	if !slices.Equal(a.strides, rowMajor(a.shape)) {
		n.cannotFollow("%s is not followed on a memref that is not contiguous", n.Name)
	}
	flat := a.reshaped([]int{count(a.shape)})
	flat.offset, flat.base, flat.width = a.offset, a.base, a.width
	return inPlace(n, flat, []int{(a.place(start)-a.base)/a.width - a.offset}, []int{offset})
}

// maskedAccess returns the parts of an op whose last two operands are a mask and a vector.
func maskedAccess(n *node) (base *array, start []int, mask, lanes *array) {
	last := len(n.operands) - 1
	base = n.arg(0).array
	start = n.intArgs(1, len(base.shape), asIndex)
	if n.HasAttr("alignment") && (n.Name == "vector.gather" || n.Name == "vector.scatter") {
		n.mayBreakPromise("the alignment of each lane of %s is not checked", n.Name)
	} else {
		n.checkAlignment(base, start, n.typeOf(0))
	}
	return base, start, n.arg(last - 1).array, n.arg(last).array
}

func loadLanes(n *node, place lanePlace) {
	base, start, mask, otherwise := maskedAccess(n)
	n.setBuilt(otherwise.shape, func(lane []int) cell {
		if !active(n, mask, lane) {
			return otherwise.at(lane...)
		}
		return n.read(base, place(n, base, start, lane), n.to)
	})
}

func storeLanes(n *node, place lanePlace) {
	base, start, mask, lanes := maskedAccess(n)
	if len(n.results) > 0 {
		base = n.m.copyOf(base)
	}
	written := map[int]bool{}
	for lane := range positions(lanes.shape) {
		if !active(n, mask, lane) {
			continue
		}
		at := place(n, base, start, lane)
		if written[at] {
			n.fail(Race, "writes element %d from two lanes, but its indices must differ", at)
		}
		written[at] = true
		n.write(base, at, n.from, lanes.at(lane...))
	}
	n.set(base.value())
}

// transfer calls visit for each lane that is neither masked nor allowed to be out of bounds, with its place in memory.
func transfer(n *node, a *array, shape []int, indices int, visit func(lane []int, place int)) {
	first, _ := n.segment(indices)
	start, m, mask := n.intArgs(first, len(a.shape), asIndex), n.maps("permutation_map")[0], n.m.mask
	if operand, masks := n.segment(3); masks > 0 {
		mask = n.arg(operand).array
	}
	if slices.ContainsFunc(start, func(at int) bool { return at > math.MaxInt32/2 }) {
		n.doubtAll("%s starts beyond 2^30, and its masks may be computed in 32 bits", n.Name)
	}
	inBounds := mlirtext.Split(strings.Trim(n.Attr("in_bounds"), "[]"))
	// moved has, for each dimension of the memref, the dimension of the vector that runs along it, or -1.
	moved := repeated(-1, len(a.shape))
	for i, e := range m.results {
		if e.Dim() >= 0 {
			moved[e.Dim()] = i
		}
	}
	n.m.spend(2 * count(shape))
lanes:
	for lane := range positions(shape) {
		index, inMask := slices.Clone(start), []int{}
		for dim, by := range moved {
			if by >= 0 {
				index[dim] += lane[by]
				inMask = append(inMask, lane[by])
			}
		}
		if mask != nil && len(inMask) < len(mask.shape) {
			inMask = make([]int, len(mask.shape))
		}
		if !active(n, mask, inMask) {
			continue
		}
		for dim, by := range moved {
			if mayLeave := by >= 0 && (by >= len(inBounds) || inBounds[by] == "false"); mayLeave && index[dim] >= a.shape[dim] {
				continue lanes
			}
		}
		for dim, at := range index {
			if at < 0 || at >= a.shape[dim] {
				n.fail(OutOfBounds, "reaches index %d of dimension %d, whose size is %d, but %s",
					at, dim, a.shape[dim], transferRule(moved[dim], at))
			}
		}
		visit(lane, a.place(index))
	}
}

func transferRule(vectorDim, at int) string {
	switch {
	case vectorDim < 0:
		return "a dimension that the vector does not run along must be in bounds"
	case at < 0:
		return "a transfer may only leave its bounds as the index increases"
	}
	return "in_bounds promises that it stays inside"
}

func transferRead(n *node) {
	padding, _ := n.segment(2)
	if ofVectors(n, n.Operands[0]) {
		n.cannotFollow("%s is not followed on a memref of vectors", n.Name)
	}
	source, result := n.arg(0).array, n.filled(n.dims(), n.arg(padding).cell)
	transfer(n, source, result.shape, 1, func(lane []int, place int) { result.cells[result.place(lane)] = n.read(source, place, n.to) })
	n.set(result.value())
}

func transferWrite(n *node) {
	if ofVectors(n, n.Operands[1]) {
		n.cannotFollow("%s is not followed on a memref of vectors", n.Name)
	}
	lanes, target := n.arg(0).array, n.arg(1).array
	if len(n.results) > 0 {
		target = n.m.copyOf(target)
	}
	transfer(n, target, lanes.shape, 2, func(lane []int, place int) { n.write(target, place, n.from, lanes.at(lane...)) })
	n.set(target.value())
}

// typeCast sees a whole memref as one vector. In memory a vector's rows are padded to a power of two, which a memref's are not.
func typeCast(n *node) {
	source := withStrides(n)
	element, _ := n.shapeOf(n.Results[0]).Element.Shaped()
	if row := element.Dims[len(element.Dims)-1]; len(element.Dims) > 1 && row&(row-1) != 0 || n.to.Bits < 8 {
		n.cannotFollow("vector.type_cast is not followed to %s", n.Results[0].Type)
	}
	n.set((&array{
		buffer: source.buffer,
		base:   source.place(make([]int, len(source.shape))),
		width:  count(source.shape) * source.width,
	}).value())
}
