package eval

import (
	"math"
	"math/bits"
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
	"tosa.max_pool2d": pooling(func(n *node, terms []cell) cell { return fold(n, terms, tosaMaximum) }),
	"tosa.avg_pool2d": pooling(average),
}

// alongAxis combines the elements along the op's axis. Only tosa.argmax drops that from the shape.
func alongAxis(combine func(n *node, terms []cell) cell) rule {
	return func(n *node) {
		source, axis := n.arg(0).array, n.int("axis")
		if axis >= len(source.shape) || source.shape[axis] == 0 {
			giveUp("%s has no elements along its axis", n.Name)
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
	best, worst := 0, mark(0)
	for i, term := range terms[1:] {
		above := cell{bits: truth(n.from.natural(term.bits) > n.from.natural(terms[best].bits)), mark: max(term.mark, terms[best].mark)}
		if n.from.Float {
			above = n.compare(greater, term, terms[best])
		}
		if n.from.Float && math.IsNaN(term.float()+terms[best].float()) {
			n.m.doubtf("tosa.argmax meets a NaN, for which its meaning differs between releases")
		}
		if worst = max(worst, above.mark); above.bits != 0 {
			best = i + 1
		}
	}
	if worst.class() == loose && n.from.Float {
		// Any term will do that may be as great as the greatest may be small.
		all := exactly()
		for i, term := range terms {
			if all.complete = all.complete && n.m.bounded(term); term.float()+term.slack >= terms[best].float()-terms[best].slack {
				all.add(uint64(i))
			}
		}
		return n.oneOf(uint64(best), all, n.m.ruleOf(worst))
	}
	return n.madeOf(cell{bits: uint64(best)}, worst)
}

// total is a sum in the type of an op's result. Integers may not overflow, and floats may be added in any order.
type total struct {
	*node
	accumulator
	in number
}

func newTotal(n *node) total { return total{n, newAccumulator(cell{}), n.to} }

func (t *total) add(term cell) {
	switch worst := max(t.total.mark, term.mark); {
	case t.in.Float:
		t.accumulator.add(t.in, term)
	case worst >= opaque:
		t.total.mark = worst
	default:
		t.total = cell{bits: uint64(checkedAdd(t.node, t.in, t.in.signed(t.total.bits), t.in.signed(term.bits))) & t.in.mask(), mark: worst}
	}
}

// addProduct adds the product of two elements of the first two operands, less their zero points.
func (t *total) addProduct(a, b cell, zeros [2]int64, second number) {
	if t.m.spend(2); t.in.Float {
		t.add(t.fusable(a, b, openSum))
		return
	}
	// Like apply_mul_s, this keeps the low bits.
	t.add(cell{bits: uint64((t.from.signed(a.bits)-zeros[0])*(second.signed(b.bits)-zeros[1])) & t.in.mask(), mark: max(a.mark, b.mark)})
}

func (t *total) result() cell {
	if t.in.Float {
		return t.accumulator.result(t.node)
	}
	return t.madeOf(t.total, t.total.mark)
}

func matrixProduct(n *node) {
	a, b := n.arg(0).array, n.arg(1).array
	if a.shape[0] != b.shape[0] || a.shape[2] != b.shape[1] {
		n.fail(Size, "multiplies the sizes %s and %s, but the batches and the inner sizes must agree", list(a.shape), list(b.shape))
	}
	zeros := [2]int64{parameter(n, 2, "a_zp"), parameter(n, 3, "b_zp")}
	n.setBuilt([]int{a.shape[0], a.shape[1], b.shape[2]}, func(i []int) cell {
		t := newTotal(n)
		for k := range a.shape[2] {
			t.addProduct(a.at(i[0], i[1], k), b.at(i[0], k, i[2]), zeros, n.from)
		}
		return t.result()
	})
}

// window slides a kernel over the spatial dimensions of the first operand, which lie between its batch and its channels.
type window struct {
	input                         *array
	kernel, pad, stride, dilation []int
}

func windowOf(n *node, kernel []int) window {
	w := window{n.arg(0).array, kernel, n.ints("pad"), n.ints("stride"), n.ints("dilation")}
	if w.dilation == nil {
		w.dilation = repeated(1, len(kernel))
	}
	return w
}

// shape returns the sizes of the result.
func (w window) shape(channels int) []int {
	shape := []int{w.input.shape[0]}
	for i, size := range w.kernel {
		shape = append(shape, (w.input.shape[i+1]+w.pad[2*i]+w.pad[2*i+1]-(size-1)*w.dilation[i]-1)/w.stride[i]+1)
	}
	return append(shape, channels)
}

// each visits the places in the kernel that lie over the input for one element of the result, with where in the input their channels start.
func (w window) each(out []int, visit func(inKernel []int, place int)) {
kernel:
	for k := range positions(w.kernel) {
		place := out[0] * w.input.strides[0]
		for i, at := range k {
			x := out[i+1]*w.stride[i] - w.pad[2*i] + at*w.dilation[i]
			if x < 0 || x >= w.input.shape[i+1] {
				continue kernel
			}
			place += x * w.input.strides[i+1]
		}
		visit(k, place)
	}
}

// convolution sums, for each element of the result, the products that a function gives at each place in the kernel, and the bias.
func convolution(n *node, w window, channels int, products func(add func(input, weight cell), channel int, inKernel []int, place int)) {
	zeros, bias := [2]int64{parameter(n, 3, "input_zp"), parameter(n, 4, "weight_zp")}, n.arg(2).cells
	weightType, _ := numberOf(n.Operands[1].Type)
	biasType, _ := numberOf(n.Operands[2].Type)
	n.setBuilt(w.shape(channels), func(out []int) cell {
		t, channel := newTotal(n), out[len(out)-1]
		add := func(input, weight cell) { t.addProduct(input, weight, zeros, weightType) }
		n.m.spend(count(w.kernel))
		w.each(out, func(k []int, place int) { products(add, channel, k, place) })
		last := bias[channel%len(bias)]
		if !n.to.Float {
			last.bits = uint64(biasType.signed(last.bits)) & n.to.mask()
		}
		t.add(last)
		return t.result()
	})
}

func checkChannels(n *node, input, weight int) {
	if input != weight {
		n.fail(Size, "has %d channels in its input and %d in its weights, but they must agree", input, weight)
	}
}

func convolve(n *node) {
	weights := n.arg(1).array
	last := len(weights.shape) - 1
	w := windowOf(n, weights.shape[1:last])
	checkChannels(n, w.input.shape[last], weights.shape[last])
	convolution(n, w, weights.shape[0], func(add func(input, weight cell), channel int, k []int, place int) {
		start := weights.place(append([]int{channel}, k...))
		for c := range weights.shape[last] {
			add(w.input.cells[place+c], weights.cells[start+c])
		}
	})
}

func convolveDepthwise(n *node) {
	weights := n.arg(1).array
	w, multiplier := windowOf(n, weights.shape[:2]), weights.shape[3]
	checkChannels(n, w.input.shape[3], weights.shape[2])
	convolution(n, w, weights.shape[2]*multiplier, func(add func(input, weight cell), channel int, k []int, place int) {
		add(w.input.cells[place+channel/multiplier], weights.cells[weights.place(k)+channel])
	})
}

func pooling(combine func(n *node, terms []cell) cell) rule {
	return func(n *node) {
		w := windowOf(n, n.ints("kernel"))
		var terms []cell
		n.setBuilt(w.shape(w.input.shape[3]), func(out []int) cell {
			terms = terms[:0]
			n.m.spend(count(w.kernel))
			w.each(out, func(_ []int, place int) { terms = append(terms, w.input.cells[place+out[3]]) })
			if len(terms) == 0 {
				n.fail(Size, "has a window that lies wholly in the padding, which the TOSA specification makes an error")
			}
			return combine(n, terms)
		})
	}
}

func average(n *node, terms []cell) cell {
	t, count := newTotal(n), int64(len(terms))
	if n.to.Float {
		for _, term := range terms {
			t.add(term)
		}
		return n.inexact(func(x, y, _ float64) float64 { return x / y }, t.result(), floatCell(float64(count)), 4, openSum)
	}
	t.in = int32Type
	for _, term := range terms {
		term.bits = uint64(n.from.signed(term.bits)-parameter(n, 1, "input_zp")) & t.in.mask()
		t.add(term)
	}
	return integer(func(n *node, sum, _ uint64) uint64 {
		k := int64(bits.Len64(uint64(count - 1)))
		x := scaled(n, t.in.signed(sum), ((1<<30+1)<<k)/count, 30+k, true, false) + parameter(n, 2, "output_zp")
		return uint64(min(max(x, n.to.least()), n.to.greatest()))
	})(n, t.result(), cell{}, cell{})
}
