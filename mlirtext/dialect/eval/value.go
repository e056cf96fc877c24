package eval

import (
	"iter"
	"math"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// cell is one scalar. An integer's bits are zero beyond its width, and a float's are those of a float64.
type cell struct {
	bits   uint64
	mark   mark
	detail detail
	// errorBound is how far from this a loose float may be.
	errorBound float64
}

// detail is what later ops have to know of how a scalar was made. Most have none.
type detail uint32

const (
	// unrounded is a float whose rounding an op with the flag contract may skip.
	unrounded detail = 1
	// firstForm and those after it count the expressions that may be rewritten; see [machine.formOf].
	firstForm detail = 2
	// partlyWritten comes with a place in [machine.masks].
	partlyWritten detail = 1 << 31
)

func floatCell(x float64) cell { return cell{bits: math.Float64bits(x)} }

func (c cell) float() float64 { return math.Float64frombits(c.bits) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// value is a scalar, or else a vector, a tensor or a memref.
type value struct {
	cell
	*array
}

func (v value) elements() []cell {
	if v.array == nil {
		return []cell{v.cell}
	}
	return v.cells
}

// array is a view of a buffer. That of a vector or a tensor is the whole of one, in row-major order, which nothing changes.
type array struct {
	*buffer
	shape, strides []int
	offset         int
	// The element at an offset takes width cells, from base+offset*width on. Those are its
	// lanes if it is a vector, and its bytes if the buffer is seen through a memref.view.
	base, width int
}

func (a *array) value() value { return value{array: a} }

func (a *array) place(index []int) int {
	place := a.offset
	for i, at := range index {
		place += at * a.strides[i]
	}
	return a.base + place*a.width
}

func (a *array) at(index ...int) cell { return a.cells[a.place(index)] }

// reshaped returns the elements of a vector or a tensor in another shape.
func (a *array) reshaped(shape []int) *array {
	return &array{buffer: a.buffer, shape: shape, strides: rowMajor(shape), width: 1}
}

func rowMajor(shape []int) []int {
	strides := make([]int, len(shape))
	for i, stride := len(shape)-1, 1; i >= 0; i-- {
		strides[i], stride = stride, stride*shape[i]
	}
	return strides
}

// count returns the number of elements of a shape, but at most 2^40.
func count(shape []int) int { return mlirtext.Shaped{Dims: shape}.Count() }

// positions yields each index of a shape in row-major order, in one slice that it reuses.
func positions(shape []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if slices.ContainsFunc(shape, func(size int) bool { return size <= 0 }) {
			return
		}
		for index := make([]int, len(shape)); yield(index); {
			dim := len(index) - 1
			for ; dim >= 0 && index[dim] == shape[dim]-1; dim-- {
				index[dim] = 0
			}
			if dim < 0 {
				return
			}
			index[dim]++
		}
	}
}
