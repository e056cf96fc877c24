package eval

import (
	"slices"
	"strings"
)

// The ops of vector that compute on values. Those that access memory are in vector_memory.go.
var vectorOps = table{
	"vector.broadcast vector.splat": func(n *node) {
		if source := n.arg(0); source.array == nil {
			n.set(n.filled(n.dims(), source.cell).value())
		} else {
			n.setBuilt(n.dims(), source.broadcast)
		}
	},
	"vector.step":          func(n *node) { n.setBuilt(n.dims(), func(index []int) cell { return cell{bits: uint64(index[0])} }) },
	"vector.constant_mask": func(n *node) { setMask(n, n.ints("mask_dim_sizes")) },
	"vector.create_mask":   func(n *node) { setMask(n, n.intArgs(0, len(n.operands), asMask)) },
	"vector.to_elements": func(n *node) {
		for i, c := range n.arg(0).cells {
			n.m.frame[n.results[i]] = value{cell: c}
		}
	},

	"vector.extract":        func(n *node) { extractAt(n, lanePosition(n, 1)) },
	"vector.insert":         func(n *node) { insertAt(n, lanePosition(n, 2)) },
	"vector.extractelement": func(n *node) { extractAt(n, indicesFrom(n, 1)) },
	"vector.insertelement":  func(n *node) { insertAt(n, indicesFrom(n, 2)) },
	"vector.extract_strided_slice": func(n *node) {
		source := n.arg(0).array
		offsets := append(slices.Clone(n.ints("offsets")), make([]int, len(source.shape))...)
		n.setShaped(n.gathered(n.slice(source, offsets, n.dims(), repeated(1, len(source.shape)))))
	},
	"vector.insert_strided_slice": func(n *node) {
		source, result := n.arg(0).array, n.m.copyOf(n.arg(1).array)
		sizes := append(repeated(1, len(result.shape)-len(source.shape)), source.shape...)
		n.slice(result, n.ints("offsets"), sizes, repeated(1, len(sizes))).assign(source)
		n.set(result.value())
	},

	"vector.shape_cast": func(n *node) { n.set(n.arg(0).reshaped(n.dims()).value()) },
	"vector.transpose":  func(n *node) { n.setTransposed(n.arg(0).array, n.ints("permutation")) },
	"vector.bitcast":    bitcastVector,
	"vector.shuffle":    func(n *node) { shuffle(n, n.ints("mask")) },
	"vector.interleave": func(n *node) {
		result := n.m.newArray(n.dims(), 1)
		for i := range result.cells {
			result.cells[i] = n.arg(i % 2).cells[i/2]
		}
		n.set(result.value())
	},
	"vector.deinterleave": func(n *node) {
		halves := [...]value{n.m.newArray(n.dims(), 1).value(), n.m.newArray(n.dims(), 1).value()}
		for i, c := range n.arg(0).cells {
			halves[i%2].cells[i/2] = c
		}
		n.set(halves[:]...)
	},

	"vector.fma":       lanewise(func(n *node, a, b, c cell) cell { return addFloats(n, multiplyFloats(n, a, b, cell{}), c, cell{}) }),
	"vector.reduction": reduceVector, "vector.multi_reduction": reduceDims, "vector.scan": scan,
	"vector.contract": contractVectors, "vector.outerproduct": outerProduct,
	"vector.mask":  masked,
	"vector.print": printVector,
}

func setMask(n *node, sizes []int) {
	n.setBuilt(n.dims(), func(index []int) cell {
		set := len(index) > 0 || sizes[0] > 0
		for i, at := range index {
			set = set && at < sizes[i]
		}
		return cell{bits: truth(set)}
	})
}

func lanePosition(n *node, next int) []int { return n.mixed("static_position", &next, asIndex) }

// outside returns poison if a position lies outside a vector.
func outside(n *node, at, shape []int) (cell, bool) {
	for i, x := range at {
		if x < 0 || x >= shape[i] {
			return n.poisoned(OutOfBounds,
				"is given position %d in dimension %d of size %d, for which the result is undefined", x, i, shape[i]), true
		}
	}
	return cell{}, false
}

func extractAt(n *node, at []int) {
	source := n.arg(0).array
	bad, isOutside := outside(n, at, source.shape)
	result := n.filled(source.shape[len(at):], bad)
	if !isOutside {
		copy(result.cells, source.cells[source.place(at):])
	}
	if n.shapeOf(n.Results[0]).Kind == "" {
		n.set(value{cell: result.cells[0]})
	} else {
		n.set(result.reshaped(n.dims()).value())
	}
}

func insertAt(n *node, at []int) {
	if bad, isOutside := outside(n, at, n.dims()); isOutside {
		n.set(n.filled(n.dims(), bad).value())
		return
	}
	result := n.m.copyOf(n.arg(1).array)
	copy(result.cells[result.place(at):], n.arg(0).elements())
	n.set(result.value())
}

func shuffle(n *node, mask []int) {
	result, both := n.m.newArray(n.dims(), 1), slices.Concat(n.arg(0).cells, n.arg(1).cells)
	row := result.strides[0]
	for i := range result.cells {
		if taken := mask[i/row]; taken < 0 {
			result.cells[i] = n.poisoned(Poison, "has %d in its mask, which gives poison", taken)
		} else {
			result.cells[i] = both[taken*row+i%row]
		}
	}
	n.set(result.value())
}

