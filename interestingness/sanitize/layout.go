package sanitize

import (
	"math/bits"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/floats"
)

const (
	maxIntegerBits = 1024
	maxValueCells  = 1 << 16
	maxTypeDepth   = 64
)

type typeKind uint8

const (
	integerKind typeKind = iota
	floatKind
	pointerKind
	vectorKind
	arrayKind
	structKind
)

// layout says how a type lies in x86-64 memory and in registers.
type layout struct {
	name        mlirtext.Type
	kind        typeKind
	bits        int           // of a scalar
	format      floats.Format // of a float
	element     *layout
	count       int // of a vector's lanes or an array's elements
	fields      []field
	size, align uint64 // size includes the padding between array elements
	cells       int    // the registers that a value takes

	leaves []leaf // filled on demand
}

type field struct {
	*layout
	offset uint64
	cell   int
}

// leaf is the part of a value that one register holds: a scalar, a lane, or 64
// bits of a wider integer.
type leaf struct {
	offset  uint64 // in bits
	bits    int
	span    int // the bits that a store writes, with padding up to a byte
	pointer bool
}

func (m *machine) layout(t mlirtext.Type) *layout { return m.nestedLayout(string(t), 0) }

func (m *machine) nestedLayout(text string, depth int) *layout {
	l, ok := m.types[mlirtext.Type(text)]
	if !ok {
		if depth < maxTypeDepth {
			l = m.parseLayout(strings.TrimPrefix(text, "!llvm."), depth+1)
		}
		if l == nil || l.size > maxObjectBytes {
			panic(unknown("the type %.80s is not interpreted", text))
		}
		l.name = mlirtext.Type(text)
		m.types[l.name] = l
	}
	return l
}

func (m *machine) parseLayout(text string, depth int) *layout {
	head, body, _ := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	switch head {
	case "ptr":
		return scalarLayout(pointerKind, 64)
	case "vector", "vec", "array":
		size, element, _ := strings.Cut(body, "x")
		count, err := strconv.ParseUint(strings.TrimSpace(size), 10, 31)
		if err != nil {
			return nil
		}
		if head == "array" {
			return arrayLayout(m.nestedLayout(strings.TrimSpace(element), depth), int(count))
		}
		return vectorLayout(m.nestedLayout(strings.TrimSpace(element), depth), int(count))
	case "struct":
		return m.structLayout(body, depth)
	}
	scalar, ok := mlirtext.Type(text).Scalar()
	switch {
	case !ok || scalar.Bits > maxIntegerBits:
		return nil
	case scalar.Float:
		l := scalarLayout(floatKind, scalar.Bits)
		l.format = floats.Named(text)
		return l
	}
	return scalarLayout(integerKind, scalar.Bits)
}

func scalarLayout(kind typeKind, width int) *layout {
	bytes := uint64(width+7) / 8
	align := min(powerOfTwo(bytes), 16)
	return &layout{kind: kind, bits: width, size: roundUp(bytes, align), align: align, cells: (width + 63) / 64}
}

func arrayLayout(element *layout, count int) *layout {
	if count > 0 && max(element.size, uint64(element.cells)) > maxObjectBytes/uint64(count) {
		return nil
	}
	return &layout{
		kind: arrayKind, element: element, count: count,
		size: element.size * uint64(count), align: element.align, cells: element.cells * count,
	}
}

func vectorLayout(element *layout, count int) *layout {
	if element.kind >= vectorKind || count == 0 {
		return nil
	}
	size := powerOfTwo((uint64(element.bits)*uint64(count) + 7) / 8)
	return &layout{kind: vectorKind, element: element, count: count, size: size, align: size, cells: element.cells * count}
}

func (m *machine) structLayout(body string, depth int) *layout {
	parts := mlirtext.Split(body) // an optional name, and the fields
	if len(parts) == 0 {
		return nil
	}
	list, packed := strings.CutPrefix(parts[len(parts)-1], "packed ")
	list, ok := strings.CutPrefix(list, "(")
	if !ok {
		return nil
	}
	l := &layout{kind: structKind, align: 1}
	for _, text := range mlirtext.Split(strings.TrimSuffix(list, ")")) {
		member := m.nestedLayout(text, depth)
		if !packed {
			l.size, l.align = roundUp(l.size, member.align), max(l.align, member.align)
		}
		l.fields = append(l.fields, field{member, l.size, l.cells})
		l.size += member.size
		l.cells += member.cells
	}
	l.size = roundUp(l.size, l.align)
	return l
}

func powerOfTwo(n uint64) uint64     { return 1 << bits.Len64(n-1) }
func roundUp(n, align uint64) uint64 { return (n + align - 1) / align * align }

// scalar returns the type of a vector's lanes, and any other type as it is.
func (l *layout) scalar() *layout {
	if l.kind == vectorKind {
		return l.element
	}
	return l
}

func (l *layout) lanes() int {
	if l.kind == vectorKind {
		return l.count
	}
	return 1
}

// accessSize returns the bytes that a load or a store touches.
func (l *layout) accessSize() uint64 {
	if l.kind > vectorKind {
		return l.size
	}
	return uint64(l.scalar().bits*l.lanes()+7) / 8
}

// member returns part i of a struct or an array.
func (l *layout) member(i int) (field, bool) {
	switch {
	case l.kind == structKind && 0 <= i && i < len(l.fields):
		return l.fields[i], true
	case l.kind == arrayKind && 0 <= i && i < l.count:
		return field{l.element, uint64(i) * l.element.size, i * l.element.cells}, true
	}
	return field{}, false
}

// parts returns one leaf for each register of a value.
func (l *layout) parts() []leaf {
	if l.leaves == nil {
		l.leaves = l.appendLeaves(make([]leaf, 0, l.cells), 0)
	}
	return l.leaves
}

func (l *layout) appendLeaves(leaves []leaf, offset uint64) []leaf {
	if l.cells == 0 {
		return leaves
	}
	if l.kind > vectorKind {
		for i := range max(l.count, len(l.fields)) {
			member, _ := l.member(i)
			leaves = member.appendLeaves(leaves, offset+8*member.offset)
		}
		return leaves
	}
	// Lanes are packed, so that eight of i1 share a byte.
	scalar := l.scalar()
	for range l.lanes() {
		for left := scalar.bits; left > 0; left -= 64 {
			width := min(left, 64)
			leaves = append(leaves, leaf{offset, width, width, scalar.kind == pointerKind})
			offset += uint64(width)
		}
	}
	leaves[len(leaves)-1].span += int(-offset % 8)
	return leaves
}
