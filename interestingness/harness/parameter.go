package harness

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// parameter is a type whose values can be made and printed.
type parameter struct {
	typ   mlirtext.Type
	shape mlirtext.Shaped // of a tensor or a memref; an unranked one is given a rank
	// element is the type itself if that is no array. It may be a vector, of which number is a lane.
	element, number mlirtext.Type
	scalar          mlirtext.Scalar // the number, or a half of a complex one
	parts, lanes    int             // scalars in a number, and numbers in an element
	freed           bool            // a buffer has to be on the heap
}

// argument is a value of a parameter.
type argument struct {
	sizes []int
	// data holds the numbers in row-major order. If there are fewer than it takes, they repeat.
	data []byte
}

// set has an argument for each parameter.
type set []argument

const unrankedRank = 2

func parameterOf(t mlirtext.Type) (parameter, bool) {
	p := parameter{typ: t, element: t, parts: 1, lanes: 1}
	if shape, shaped := t.Shaped(); shaped && shape.Kind != "vector" {
		p.shape, p.element = shape, shape.Element
		if shape.Unranked {
			p.shape.Unranked, p.shape.Dims = false, slices.Repeat([]int{mlirtext.Dynamic}, unrankedRank)
		}
	}
	p.number = p.element
	if vector, shaped := p.element.Shaped(); shaped {
		p.number, p.lanes = vector.Element, vector.Count()
		if vector.Kind != "vector" || !vector.Static() {
			return p, false
		}
	}
	half, complex := strings.CutPrefix(string(p.number), "complex<")
	if complex {
		p.parts = 2
	}
	var ok bool
	p.scalar, ok = mlirtext.Type(strings.TrimSuffix(half, ">")).Scalar()
	knownExtra := p.shape.Kind != "tensor" || p.shape.Extra == "" || p.isSparse()
	return p, ok && knownExtra && !strings.Contains(p.shape.Extra, ")[") // a map with symbols needs their values
}

func (p parameter) isArray() bool { return p.shape.Kind != "" }

func (p parameter) isSparse() bool { return strings.HasPrefix(p.shape.Extra, "#sparse_tensor.") }

func (p parameter) isInteger() bool {
	return !p.isArray() && p.typ == p.number && !p.scalar.Float && p.parts == 1
}

func (p parameter) numberBytes() int { return p.scalar.Bytes() * p.parts }

// repeat returns the number whose parts are all one scalar.
func (p parameter) repeat(scalar []byte) []byte { return bytes.Repeat(scalar, p.parts) }

// sizes returns the static sizes, and for each dynamic dimension what a function gives.
func (p parameter) sizes(dynamic func(dim int) int) []int {
	sizes := slices.Clone(p.shape.Dims)
	for dim, size := range sizes {
		if size == mlirtext.Dynamic {
			sizes[dim] = dynamic(dim)
		}
	}
	return sizes
}

// count returns how many numbers a value of some sizes has.
func (p parameter) count(sizes []int) int { return mlirtext.Shaped{Dims: sizes}.Count() * p.lanes }

// cycled returns so many numbers of an argument.
func (p parameter) cycled(a argument, count int) []byte {
	size := count * p.numberBytes()
	return bytes.Repeat(a.data, (size+len(a.data)-1)/len(a.data))[:size]
}

var stridedLayout = regexp.MustCompile(`strided<\[([^\]]*)\](?:, offset: ([^>]+))?>(?:, )?`)

// layout is where the elements of a strided memref lie.
type layout struct {
	strides []int
	offset  int
}

// staticLayout returns what a memref's type says of its layout, if that is strided.
func (p parameter) staticLayout() (l layout, strided bool) {
	match := stridedLayout.FindStringSubmatch(p.shape.Extra)
	if match == nil {
		return l, false
	}
	read := func(text string) int {
		if n, err := strconv.Atoi(text); err == nil || text == "" {
			return n
		}
		return dynamicValue
	}
	for _, text := range mlirtext.Split(match[1]) {
		l.strides = append(l.strides, read(text))
	}
	l.offset = read(match[2])
	return l, true
}

// dynamicValue stands in an op's attribute for a number that an operand gives.
const dynamicValue = -1 << 63

// layoutFor fills in a static layout, and returns the size of the allocation that it takes. It leaves
// gaps where the type lets it, so that code which takes the buffer for contiguous goes wrong.
func layoutFor(static layout, sizes []int) (l layout, allocated int) {
	const gap = 3
	l = layout{slices.Clone(static.strides), static.offset}
	extent, before := 1, 0
	for _, dynamic := range []bool{false, true} {
		for dim, stride := range slices.Backward(static.strides) {
			if dynamic != (stride == dynamicValue) {
				continue
			}
			if dynamic {
				stride = extent + 1
			}
			reach := stride * max(sizes[dim]-1, 0)
			l.strides[dim] = stride
			extent += max(reach, -reach)
			before += max(0, -reach)
		}
	}
	if l.offset == dynamicValue {
		l.offset = before + gap
	}
	return l, l.offset + extent
}

func (p parameter) signless() bool { return p.number[0] != 'u' && p.number[0] != 's' }
