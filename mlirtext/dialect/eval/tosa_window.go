package eval

import "math/bits"

// This file has the ops of TOSA that slide a window over an image.

// window slides a kernel over the spatial dimensions of the first operand, which lie between its batch and its channels.
type window struct {
	input                         *array
	kernel, pad, stride, dilation []int
	// transposed has the stride spread the input out, and the padding enlarge the output.
	transposed bool
}

func windowOf(n *node, kernel []int) window {
	w := window{input: n.tosaOperand(0), kernel: kernel, pad: n.ints("pad"), stride: n.ints("stride"), dilation: n.ints("dilation")}
	if w.dilation == nil {
		w.dilation = repeated(1, len(kernel))
	}
	return w
}

// shape returns the sizes of the result.
func (w window) shape(channels int) []int {
	shape := []int{w.input.shape[0]}
	for i, size := range w.kernel {
		input, padding := w.input.shape[i+1], w.pad[2*i]+w.pad[2*i+1]
		if w.transposed {
			shape = append(shape, (input-1)*w.stride[i]+padding+size)
		} else {
			shape = append(shape, (input+padding-(size-1)*w.dilation[i]-1)/w.stride[i]+1)
		}
	}
	return append(shape, channels)
}

// inPadding is the place of an input that is not there.
const inPadding = -1

// each visits the places in the kernel for one element of the result, with where in the input their channels start.
func (w window) each(out []int, visit func(inKernel []int, place int)) {
	for k := range positions(w.kernel) {
		visit(k, w.place(out, k))
	}
}

func (w window) place(out, inKernel []int) int {
	place := out[0] * w.input.strides[0]
	for i, at := range inKernel {
		x := out[i+1]*w.stride[i] - w.pad[2*i] + at*w.dilation[i]
		if w.transposed {
			x = out[i+1] - w.pad[2*i] - at
			if x%w.stride[i] != 0 {
				return inPadding
			}
			x /= w.stride[i]
		}
		if x < 0 || x >= w.input.shape[i+1] {
			return inPadding
		}
		place += x * w.input.strides[i+1]
	}
	return place
}

// weighting gives the weights of one place in the kernel for a channel of the result,
// and the channel of the input that the first goes with.
type weighting func(channel int, inKernel []int) (weights []cell, firstInput int)

// convolution sums, for each element of the result, the products at each place in the kernel, and the bias.
func convolution(n *node, w window, channels int, weightsAt weighting) *array {
	bias, empty := n.tosaOperand(2).cells, newTotal(n)
	empty.zeros = [2]int64{parameter(n, 3, "input_zp"), parameter(n, 4, "weight_zp")}
	if n.from.Float && !isSet(n, "local_bound") {
		empty.largestInput = largestFinite(w.input.cells)
	}
	return n.build(w.shape(channels), func(out []int) cell {
		t, channel := empty, out[len(out)-1]
		n.m.spend(count(w.kernel))
		w.each(out, func(k []int, place int) {
			weights, firstInput := weightsAt(channel, k)
			for c, weight := range weights {
				if place == inPadding {
					t.addPadding(weight)
				} else {
					t.addProduct(w.input.cells[place+firstInput+c], weight)
				}
			}
		})
		last := bias[channel%len(bias)]
		if !n.to.Float {
			last.bits = uint64(n.typeOf(2).signed(last.bits)) & t.in.mask()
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

// overAllChannels is a convolution whose weights have the channels of the result first, and those of the input last.
func overAllChannels(n *node, w window, weights *array) *array {
	inputs := weights.shape[len(weights.shape)-1]
	checkChannels(n, w.input.shape[len(w.input.shape)-1], inputs)
	return convolution(n, w, weights.shape[0], func(channel int, k []int) ([]cell, int) {
		start := weights.place(append([]int{channel}, k...))
		return weights.cells[start : start+inputs], 0
	})
}

func convolve(n *node) {
	weights := n.tosaOperand(1)
	n.setShaped(overAllChannels(n, windowOf(n, weights.shape[1:len(weights.shape)-1]), weights))
}

func convolveTransposed(n *node) {
	weights := n.tosaOperand(1)
	w := windowOf(n, weights.shape[1:3])
	w.pad, w.transposed = n.ints("out_pad"), true
	n.setShaped(overAllChannels(n, w, weights))
}

// fullyConnected is a convolution with no spatial dimensions.
func fullyConnected(n *node) { n.setShaped(overAllChannels(n, windowOf(n, nil), n.tosaOperand(1))) }

func convolveDepthwise(n *node) {
	weights := n.tosaOperand(1)
	w, multiplier := windowOf(n, weights.shape[:2]), weights.shape[3]
	checkChannels(n, w.input.shape[3], weights.shape[2])
	n.setShaped(convolution(n, w, weights.shape[2]*multiplier, func(channel int, k []int) ([]cell, int) {
		at := weights.place(k) + channel
		return weights.cells[at : at+1], channel / multiplier
	}))
}

func pooling(combine func(n *node, terms []cell) cell) rule {
	return func(n *node) {
		w := windowOf(n, n.ints("kernel"))
		var terms []cell
		n.setBuilt(w.shape(w.input.shape[3]), func(out []int) cell {
			terms = terms[:0]
			n.m.spend(count(w.kernel))
			w.each(out, func(_ []int, place int) {
				if place != inPadding {
					terms = append(terms, w.input.cells[place+out[3]])
				}
			})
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
		return t.dividedBy(float64(count))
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
