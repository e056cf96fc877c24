package eval

import (
	"math/bits"
	"slices"
)

// The ops of TOSA that compute shapes.
var tosaShapeOps = table{
	"tosa.add_shape": onSizes(func(a, b int) int { return a + b }), "tosa.sub_shape": onSizes(func(a, b int) int { return a - b }),
	"tosa.mul_shape": onSizes(func(a, b int) int { return a * b }),
	"tosa.max_shape": onSizes(func(a, b int) int { return max(a, b) }), "tosa.min_shape": onSizes(func(a, b int) int { return min(a, b) }),

	"tosa.div_floor_shape": dividingSizes(floorDiv), "tosa.div_ceil_shape": dividingSizes(ceilDiv),
	"tosa.mod_shape": dividingSizes(func(a, b int64) int64 { return a % b }),

	"tosa.exp2_shape":       onSizes(func(a, _ int) int { return 1 << uint(a) }),
	"tosa.log2_floor_shape": onSizes(func(a, _ int) int { return bits.Len(uint(a)) - 1 }),
	"tosa.log2_ceil_shape":  onSizes(func(a, _ int) int { return bits.Len(uint(a - 1)) }),

	"tosa.dim": func(n *node) { setShape(n, []int{n.arg(0).shape[n.int("axis")]}) },
	"tosa.concat_shape": func(n *node) {
		setShape(n, slices.Concat(mapped(n.argsFrom(0), func(v value) []int { return int64Type.ints(v.array) })...))
	},
	"tosa.slice_shape": func(n *node) {
		slice := n.slice(n.arg(0).array, listed(n, 1, "start"), listed(n, 2, "size"), []int{1})
		n.set(n.gathered(slice).value())
	},
}

func setShape(n *node, sizes []int) {
	n.set(n.build([]int{len(sizes)}, func(i []int) cell { return cell{bits: uint64(sizes[i[0]])} }).value())
}

func onSizes(f func(a, b int) int) rule {
	return lanewise(integer(func(_ *node, a, b uint64) uint64 { return uint64(f(int(a), int(b))) }))
}

func dividingSizes(f func(a, b int64) int64) rule { return lanewise(dividingSigned(f)) }
