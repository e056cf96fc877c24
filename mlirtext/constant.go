package mlirtext

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"mlir-reduce-diff/mlirtext/abbrev"
)

// Constant is a number with its type, or a dense or dense_resource attribute.
type Constant struct {
	Type Type
	// Data holds the elements in row-major order, each as [Scalar] describes
	// and a complex number as two. A splat holds a single element.
	Data []byte

	resource  string // its name, if the constant is one
	alignment string // the hex digits that come before a resource's data
}

// ErrNoData says that a dense_resource has no blob, as after --mlir-elide-resource-strings-if-larger.
// The constant that comes with it has a type, and prints as it was written.
var ErrNoData = errors.New("whose data is not in the file")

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
// nested lists or hex data. It reads a dense_resource once its module has been normalised.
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
	if body, isResource := strings.CutPrefix(literal, resourceStart); isResource && ok && shaped {
		return parseResource(c, body, shape.Count())
	}
	body, dense := strings.CutPrefix(literal, "dense<")
	if !ok || dense != shaped {
		return Constant{}, fmt.Errorf("%.40q is not a number or a dense constant", attr)
	}
	if dense {
		body = strings.TrimSpace(strings.TrimSuffix(body, ">"))
	}
	var err error
	if digits, isHex := hexDigits(body); isHex {
		c.Data, err = hex.DecodeString(digits)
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

// hexDigits returns those of a string such as "0x01FF".
func hexDigits(quoted string) (string, bool) {
	inside, isString := strings.CutPrefix(quoted, `"`)
	digits, isHex := strings.CutPrefix(abbrev.Expand(strings.TrimSuffix(inside, `"`)), "0x")
	return digits, isString && isHex
}

// parseResource reads a blob. Unlike dense data it is never a splat, and has a byte for each i1.
func parseResource(c Constant, body string, count int) (Constant, error) {
	const alignmentDigits = 8
	name, blob := (&lexer{src: body}).resource()
	c.resource = name
	if blob == "" {
		return c, fmt.Errorf("%s%s>, %w", resourceStart, name, ErrNoData)
	}
	digits, isHex := hexDigits(blob)
	if !isHex || len(digits) != alignmentDigits+2*count*c.elementSize() {
		return Constant{}, fmt.Errorf("the data of %s%s> does not fit %s", resourceStart, name, c.Type)
	}
	var err error
	c.alignment = digits[:alignmentDigits]
	c.Data, err = hex.DecodeString(digits[alignmentDigits:])
	return c, err
}

// IsResource reports whether an attribute is a dense_resource.
func IsResource(attr string) bool { return strings.HasPrefix(attr, resourceStart) }

// Dense returns the same elements as a constant that is no resource.
func (c Constant) Dense() Constant { return Constant{Type: c.Type, Data: c.Data} }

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
// A resource stays one, spelled as in a normalised module.
func (c Constant) String() string {
	if c.resource != "" {
		return c.resourceString()
	}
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
		return withHex(`dense<"0x`, c.Data, `"> : `+string(c.Type))
	default:
		var p printer
		p.nestedList(c.Data, shape.Dims, format)
		body = string(p.out)
	}
	return "dense<" + body + "> : " + string(c.Type)
}

func (c Constant) resourceString() string {
	if c.alignment == "" {
		return resourceStart + c.resource + "> : " + string(c.Type)
	}
	if shape, _ := c.Type.Shaped(); c.Splat() {
		c.Data = bytes.Repeat(c.Data, shape.Count())
	}
	return withHex(resourceStart+c.resource+` = "0x`+c.alignment, c.Data, `"> : `+string(c.Type))
}

// withHex puts data between two texts in one allocation, since it may be most of a model.
func withHex(before string, data []byte, after string) string {
	const digits = "0123456789ABCDEF"
	var text strings.Builder
	text.Grow(len(before) + 2*len(data) + len(after))
	text.WriteString(before)
	for _, b := range data {
		text.WriteByte(digits[b>>4])
		text.WriteByte(digits[b&0xf])
	}
	text.WriteString(after)
	return text.String()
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
