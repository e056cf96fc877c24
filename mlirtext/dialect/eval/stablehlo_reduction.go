package eval

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext/stablehlo"
)

// The ops of StableHLO that combine many elements into one, in an order that is left to the implementation.
var stablehloReductionOps = table{
	"stablehlo.dot_general": generalProduct,
	"stablehlo.convolution": generalConvolution,
	"stablehlo.reduce": func(n *node) {
		shape, reduced := n.arg(0).shape, n.ints("dimensions")
		kept := stablehlo.Others(len(shape), reduced)
		reduceEach(n, func(index []int) (sources [][]int) {
			for offsets := range positions(pick(shape, reduced)) {
				sources = append(sources, placed(len(shape), slices.Concat(kept, reduced), slices.Concat(index, offsets)))
			}
			return sources
		})
	},
	"stablehlo.reduce_window": func(n *node) {
		sizes := n.ints("window_dimensions")
		windows := stablehlo.Windows(n.Op, sizes)
		reduceEach(n, func(index []int) (sources [][]int) {
			for offsets := range positions(sizes) {
				if source, isInside := under(windows, index, offsets, n.arg(0).shape); isInside {
					sources = append(sources, source)
				}
			}
			return sources
		})
	},
}

// placed returns an index of some rank that has some entries in some dimensions.
func placed(rank int, dims, entries []int) []int {
	index := make([]int, rank)
	for i, dim := range dims {
		index[dim] = entries[i]
	}
	return index
}

// under returns the element that some offsets in a window fall on. It reports false for padding.
func under(windows []stablehlo.Window, places, offsets, shape []int) ([]int, bool) {
	source := make([]int, len(windows))
	for i, w := range windows {
		var isInside bool
		if source[i], isInside = w.Source(places[i], offsets[i], shape[i]); !isInside {
			return nil, false
		}
	}
	return source, true
}

// sumOfProducts sets each element of the result to a sum over some space. Factors may give zeros.
func sumOfProducts(n *node, space []int, factors func(index, inner []int) (a, b cell)) {
	if n.typeOf(1) != n.from || n.from.Float != n.to.Float || n.from.Unsigned || n.to.Bits == 1 || n.HasAttr("algorithm") {
		n.skip("it is only followed on signed integers or on floats, both operands of one type")
		return
	}
	n.m.spend(count(n.dims()) * count(space))
	n.inAnyOrder(func() {
		n.setBuilt(n.dims(), func(index []int) (total cell) {
			for inner := range positions(space) {
				a, b := factors(index, inner)
				total = addAny(n, total, widenedProduct(n, a, b), cell{})
			}
			return total
		})
	})
}

func generalProduct(n *node) {
	factors, left, right := stablehlo.Factors(n.Op), n.arg(0).array, n.arg(1).array
	batch, rows := len(factors[0].Batch), len(factors[0].Free)
	offset := func(a *array, dims, entries []int) (place int) {
		for i, dim := range dims {
			place += entries[i] * a.strides[dim]
		}
		return place
	}
	element := func(a *array, f stablehlo.Factor, batch, free, inner []int) cell {
		return a.cells[offset(a, f.Batch, batch)+offset(a, f.Free, free)+offset(a, f.Contracted, inner)]
	}
	sumOfProducts(n, pick(left.shape, factors[0].Contracted), func(index, inner []int) (a, b cell) {
		return element(left, factors[0], index, index[batch:], inner), element(right, factors[1], index, index[batch+rows:], inner)
	})
}

