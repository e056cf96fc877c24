package reduce

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// size orders modules: by ops, then elements, then how plain their values, numbers and types are, then length.
type size struct {
	ops, elements int
	complexity    int
	length        int // in words and operands
	// parts counts attributes, their entries and block arguments. It is no part of the order.
	parts int
}

func (s size) compare(other size) int {
	return cmp.Or(cmp.Compare(s.ops, other.ops), cmp.Compare(s.elements, other.elements),
		cmp.Compare(s.complexity, other.complexity), cmp.Compare(s.length, other.length))
}

func sizeOf(m *mlirtext.Module) size {
	s := size{ops: m.CountOps()}
	types := map[mlirtext.Type]size{}
	for op := range m.Ops() {
		s.length += len(op.Operands) + len(op.Successors)
		// A small constant is plainer than what it replaces, even if that op's operands have other uses and stay.
		if len(op.Operands) > 0 && len(op.Results) > 0 {
			s.complexity += 2 * unit
		}
		for parent := op.ParentOp(); parent != nil; parent = parent.ParentOp() {
			s.length++ // as indentation would count
		}
		for text := range op.Texts() {
			s.length += wordCount(text) + 1
		}
		for block := range op.Blocks() {
			s.length++
			s.parts += len(block.Args)
		}
		for _, attrs := range []mlirtext.Dict{op.Properties, op.Attributes} {
			for _, attr := range attrs {
				s.complexity += attributeCost(attr.Value)
				s.parts += partsOf(attr.Value)
			}
		}
		for v := range op.Values() {
			cost, ok := types[v.Type]
			if !ok {
				cost = typeCost(v.Type)
				types[v.Type] = cost
			}
			s.elements += cost.elements
			s.complexity += cost.complexity
		}
	}
	for _, d := range m.Definitions {
		s.length += wordCount(d.Value) + 1
	}
	return s
}

// partsOf counts an attribute, and roughly the entries of an array or a dictionary.
func partsOf(attr string) int {
	if strings.HasPrefix(attr, "[") || strings.HasPrefix(attr, "{") {
		return 1 + strings.Count(attr, ",")
	}
	return 1
}

// wordCount stands in for length, so that 1.0 is no gain over the 1.000000e+00 that mlir-opt will make of it.
func wordCount(text string) int { return strings.Count(text, " ") }

// unit is the complexity of the number 1.
const unit = 1000

func typeCost(t mlirtext.Type) size {
	var cost size
	if shape, ok := t.Shaped(); ok {
		// Each dimension counts, so that dropping one of size 1 is a gain.
		cost.elements = shape.Count() + len(shape.Dims)
	}
	if element := t.Element(); element != "i32" && element != "f32" && element != "index" {
		cost.complexity = unit / 4
	}
	return cost
}

// attributeCost makes a resource cost more than the same elements as a dense constant, and one without data more than a splat of 1.
func attributeCost(attr string) int {
	const resourceCost, longestRead = 2 * unit, 4096
	if !mlirtext.IsResource(attr) {
		return numbersCost(attr)
	}
	// Only the numbers of a short list count, so a long blob need not be decoded.
	if abbrev.Len(attr) <= longestRead {
		if c, err := mlirtext.ParseConstant(attr); err == nil {
			attr = c.Dense().String()
		}
	}
	return resourceCost + numbersCost(attr)
}

// numbersCost adds up how far the numbers in an attribute are from plain.
func numbersCost(text string) int {
	cost := 0
	for i := 0; i < len(text); {
		start := i
		switch c := text[i]; {
		case c == '"':
			i += strings.IndexByte(text[i+1:], '"') + 2
			if strings.HasPrefix(text[start:], `"0x`) {
				cost += 64 * unit * abbrev.Len(text[start:min(i, len(text))]) // more than the same elements cost in a list
			}
		case !isWordByte(c):
			i++
		default:
			isExponentSign := func() bool { return (text[i] == '+' || text[i] == '-') && text[i-1] == 'e' && c <= '9' }
			for i < len(text) && (isWordByte(text[i]) || isExponentSign()) {
				i++
			}
			cost += wordCost(text[start:i], start > 0 && text[start-1] == '-')
		}
	}
	return cost
}

func isWordByte(c byte) bool {
	isDigit := '0' <= c && c <= '9'
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isDigit || isLetter || c == '.' || c == '_'
}

func wordCost(word string, negative bool) int {
	switch {
	case word == "true":
		return unit
	case word[0] > '9' || word[0] < '0':
		return 0
	case strings.HasPrefix(word, "0x"):
		return 200 * unit
	case strings.IndexByte(word, 'x') >= 0: // a shape
		return 0
	}
	x, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return 0
	}
	cost := int(unit * math.Log2(1+x))
	if x != math.Trunc(x) {
		cost += unit * (1 + len(strings.Trim(strconv.FormatFloat(x, 'f', -1, 32), "0.")))
	}
	if negative {
		cost += unit / 2
	}
	return cost
}
