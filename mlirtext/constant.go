package mlirtext

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"
)

// Constant is a number with its type, or a dense attribute.
type Constant struct {
	Type Type
	// Data holds the elements in row-major order, each as [Scalar] describes
	// and a complex number as two. A splat holds a single element.
	Data []byte
}

// longestList is the number of elements above which MLIR, too, prints hex.
const longestList = 100

// element describes the scalar of a constant's type, and how many make an element.
func element(t Type) (s Scalar, parts int, ok bool) {
	t, parts = t.Element(), 1
	if inner, complex := strings.CutPrefix(string(t), "complex<"); complex {
		t, parts = Type(strings.TrimSuffix(inner, ">")), 2
	}
	s, ok = t.Scalar()
	return s, parts, ok
}

// ParseConstant reads "1 : i32", "true", or "dense<...> : type" with a splat,
// nested lists or hex data.
func ParseConstant(attr string) (Constant, error) {
	literal, typ := attr, "i1"
	if colon := strings.LastIndexByte(attr, ':'); colon >= 0 {
		literal, typ = strings.TrimSpace(attr[:colon]), strings.TrimSpace(attr[colon+1:])
	} else if attr != "true" && attr != "false" {
		return Constant{}, fmt.Errorf("%.40q is not a constant with a type", attr)
	}
	c := Constant{Type: Type(typ)}
	scalar, parts, ok := element(c.Type)
	shape, shaped := c.Type.Shaped()
	body, dense := strings.CutPrefix(literal, "dense<")
	if !ok || dense != shaped {
		return Constant{}, fmt.Errorf("%.40q is not a number or a dense constant", attr)
	}
	if dense {
		body = strings.TrimSpace(strings.TrimSuffix(body, ">"))
	}
	var err error
	if digits, isHex := strings.CutPrefix(body, `"0x`); isHex {
		c.Data, err = hex.DecodeString(strings.TrimSuffix(digits, `"`))
		if scalar.Bits == 1 {
			c.Data = unpackBits(c.Data, shape.Count())
		}
	} else {
		c.Data, err = parseLiterals(scalar, body)
	}
	if size := scalar.Bytes() * parts; err == nil && len(c.Data) != size && len(c.Data) != size*shape.Count() {
		err = fmt.Errorf("%d bytes of data do not fit %s", len(c.Data), c.Type)
	}
	return c, err
}

func parseLiterals(scalar Scalar, body string) ([]byte, error) {
	var data []byte
	for literal := range strings.FieldsFuncSeq(body, func(r rune) bool { return strings.ContainsRune("[](), \t\r\n", r) }) {
		value, err := scalar.Parse(literal)
		if err != nil {
			return nil, err
		}
		data = append(data, value...)
	}
	return data, nil
}

// unpackBits gives each i1 a byte of its own. Hex data packs them eight to a byte.
func unpackBits(packed []byte, count int) []byte {
	switch {
	case len(packed) == 1 && (packed[0] == 0 || packed[0] == 0xff):
		return []byte{packed[0] & 1}
	case len(packed) != (count+7)/8:
		return packed
	}
	data := make([]byte, count)
	for i := range data {
		data[i] = packed[i/8] >> (i % 8) & 1
	}
	return data
}

func (c Constant) elementSize() int {
	scalar, parts, _ := element(c.Type)
	return scalar.Bytes() * parts
}

// Splat reports whether Data holds one element that stands for all.
func (c Constant) Splat() bool { return len(c.Data) == c.elementSize() }

// Elements cuts Data into its elements. A splat has one.
func (c Constant) Elements() [][]byte {
	size := c.elementSize()
	elements := make([][]byte, 0, len(c.Data)/max(size, 1))
	for i := 0; size > 0 && i+size <= len(c.Data); i += size {
		elements = append(elements, c.Data[i:i+size:i+size])
	}
	return elements
}

// String prints the constant as an attribute, as a splat if its elements are all the same.
func (c Constant) String() string {
	scalar, parts, _ := element(c.Type)
	size := c.elementSize()
	format := func(value []byte) string {
		if parts == 2 {
			return "(" + scalar.Format(value[:size/2]) + "," + scalar.Format(value[size/2:]) + ")"
		}
		return scalar.Format(value)
	}
	shape, shaped := c.Type.Shaped()
	var body string
	switch {
	case !shaped && c.Type == "i1":
		return format(c.Data)
	case !shaped:
		return format(c.Data) + " : " + string(c.Type)
	case shape.Count() == 0:
	case bytes.Equal(c.Data[size:], c.Data[:len(c.Data)-size]):
		body = format(c.Data[:size])
	case shape.Count() > longestList && scalar.Bits%8 == 0:
		body = `"0x` + strings.ToUpper(hex.EncodeToString(c.Data)) + `"`
	default:
		var p printer
		p.nestedList(c.Data, shape.Dims, format)
		body = string(p.out)
	}
	return "dense<" + body + "> : " + string(c.Type)
}

func (p *printer) nestedList(data []byte, dims []int, format func([]byte) string) {
	if len(dims) == 0 {
		p.put(format(data))
		return
	}
	p.put("[")
	for i, size := 0, len(data)/dims[0]; i < dims[0]; i++ {
		if i > 0 {
			p.put(", ")
		}
		p.nestedList(data[i*size:(i+1)*size], dims[1:], format)
	}
	p.put("]")
}
