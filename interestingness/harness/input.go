package harness

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Input is a value for one argument.
type Input struct {
	sizes   []int
	element mlirtext.Type // empty if it is the argument's
	// The numbers are given as text or as bytes. One number stands for all.
	words []string
	rows  []int // the lengths of those in brackets
	data  []byte
	text  string
	file  string
}

// File returns the path that the input was read from, or "".
func (in Input) File() string { return in.file }

// String returns the input as it was written.
func (in Input) String() string { return in.text }

var typedInput = regexp.MustCompile(`(?s)^((?:\d+x)*)(\w+|complex<\w+>)=(.*)$`)

// ParseInput reads a value in one of these forms: 7, 2x2xi32=1 2 3 4, 4xf32=0.5, 4xf32=@raw.bin or @array.npy.
func ParseInput(text string) (in Input, err error) {
	text = strings.TrimSpace(text)
	if path, ok := strings.CutPrefix(text, "@"); ok {
		in, err = fromFile(path, readNPY)
		in.text = text
		return in, err
	}
	in.text = text
	if match := typedInput.FindStringSubmatch(text); match != nil {
		in.element, text = mlirtext.Type(match[2]), match[3]
		for size := range strings.FieldsFuncSeq(match[1], func(r rune) bool { return r == 'x' }) {
			n, err := strconv.Atoi(size)
			if err != nil {
				return in, err
			}
			in.sizes = append(in.sizes, n)
		}
	}
	if path, ok := strings.CutPrefix(text, "@"); ok {
		return fromFile(path, in.readRaw)
	}
	in.words = strings.Fields(strings.NewReplacer("[", " ", "]", " ", ",", " ").Replace(text))
	if len(in.words) == 0 && !slices.Contains(in.sizes, 0) {
		return in, errors.New("it has no numbers; write it like 2x2xi32=1 2 3 4")
	}
	in.rows, err = rowLengths(text)
	return in, err
}

// Constant returns the input as a value of a tensor or number type, with the sizes that it has.
func (in Input) Constant(t mlirtext.Type) (mlirtext.Constant, error) {
	p, ok := parameterOf(t)
	shape, shaped := t.Shaped()
	_, isNumber := t.Element().Scalar()
	isScalarOrTensor := !shaped || shape.Kind == "tensor" && shape.Extra == ""
	if !ok || !isNumber || !isScalarOrTensor {
		return mlirtext.Constant{}, fmt.Errorf("there is no constant of the type %s", t)
	}
	a, err := in.argumentFor(&p)
	if shaped {
		shape.Dims, shape.Unranked = a.sizes, false
		t = shape.Type()
	}
	return mlirtext.Constant{Type: t, Data: a.data}, err
}

// given returns the set that some inputs make.
func (s *subject) given(inputs []Input) (set, error) {
	if len(inputs) != len(s.parameters) {
		return nil, unfitf("it takes %d arguments, and %d inputs were given", len(s.parameters), len(inputs))
	}
	arguments := make(set, len(inputs))
	for i, in := range inputs {
		var err error
		if arguments[i], err = in.argumentFor(&s.parameters[i]); err != nil {
			return nil, unfitf("input %d is no %s: %s", i+1, s.parameters[i].typ, err)
		}
	}
	return arguments, nil
}

// argumentFor returns the input as a value of a parameter, which takes its rank if it has none.
func (in Input) argumentFor(p *parameter) (a argument, err error) {
	shape, _ := p.typ.Shaped()
	if shape.Unranked {
		p.shape.Dims = slices.Repeat([]int{mlirtext.Dynamic}, len(in.sizes))
		shape.Dims = p.shape.Dims
	}
	if in.element == "" && shape.Static() {
		in.sizes = shape.Dims
	}
	if !slices.EqualFunc(shape.Dims, in.sizes, func(want, size int) bool { return want == size || want == mlirtext.Dynamic }) {
		return a, fmt.Errorf("it has the sizes %v", in.sizes)
	}
	if in.element != "" && !p.takesElements(in.element) {
		return a, fmt.Errorf("its elements are of the type %s", in.element)
	}
	a.data = in.data
	if p.isArray() {
		a.sizes = in.sizes
	}
	for _, word := range in.words {
		scalar, err := parseScalar(p.scalar, word)
		if err != nil {
			return a, err
		}
		a.data = append(a.data, scalar...)
	}
	if count := p.count(a.sizes); len(a.data) != p.numberBytes() && len(a.data) != count*p.numberBytes() {
		return a, fmt.Errorf("it has %d numbers, and %d or one are needed", len(a.data)/p.numberBytes(), count)
	}
	for _, length := range in.rows {
		if length > 0 && !isRow(length, in.sizes, p.parts) {
			return a, fmt.Errorf("it has rows of %d numbers", length)
		}
	}
	if len(a.data) == 0 {
		a.data = make([]byte, p.numberBytes())
	}
	return a, nil
}

func parseScalar(s mlirtext.Scalar, word string) ([]byte, error) {
	scalar, err := s.Parse(word)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a number of that type", word)
	}
	// A float in hexadecimal is its bits.
	if (!s.Float || strings.Contains(word, "0x")) && !fits(word, s.Bits) {
		return nil, fmt.Errorf("%.40s does not fit", word)
	}
	return scalar, nil
}

// fits reports whether an integer needs no more than some bits, with a sign or without.
func fits(word string, bits int) bool {
	n, ok := new(big.Int).SetString(word, 10)
	if !ok {
		n, ok = new(big.Int).SetString(word, 0)
	}
	switch {
	case !ok:
		return true // true or false
	case n.Sign() < 0:
		return n.Not(n).BitLen() < bits
	}
	return n.BitLen() <= bits
}

// rowLengths returns how many numbers a pair of brackets holds at each depth, which must be the same for all of them.
func rowLengths(text string) ([]int, error) {
	var starts []int
	lengths, count := map[int]int{}, 0
	for word := range strings.FieldsSeq(strings.NewReplacer("[", " [ ", "]", " ] ", ",", " ").Replace(text)) {
		switch depth := len(starts) - 1; {
		case word == "[":
			starts = append(starts, count)
		case word != "]":
			count++
		case depth < 0:
			return nil, errors.New("its brackets do not match")
		default:
			length := count - starts[depth]
			if other, seen := lengths[depth]; seen && other != length {
				return nil, fmt.Errorf("its rows have %d and %d numbers", other, length)
			}
			lengths[depth], starts = length, starts[:depth]
		}
	}
	if len(starts) > 0 {
		return nil, errors.New("its brackets do not match")
	}
	return slices.Sorted(maps.Values(lengths)), nil
}

// isRow reports whether so many numbers fill some of an array's last dimensions.
func isRow(length int, sizes []int, parts int) bool {
	for _, size := range slices.Backward(sizes) {
		if parts == length {
			break
		}
		parts *= size
	}
	return parts == length
}

// takesElements reports whether an input of some element type will do. Integers may differ in their signedness.
func (p parameter) takesElements(element mlirtext.Type) bool {
	given, ok := parameterOf(element)
	if !ok || given.parts != p.parts || given.scalar.Bits != p.scalar.Bits || given.scalar.Float != p.scalar.Float {
		return false
	}
	return !given.scalar.Float || element == p.number
}
