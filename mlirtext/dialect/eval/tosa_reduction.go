package eval

import (
	"math"
	"slices"
)

// The ops of TOSA that combine many elements into one.
var tosaReductionOps = table{
	"tosa.reduce_sum": alongAxis(func(n *node, terms []cell) cell {
		total := newTotal(n)
		for _, term := range terms {
			total.add(term)
		}
		return total.result()
	}),
	"tosa.reduce_prod tosa.reduce_product": alongAxis(func(n *node, terms []cell) (result cell) {
		n.inAnyOrder(func() { result = fold(n, terms, byType(multiplyInts, multiplyFloats)) })
		return result
	}),
	"tosa.reduce_max": folding(tosaMaximum), "tosa.reduce_min": folding(tosaMinimum),
	"tosa.reduce_all": folding(and), "tosa.reduce_any": folding(or),
	"tosa.argmax": alongAxis(argMax),

	"tosa.matmul": matrixProduct, "tosa.conv2d tosa.conv3d": convolve, "tosa.depthwise_conv2d": convolveDepthwise,
	"tosa.transpose_conv2d": convolveTransposed, "tosa.fully_connected": fullyConnected,
	"tosa.max_pool2d": pooling(func(n *node, terms []cell) cell { return fold(n, terms, tosaMaximum) }),
	"tosa.avg_pool2d": pooling(average),
}

// alongAxis combines the elements along the op's axis. Only tosa.argmax drops that from the shape.
func alongAxis(combine func(n *node, terms []cell) cell) rule {
	return func(n *node) {
		source, axis := n.tosaOperand(0), n.int("axis")
		if axis >= len(source.shape) || source.shape[axis] == 0 {
			n.cannotFollow("%s has no elements along its axis", n.Name)
		}
		shape, terms := slices.Clone(source.shape), make([]cell, source.shape[axis])
		shape[axis] = 1
		n.m.spend(len(source.cells))
		result := n.build(shape, func(index []int) cell {
			for i := range terms {
				terms[i] = source.cells[source.place(index)+i*source.strides[axis]]
			}
			return combine(n, terms)
		})
		if len(n.dims()) < len(shape) {
			result = result.reshaped(slices.Delete(slices.Clone(shape), axis, axis+1))
		}
		n.setShaped(result)
	}
}

func fold(n *node, terms []cell, f scalarOp) cell {
	result := terms[0]
	for _, term := range terms[1:] {
		result = f(n, result, term, cell{})
	}
	return result
}

func folding(f scalarOp) rule {
	return alongAxis(func(n *node, terms []cell) cell { return fold(n, terms, f) })
}

func argMax(n *node, terms []cell) cell {
	above := func(a, b cell) bool {
		if n.from.Float {
			return a.float() > b.float()
		}
		return n.from.natural(a.bits) > n.from.natural(b.bits)
	}
	best, worst, anyNaN := 0, mark(0), false
	for i, term := range terms {
		if above(term, terms[best]) {
			best = i
		}
		worst, anyNaN = max(worst, term.mark), anyNaN || n.from.Float && math.IsNaN(term.float())
	}
	switch {
	case len(terms) == 1:
		return cell{}
	case anyNaN && worst < opaque:
		return n.undocumented(cell{bits: uint64(best)}, "%s meets a NaN, for which its meaning differs between releases")
	case worst.class() != loose || !n.from.Float:
		return n.m.madeOf(cell{bits: uint64(best)}, worst)
	}
	all := choices{complete: true}
	for i, term := range terms {
		if possible := outcomes(term, terms[best]); possible&(greater|unordered) != 0 || i < best && possible&equal != 0 {
			all.add(uint64(i))
		}
	}
	return n.m.oneOf(uint64(best), all, worst)
}

func matrixProduct(n *node) {
	a, b := n.tosaOperand(0), n.tosaOperand(1)
	if a.shape[0] != b.shape[0] || a.shape[2] != b.shape[1] {
		n.fail(Size, "multiplies the sizes %s and %s, but the batches and the inner sizes must agree", list(a.shape), list(b.shape))
	}
	empty := newTotal(n)
	empty.zeros = [2]int64{parameter(n, 2, "a_zp"), parameter(n, 3, "b_zp")}
	n.setBuilt([]int{a.shape[0], a.shape[1], b.shape[2]}, func(i []int) cell {
		t := empty
		for k := range a.shape[2] {
			t.addProduct(a.at(i[0], i[1], k), b.at(i[0], k, i[2]))
		}
		return t.result()
	})
}
