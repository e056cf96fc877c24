package eval

import (
	"math/big"
	"slices"

	"mlir-reduce-diff/mlirtext/stablehlo"
)

// The ops of StableHLO that only move elements. A start that is not static is clamped, so none of them goes out of bounds.
var stablehloLayoutOps = table{
	"stablehlo.concatenate": func(n *node) { n.setJoined(n.int("dimension")) },
	"stablehlo.transpose":   func(n *node) { n.setTransposed(n.arg(0).array, n.ints("permutation")) },
	"stablehlo.reshape":     func(n *node) { n.setShaped(n.arg(0).reshaped(n.dims())) },
	"stablehlo.iota": func(n *node) {
		dim := n.int("iota_dimension")
		n.setBuilt(n.dims(), func(index []int) cell {
			if n.to.Float {
				return floatCell(n.to.format.Round(float64(index[dim])))
			}
			return cell{bits: uint64(index[dim]) & n.to.mask()}
		})
	},
	"stablehlo.broadcast_in_dim": func(n *node) {
		source, places := n.arg(0).array, n.ints("broadcast_dimensions")
		n.setBuilt(n.dims(), func(index []int) cell { return source.broadcast(pick(index, places)) })
	},
	"stablehlo.reverse": func(n *node) {
		source := n.arg(0).array
		n.setBuilt(source.shape, func(index []int) cell {
			index = slices.Clone(index)
			for _, dim := range n.ints("dimensions") {
				index[dim] = source.shape[dim] - 1 - index[dim]
			}
			return source.at(index...)
		})
	},
	"stablehlo.slice": func(n *node) {
		n.setShaped(n.gathered(n.slice(n.arg(0).array, n.ints("start_indices"), n.dims(), n.ints("strides"))))
	},
	"stablehlo.dynamic_slice": func(n *node) { n.setShaped(n.gathered(clampedSlice(n, n.arg(0).array, 1, n.dims()))) },
	"stablehlo.dynamic_update_slice": func(n *node) {
		result, update := n.m.copyOf(n.arg(0).array), n.arg(1).array
		clampedSlice(n, result, 2, update.shape).assign(update)
		n.setShaped(result)
	},
	"stablehlo.pad":    padWithGaps,
	"stablehlo.gather": gatherSlices,
}

// clampedStart returns where a slice starts, given the bits that ask for that and how many elements it leaves out.
func clampedStart(n *node, operand int, c cell, spare int) int {
	start := valueInC(n.typeOf(operand), n.defined(c, asIndex).bits)
	if start.Cmp(big.NewInt(int64(spare))) > 0 {
		return spare
	}
	return max(int(start.Int64()), 0)
}

// clampedSlice takes its starts from the operands from one on.
func clampedSlice(n *node, a *array, first int, sizes []int) *array {
	starts := make([]int, len(sizes))
	for i := range starts {
		starts[i] = clampedStart(n, first+i, n.arg(first + i).cells[0], a.shape[i]-sizes[i])
	}
	return n.slice(a, starts, sizes, repeated(1, len(sizes)))
}

func padWithGaps(n *node) {
	source, low, interior := n.arg(0).array, n.ints("edge_padding_low"), n.ints("interior_padding")
	inner := make([]int, len(source.shape))
	n.setBuilt(n.dims(), func(index []int) cell {
		for i, at := range index {
			var isInside bool
			inner[i], isInside = stablehlo.Window{Stride: 1, Low: low[i], BaseDilation: interior[i] + 1}.Source(at, 0, source.shape[i])
			if !isInside {
				return n.arg(1).cells[0]
			}
		}
		return source.at(inner...)
	})
}

func gatherSlices(n *node) {
	field := func(name string) []int { return stablehlo.Field(n.Attr("dimension_numbers"), name) }
	table, indices, sizes := n.arg(0).array, n.arg(1).array, n.ints("slice_sizes")
	offsets, indexed, vector := field("offset_dims"), field("start_index_map"), append(field("index_vector_dim"), 0)[0]
	batched, batchOfIndices := field("operand_batching_dims"), field("start_indices_batching_dims")
	sliced, batch := stablehlo.Others(len(table.shape), field("collapsed_slice_dims"), batched), stablehlo.Others(len(n.dims()), offsets)
	if vector == len(indices.shape) {
		indices = indices.reshaped(append(slices.Clone(indices.shape), 1))
	}
	n.setBuilt(n.dims(), func(index []int) cell {
		at, which := make([]int, len(table.shape)), slices.Insert(pick(index, batch), vector, 0)
		for i, dim := range indexed {
			which[vector] = i
			at[dim] = clampedStart(n, 1, indices.at(which...), table.shape[dim]-sizes[dim])
		}
		for i, dim := range batched {
			at[dim] = which[batchOfIndices[i]]
		}
		for i, dim := range sliced {
			at[dim] += index[offsets[i]]
		}
		return table.at(at...)
	})
}
