package eval

import (
	"encoding/binary"
	"math"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/floats"
)

// number is a type of scalar.
type number struct {
	mlirtext.Scalar
	name   mlirtext.Type
	size   int           // in bytes, as a constant holds it
	format floats.Format // of a float, or of the parts of a complex number
	// boxes is set for the types that do not fit a cell: complex numbers, and integers of more than 64 bits.
	boxes *boxes
}

var (
	byteType  = number{Scalar: mlirtext.Scalar{Bits: 8}, name: "i8", size: 1}
	int32Type = number{Scalar: mlirtext.Scalar{Bits: 32}, name: "i32", size: 4}
	int64Type = number{Scalar: mlirtext.Scalar{Bits: 64}, name: "i64", size: 8}
)

// numberOf returns the scalars of a type. Its name is empty unless values of that type can be held.
func (m *machine) numberOf(t mlirtext.Type) number {
	known, seen := m.numbers[t]
	if !seen {
		known = m.readNumber(t)
		m.numbers[t] = known
	}
	return known
}

func (m *machine) readNumber(t mlirtext.Type) number {
	if strings.HasPrefix(string(t), "!tosa.shape<") {
		return int64Type
	}
	if isSigned, isSize := sizeTypes[t]; isSize {
		return number{Scalar: mlirtext.Scalar{Bits: m.IndexBits, Unsigned: !isSigned}, name: t, size: int64Type.size}
	}
	if shape, shaped := shapeOf(t); shaped {
		inner, nested := shape.Element.Shaped()
		isEncoded := shape.Kind == "tensor" && shape.Extra != ""
		isBufferOfVectors := shape.Kind == "memref" && inner.Kind == "vector"
		if shape.Scalable != nil || isEncoded || nested && !isBufferOfVectors {
			return number{}
		}
		return m.numberOf(shape.Element)
	}
	if part := m.partOf(t); part.Float {
		return number{Scalar: mlirtext.Scalar{Bits: 2 * part.Bits}, name: t, size: 2 * part.size, format: part.format, boxes: &m.boxes}
	}
	scalar, ok := t.Scalar()
	read := number{Scalar: scalar, name: t, size: scalar.Bytes(), format: floats.Named(string(t))}
	switch {
	case !ok || scalar.Float && read.format == 0:
		return number{}
	case t == "index":
		read.Bits = m.IndexBits
	case scalar.Bits > 64:
		read.boxes = &m.boxes
	}
	return read
}

// partOf returns the type of the parts of a complex number. Its name is empty for any other type.
func (m *machine) partOf(t mlirtext.Type) number {
	part, isComplex := strings.CutPrefix(string(t), "complex<")
	if !isComplex {
		return number{}
	}
	return m.numberOf(mlirtext.Type(strings.TrimSuffix(part, ">")))
}

func (t number) isComplex() bool { return t.boxes != nil && t.format != 0 }

func (t number) isWide() bool { return t.boxes != nil && t.format == 0 }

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

// stored returns the bits of a cell as they lie in memory. The type must fit a cell.
func (t number) stored(bits uint64) uint64 {
	if t.Float {
		return t.format.Encode(math.Float64frombits(bits))
	}
	return bits
}

// loaded undoes [number.stored].
func (t number) loaded(stored uint64) uint64 {
	if t.Float {
		return math.Float64bits(t.format.Decode(stored & t.mask()))
	}
	return stored & t.mask()
}

// bytes returns a scalar as a constant holds it.
func (t number) bytes(c cell) []byte {
	switch {
	case t.isComplex():
		var data []byte
		for _, part := range t.boxes.parts(c) {
			data = append(data, littleEndian(t.format.Encode(part.float()), t.size/2)...)
		}
		return data
	case t.isWide():
		return t.wideBytes(c)
	case t.name == "index":
		return littleEndian(uint64(t.signed(c.bits)), t.size)
	}
	return littleEndian(t.stored(c.bits), t.size)
}

func (t number) fromBytes(data []byte) cell {
	switch {
	case t.isComplex():
		re, im := word(data[:t.size/2]), word(data[t.size/2:])
		return t.boxes.complex(floatCell(t.format.Decode(re)), floatCell(t.format.Decode(im)))
	case t.isWide():
		return t.wideFromBytes(data)
	}
	return cell{bits: t.loaded(word(data))}
}

func littleEndian(bits uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(nil, bits)[:size]
}

func word(data []byte) uint64 {
	var padded [8]byte
	copy(padded[:], data)
	return binary.LittleEndian.Uint64(padded[:])
}
