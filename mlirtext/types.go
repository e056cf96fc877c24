package mlirtext

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Type is the text of a type.
type Type string

// Dynamic is the size of a dimension written as "?".
const Dynamic = -1

// Shaped is a tensor, memref or vector type.
type Shaped struct {
	Kind     string // "tensor", "memref" or "vector"
	Unranked bool
	Dims     []int
	Scalable []bool // nil unless a vector has a dimension such as [4]
	Element  Type
	Extra    string // layout, memory space or encoding, after the first comma
}

// Shaped reads a tensor, memref or vector type.
func (t Type) Shaped() (Shaped, bool) {
	kind, body, _ := strings.Cut(string(t), "<")
	kind = strings.TrimSpace(kind)
	body, closed := strings.CutSuffix(body, ">")
	if !closed || kind != "tensor" && kind != "memref" && kind != "vector" {
		return Shaped{}, false
	}
	s := Shaped{Kind: kind}
	l := lexer{src: body, err: &Error{}}
	for {
		scalable := l.accept("[")
		l.trivia()
		switch c := l.at(l.pos); {
		case l.accept("*"):
			s.Unranked = true
		case l.accept("?"):
			s.Dims = append(s.Dims, Dynamic)
		case is(c, digit):
			end := l.span(l.pos, digit)
			size, err := strconv.Atoi(body[l.pos:end])
			if err != nil {
				return Shaped{}, false
			}
			s.Dims, l.pos = append(s.Dims, size), end
		default:
			s.Element = l.typ()
			if l.accept(",") {
				s.Extra = strings.TrimSpace(body[l.pos:])
			}
			if s.Scalable != nil {
				s.Scalable = append(s.Scalable, make([]bool, len(s.Dims)-len(s.Scalable))...)
			}
			return s, s.Element != ""
		}
		if scalable && l.accept("]") && len(s.Dims) > len(s.Scalable) {
			s.Scalable = append(append(s.Scalable, make([]bool, len(s.Dims)-1-len(s.Scalable))...), true)
		}
		if !l.accept("x") {
			return Shaped{}, false
		}
	}
}

// Type prints the shaped type.
func (s Shaped) Type() Type {
	text := []byte(s.Kind + "<")
	if s.Unranked {
		text = append(text, "*x"...)
	}
	for i, size := range s.Dims {
		switch {
		case size == Dynamic:
			text = append(text, '?')
		case i < len(s.Scalable) && s.Scalable[i]:
			text = append(strconv.AppendInt(append(text, '['), int64(size), 10), ']')
		default:
			text = strconv.AppendInt(text, int64(size), 10)
		}
		text = append(text, 'x')
	}
	text = append(text, s.Element...)
	if s.Extra != "" {
		text = append(text, ", "+s.Extra...)
	}
	return Type(append(text, '>'))
}

// Static reports whether the number of elements is known.
func (s Shaped) Static() bool {
	return !s.Unranked && s.Scalable == nil && !slices.Contains(s.Dims, Dynamic)
}

// Count returns the product of the sizes that are known, but at most 2^40.
func (s Shaped) Count() int {
	count := 1.0
	for _, size := range s.Dims {
		if size != Dynamic {
			count = math.Min(count*float64(size), 1<<40)
		}
	}
	return int(count)
}

// Element returns the element type of a shaped type, and any other type as it is.
func (t Type) Element() Type {
	if s, ok := t.Shaped(); ok {
		return s.Element
	}
	return t
}

func (t Type) isFunction() bool { return len(t) > 0 && t[0] == '(' }

// Function reads a function type.
func (t Type) Function() (inputs, results []Type, ok bool) {
	l := lexer{src: string(t)}
	l.expect("(")
	l.list(")", func() { inputs = append(inputs, l.typ()) })
	l.expect("->")
	if l.accept("(") {
		l.list(")", func() { results = append(results, l.typ()) })
	} else {
		results = append(results, l.typ())
	}
	return inputs, results, l.err == nil
}

// FunctionType prints a function type.
func FunctionType(inputs, results []Type) Type {
	var p printer
	put := func(t Type) { p.put(string(t)) }
	p.put("(")
	each(&p, inputs, put)
	p.put(") -> ")
	if len(results) == 1 && !results[0].isFunction() {
		put(results[0])
	} else {
		p.put("(")
		each(&p, results, put)
		p.put(")")
	}
	return Type(p.out)
}