func generalConvolution(n *node) {
	layouts, ok := stablehlo.Layouts(n.Op)
	if !ok || n.int("batch_group_count") > 1 || strings.Contains(n.Attr("window_reversal"), "true") {
		n.skip("it is not followed with groups of batches or a reversed window")
		return
	}
	input, kernel := n.arg(0).array, n.arg(1).array
	sizes, spatial := pick(kernel.shape, layouts[1].Spatial), pick(input.shape, layouts[0].Spatial)
	windows, inGroup := stablehlo.Windows(n.Op, sizes), kernel.shape[layouts[1].Inner]
	outputsInGroup := kernel.shape[layouts[1].Outer] / n.int("feature_group_count")
	at := func(a *array, l stablehlo.Layout, outer, inner int, spatial []int) cell {
		return a.at(placed(len(a.shape), append([]int{l.Outer, l.Inner}, l.Spatial...), append([]int{outer, inner}, spatial...))...)
	}
	sumOfProducts(n, append([]int{inGroup}, sizes...), func(index, inner []int) (a, b cell) {
		feature, offsets := index[layouts[2].Inner], inner[1:]
		if source, isInside := under(windows, pick(index, layouts[2].Spatial), offsets, spatial); isInside {
			a = at(input, layouts[0], index[layouts[2].Outer], feature/outputsInGroup*inGroup+inner[0], source)
		}
		return a, at(kernel, layouts[1], feature, inner[0], offsets)
	})
}

var associative = strings.Fields("stablehlo.add stablehlo.multiply stablehlo.maximum stablehlo.minimum stablehlo.and " +
	"stablehlo.or stablehlo.xor")

// reduction is a reduce or a reduce_window at work. Its values are lists, with a tensor of one element for each input.
type reduction struct {
	*node
	inputs, initial []value
}

// reduceEach sets each element of the results to what the op's body makes of some elements of its inputs. They may be combined as
// any tree, with the initial values put in any number of times. So there is one result only if neither changes anything.
func reduceEach(n *node, sourcesOf func(index []int) [][]int) {
	r, body := reduction{n, n.argsFrom(0)[:len(n.results)], n.argsFrom(len(n.results))}, n.Regions[0].Blocks[0]
	for i := range r.inputs {
		if n.Operands[i].Type.Element() != body.Args[i].Type.Element() {
			n.skip("it is not followed with a body of another type")
			return
		}
	}
	isPlain := len(body.Ops) == 2 && slices.Contains(associative, body.Ops[0].Name) && body.Ops[0].Operands[0] != body.Ops[0].Operands[1]
	isNeutral := sameBits(r.combine(r.initial, r.initial), r.initial)
	results := mapped(r.inputs, func(value) value { return n.m.newArray(n.dims(), 1).value() })
	n.inAnyOrder(func() {
		for index := range positions(n.dims()) {
			sources := sourcesOf(index)
			totals := r.fold(sources)
			isSettled := isNeutral && (isPlain || r.isSameInOtherOrders(sources, totals))
			for i, total := range totals {
				element := total.cells[0]
				if !isSettled && element.mark < opaque {
					element = n.undocumented(element, "the result of %s depends on the order, which is left to the implementation")
				}
				results[i].cells[results[i].place(index)] = element
			}
		}
	})
	n.set(results...)
}

func sameBits(a, b []value) bool {
	return slices.EqualFunc(a, b, func(x, y value) bool { return x.cells[0].bits == y.cells[0].bits })
}

func (r reduction) combine(a, b []value) []value {
	return slices.Clone(r.m.run(r.regions[0], slices.Concat(a, b)...))
}

func (r reduction) fold(sources [][]int) []value {
	totals := r.initial
	for _, source := range sources {
		totals = r.combine(totals, mapped(r.inputs, func(input value) value { return r.filled(nil, input.at(source...)).value() }))
	}
	return totals
}

// isSameInOtherOrders tries the elements backwards, and in two halves.
func (r reduction) isSameInOtherOrders(sources [][]int, totals []value) bool {
	backwards, half := slices.Clone(sources), len(sources)/2
	slices.Reverse(backwards)
	return sameBits(totals, r.fold(backwards)) && sameBits(totals, r.combine(r.fold(sources[:half]), r.fold(sources[half:])))
}