func bitcastVector(n *node) {
	if n.from.Bits == n.to.Bits {
		lanewise(bitcast)(n)
		return
	}
	result := n.m.newArray(n.dims(), 1)
	n.m.spend(len(n.arg(0).cells) + len(result.cells))
	n.regroup(n.arg(0).cells, n.from, result.cells, n.to)
	n.set(result.value())
}

// maskable lists the ops that heed the vector.mask around them.
var maskable = strings.Fields("vector.transfer_read vector.transfer_write vector.reduction vector.multi_reduction " +
	"vector.contract vector.yield")

func masked(n *node) {
	if inner := n.regions[0][0].nodes[0]; !slices.Contains(maskable, inner.Name) || len(n.operands) > 1 {
		n.cannotFollow("vector.mask is not followed around %s, or with a pass-through value", inner.Name)
	}
	n.m.mask = n.arg(0).array
	results := n.m.run(n.regions[0])
	n.m.mask = nil
	n.set(results...)
}

// active reports whether a mask, which may be nil, lets a lane through.
func active(n *node, mask *array, index []int) bool {
	return mask == nil || n.defined(mask.at(index[:min(len(index), len(mask.shape))]...), asMask).bits != 0
}

// reduceVector goes through the lanes in order, unless a flag or an option says otherwise.
func reduceVector(n *node) {
	source, kind := n.arg(0).array, vectorKind(n)
	var terms []cell
	if len(n.operands) > 1 {
		terms = append(terms, n.arg(1).cell)
	}
	for index := range positions(source.shape) {
		if active(n, n.m.mask, index) {
			terms = append(terms, source.at(index...))
		}
	}
	// The neutral element may be one that a fast-math flag rules out.
	if len(terms) == 0 {
		terms = append(terms, kind.neutral(n.to))
	}
	total := fold(n, terms, kind.combine)
	if n.to.Float && len(n.operands) == 1 && keyword(n.Attr("kind")) == "add" && total.float() == 0 {
		total = n.eitherSign(total, "%s may start its sum from 0 or from -0")
	}
	n.set(value{cell: total})
}

// accumulate combines a term, at each index of a space, into the element of an accumulator that a map picks.
func accumulate(n *node, space []int, start value, into affineMap, term func(index []int) cell) {
	result, kind := n.m.newArray(nil, 1), vectorKind(n)
	result.cells[0] = start.cell
	if start.array != nil {
		result = n.m.copyOf(start.array)
	}
	n.m.spend(2 * count(space))
	var at []int
	n.inAnyOrder(func() {
		for index := range positions(space) {
			at = into.apply(n, index, at)
			if active(n, n.m.mask, index) {
				result.cells[result.place(at)] = kind.combine(n, result.at(at...), term(index), cell{})
			}
		}
	})
	if start.array == nil {
		n.set(value{cell: result.cells[0]})
	} else {
		n.set(result.value())
	}
}

func reduceDims(n *node) {
	if len(n.ints("reduction_dims")) == 0 {
		n.cannotFollow("vector.multi_reduction reduces no dimension, on which its documentation is silent")
	}
	source := n.arg(0).array
	kept := slices.DeleteFunc(upTo(len(source.shape)), func(dim int) bool { return slices.Contains(n.ints("reduction_dims"), dim) })
	accumulate(n, source.shape, n.arg(1), dimsMap(len(source.shape), kept), func(index []int) cell { return source.at(index...) })
}

// widenedProduct multiplies two elements of the operands in the type of the result.
func widenedProduct(n *node, a, b cell) cell {
	if n.to.Float {
		return multiplyFloats(n, a, b, cell{})
	}
	extend := integer(signExtend)
	return multiplyInts(n, extend(n, a, cell{}, cell{}), extend(n, b, cell{}, cell{}), cell{})
}

func contractVectors(n *node) {
	maps := n.maps("indexing_maps")
	left := n.arg(0).array
	right := n.arg(1).array
	if n.typeOf(1) != n.from {
		n.cannotFollow("vector.contract is not followed on operands of two types")
	}
	space := make([]int, maps[0].dims)
	for i, operand := range []*array{left, right} {
		for j, e := range maps[i].results {
			space[e.Dim()] = operand.shape[j]
		}
	}
	accumulate(n, space, n.arg(2), maps[2], func(index []int) cell {
		return widenedProduct(n, left.at(maps[0].apply(n, index, nil)...), right.at(maps[1].apply(n, index, nil)...))
	})
}

func outerProduct(n *node) {
	left, right := n.arg(0).array, n.arg(1).elements()
	n.setBuilt(n.dims(), func(index []int) cell {
		term := widenedProduct(n, left.cells[index[0]], right[index[len(index)-1]%len(right)])
		if len(n.operands) < 3 {
			return term
		}
		return vectorKind(n).combine(n, term, n.arg(2).at(index...), cell{})
	})
}

func scan(n *node) {
	source := n.arg(0).array
	dim := n.int("reduction_dim")
	kind := vectorKind(n)
	totals, inclusive := n.m.copyOf(n.arg(1).array), isSet(n, "inclusive")
	result := n.build(source.shape, func(index []int) cell {
		total := &totals.cells[totals.place(slices.Delete(slices.Clone(index), dim, dim+1))]
		switch {
		case inclusive && index[dim] == 0:
			*total = source.at(index...)
		case inclusive:
			*total = kind.combine(n, *total, source.at(index...), cell{})
		case index[dim] > 0:
			*total = kind.combine(n, *total, source.cells[source.place(index)-source.strides[dim]], cell{})
		}
		return *total
	})
	n.set(result.value(), totals.value())
}
