package eval

import (
	"iter"
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// cell is one scalar. An integer's bits are zero beyond its width, and a float's are those of a float64.
type cell struct {
	bits uint64
	mark mark
	// slack is how far from this a loose float may be, and infinite if that is not known.
	slack float64
}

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

// number is a type of scalar.
type number struct {
	mlirtext.Scalar
	name mlirtext.Type
}

var int32Type, int64Type = number{mlirtext.Scalar{Bits: 32}, "i32"}, number{mlirtext.Scalar{Bits: 64}, "i64"}

// mantissaBits has the float types that can be computed in.
var mantissaBits = map[mlirtext.Type]int{"f16": 11, "bf16": 8, "f32": 24, "f64": 53}

// numberOf returns the scalars of a type, if values of that type can be held.
func numberOf(t mlirtext.Type) (number, bool) {
	if strings.HasPrefix(string(t), "!tosa.shape<") {
		return int64Type, true
	}
	if shape, shaped := t.Shaped(); shaped {
		_, nested := shape.Element.Shaped()
		if shape.Scalable != nil || shape.Kind == "tensor" && shape.Extra != "" || nested && (shape.Kind != "memref" || shape.Element[0] != 'v') {
			return number{}, false
		}
		return numberOf(shape.Element)
	}
	scalar, ok := t.Scalar()
	return number{scalar, t}, ok && scalar.Bits <= 64 && (!scalar.Float || mantissaBits[t] > 0)
}

func (t number) mask() uint64 { return math.MaxUint64 >> (64 - t.Bits) }

func (t number) signed(bits uint64) int64 { return int64(bits<<(64-t.Bits)) >> (64 - t.Bits) }

// natural returns an integer as it is printed: signed, unless its type is unsigned or i1.
func (t number) natural(bits uint64) int64 {
	if t.Unsigned || t.Bits == 1 {
		return int64(bits)
	}
	return t.signed(bits)
}

func (t number) least() int64 { return -1 << (t.Bits - 1) }

func (t number) greatest() int64 { return ^t.least() }

func (t number) fits(x int64) bool { return t.least() <= x && x <= t.greatest() }

func (t number) intValue(x int) value { return value{cell: cell{bits: uint64(x) & t.mask()}} }

func (t number) ints(a *array) []int {
	ints := make([]int, len(a.cells))
	for i, c := range a.cells {
		ints[i] = int(t.natural(c.bits))
	}
	return ints
}

func (t number) round(x float64) float64 {
	switch t.Bits {
	case 64:
		return x
	case 32:
		return float64(float32(x))
	}
	return t.ToFloat(t.FromFloat(x))
}

// epsilon is the greatest relative error of one rounding.
func (t number) epsilon() float64 { return math.Ldexp(1, -mantissaBits[t.name]) }

// bytes returns a scalar as it lies in memory.
func (t number) bytes(bits uint64) []byte {
	if t.Float {
		return t.FromFloat(math.Float64frombits(bits))
	}
	return t.FromInt(int64(bits))
}

func (t number) fromBytes(data []byte) cell {
	if t.Float {
		return floatCell(t.ToFloat(data))
	}
	return cell{bits: uint64(t.ToInt(data)) & t.mask()}
}
