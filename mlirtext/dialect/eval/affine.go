package eval

import (
	"slices"
)

var affineOps = table{
	"affine.apply affine.min": func(n *node) { mapToIndex(n, slices.Min) },
	"affine.max":              func(n *node) { mapToIndex(n, slices.Max) },
	"affine.for":              affineFor, "affine.if": affineIf, "affine.parallel": affineParallel,

	"affine.load":         func(n *node) { loadAt(n, applyMap(n, "map", 1, asIndex)) },
	"affine.store":        func(n *node) { n.setElement(n.arg(1).array, applyMap(n, "map", 2, asIndex), n.from, n.arg(0)) },
	"affine.vector_load":  func(n *node) { loadVector(n, applyMap(n, "map", 1, asIndex)) },
	"affine.vector_store": func(n *node) { storeVector(n, applyMap(n, "map", 2, asIndex)) },
	"affine.prefetch":     func(*node) {},

	"affine.delinearize_index": delinearize, "affine.linearize_index": linearize,
}

// applyMap applies the map of an attribute to the operands from one on.
func applyMap(n *node, name string, first int, as use) []int {
	m := n.maps(name)[0]
	return m.apply(n, n.intArgs(first, m.inputs, as), make([]int, 0, len(m.results)))
}

// passOnMarks gives all results the worst mark of the operands, and reports whether that leaves nothing to compute.
func passOnMarks(n *node) bool {
	var worst mark
	for i := range n.operands {
		worst = max(worst, n.arg(i).mark)
	}
	if worst >= opaque {
		n.set(slices.Repeat([]value{{cell: cell{mark: worst}}}, len(n.results))...)
	}
	return worst >= opaque
}

func mapToIndex(n *node, choose func([]int) int) {
	if !passOnMarks(n) {
		n.setInt(choose(applyMap(n, "map", 0, asIndex)))
	}
}

func affineFor(n *node) {
	upperOperands, _ := n.segment(1)
	carried, _ := n.segment(2)
	lower := slices.Max(applyMap(n, "lowerBoundMap", 0, branchedOn))
	upper := slices.Min(applyMap(n, "upperBoundMap", upperOperands, branchedOn))
	n.set(iterate(n, lower, upper, n.int("step"), int(n.m.index.greatest()), n.m.index, n.argsFrom(carried))...)
}

func affineIf(n *node) {
	holds := true
	for i, x := range applyMap(n, "condition", 0, branchedOn) {
		holds = holds && (x == 0 || x > 0 && !n.maps("condition")[0].equalities[i])
	}
	n.set(n.m.run(n.regions[truth(!holds)])...)
}

func affineParallel(n *node) {
	bounds := func(name string, first int, choose func([]int) int) (chosen []int) {
		all := applyMap(n, name+"Map", first, branchedOn)
		for _, size := range n.ints(name + "Groups") {
			chosen = append(chosen, choose(all[:size]))
			all = all[size:]
		}
		return chosen
	}
	lower := bounds("lowerBounds", 0, slices.Max)
	upper := bounds("upperBounds", n.maps("lowerBoundsMap")[0].inputs, slices.Min)
	terms := make([][]value, len(n.results))
	eachInParallel(n, positions, lower, upper, n.ints("steps"), nil, func(yielded []value) {
		for i, v := range yielded {
			terms[i] = append(terms[i], v)
		}
	})
	for i, slot := range n.results {
		// An op's rule takes its types from the node.
		as := *n
		as.to = n.m.numberOf(n.Results[i].Type)
		as.from = as.to
		kind := combinerFor(n, atomicName(n, n.ints("reductions")[i]))
		if n.shapeOf(n.Results[i]).Kind != "" || kind.neutral == nil {
			n.cannotFollow("this reduction of affine.parallel is not followed")
		}
		n.m.frame[slot] = reduceInAnyOrder(n, as.to, value{cell: kind.neutral(as.to)}, terms[i], func(a, b value) value {
			return value{cell: kind.combine(&as, a.cell, b.cell, cell{})}
		})
	}
}

func basisOf(n *node, first int) []int {
	basis := n.mixed("static_basis", &first, asDivisor)
	if !n.HasAttr("static_basis") {
		basis = n.intArgs(first, len(n.operands)-first, asDivisor)
	}
	for _, size := range basis {
		if size <= 0 {
			n.fail(Division, "has %d in its basis, but each element must be positive", size)
		}
	}
	return basis
}

func delinearize(n *node) {
	basis := basisOf(n, 1)
	if passOnMarks(n) {
		return
	}
	whole := n.intArg(0, asIndex)
	// From MLIR 20 on, which has static_basis, passes rely on the outermost element.
	if total := count(basis); len(basis) == len(n.results) && n.HasAttr("static_basis") && whole >= total && total < 1<<40 {
		n.fail(OutOfBounds,
			"splits %d by the basis %s, but a full basis promises that the index is less than its product", whole, list(basis))
	}
	rest := whole
	for i := len(n.results) - 1; i > 0; i-- {
		size := basis[len(basis)-len(n.results)+i]
		quotient := int(floorDiv(int64(rest), int64(size)))
		n.m.frame[n.results[i]], rest = n.m.index.intValue(rest-quotient*size), quotient
	}
	n.m.frame[n.results[0]] = n.m.index.intValue(rest)
}

func linearize(n *node) {
	_, rank := n.segment(0)
	basis := basisOf(n, rank)
	if passOnMarks(n) {
		return
	}
	whole := 0
	for i, at := range n.intArgs(0, rank, asIndex) {
		if place := len(basis) - rank + i; place >= 0 {
			if size := basis[place]; isSet(n, "disjoint") && (at < 0 && i > 0 || at >= size) {
				n.fail(OutOfBounds,
					"has %d as index %d, whose basis is %d, but disjoint promises that each index lies within its basis", at, i, size)
			} else if i == 0 && at >= size {
				n.fail(OutOfBounds, "has %d as its first index, but a full basis promises that it is less than %d", at, size)
			}
			whole = checkedProduct(n, whole, basis[place])
		}
		whole = checkedSum(n, whole, at)
	}
	n.setInt(whole)
}

// isSet reads an attribute that is a unit or a boolean.
func isSet(n *node, name string) bool { return n.HasAttr(name) && n.Attr(name) != "false" }
