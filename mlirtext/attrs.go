package mlirtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// NamedAttr is an entry of a dictionary. A unit attribute has no Value.
type NamedAttr struct{ Name, Value string }

// Dict is a dictionary of attributes. Clones of an op share it, so replace it
// rather than write to it.
type Dict []NamedAttr

func (d Dict) index(name string) int {
	return slices.IndexFunc(d, func(a NamedAttr) bool { return a.Name == name })
}

// Attr returns the text of the op's property or attribute of that name, or "".
func (op *Op) Attr(name string) string {
	if i := op.Properties.index(name); i >= 0 {
		return op.Properties[i].Value
	}
	if i := op.Attributes.index(name); i >= 0 {
		return op.Attributes[i].Value
	}
	return ""
}

// HasAttr reports whether the op has a property or attribute of that name.
func (op *Op) HasAttr(name string) bool {
	return op.Properties.index(name) >= 0 || op.Attributes.index(name) >= 0
}

// SetAttr replaces the property or attribute of that name, or adds a property. It returns op.
func (op *Op) SetAttr(name, value string) *Op {
	d := &op.Properties
	if op.Attributes.index(name) >= 0 {
		d = &op.Attributes
	}
	*d = slices.Clone(*d)
	if i := d.index(name); i >= 0 {
		(*d)[i].Value = value
	} else {
		*d = append(*d, NamedAttr{name, value})
	}
	return op
}

// RemoveAttr removes the property or attribute of that name.
func (op *Op) RemoveAttr(name string) {
	for _, d := range []*Dict{&op.Properties, &op.Attributes} {
		if i := d.index(name); i >= 0 {
			*d = slices.Concat((*d)[:i], (*d)[i+1:])
		}
	}
}

// Split cuts a list at the commas that are outside brackets and strings, and trims the items.
func Split(list string) []string {
	var items []string
	l := lexer{src: list, err: &Error{}}
	start := 0
	for !l.done() {
		switch list[l.pos] {
		case '"':
			l.quoted()
		case '(', '[', '{', '<':
			l.brackets(false)
		case ',':
			items = append(items, strings.TrimSpace(list[start:l.pos]))
			start = l.pos + 1
			fallthrough
		default:
			l.pos++
		}
	}
	if last := strings.TrimSpace(list[start:]); last != "" {
		items = append(items, last)
	}
	return items
}

// Ints reads the integers of "array<i64: 1, 2>", "[1, 2]" or "3 : i32".
func Ints(attr string) ([]int, bool) {
	list := attr
	if body, ok := strings.CutPrefix(attr, "array<"); ok {
		_, list, _ = strings.Cut(strings.TrimSuffix(body, ">"), ":")
	} else if body, ok := strings.CutPrefix(attr, "["); ok {
		list = strings.TrimSuffix(body, "]")
	} else if attr == "" {
		return nil, false
	}
	var ints []int
	for _, item := range Split(list) {
		literal, _, _ := strings.Cut(item, ":")
		n, err := strconv.Atoi(strings.TrimSpace(literal))
		if err != nil {
			return nil, false
		}
		ints = append(ints, n)
	}
	return ints, true
}

// IntArray returns the attribute array<element: ints...>.
func IntArray(element Type, ints []int) string {
	text := "array<" + string(element)
	for i, n := range ints {
		if i == 0 {
			text += ": "
		} else {
			text += ", "
		}
		text += strconv.Itoa(n)
	}
	return text + ">"
}

// SetInts sets an attribute to array<i64: ints...>, or to [ints...] if that is how it was spelled.
func (op *Op) SetInts(name string, ints []int) {
	text := IntArray("i64", ints)
	if strings.HasPrefix(op.Attr(name), "[") && len(ints) > 0 {
		text = "[" + text[len("array<i64: "):len(text)-1] + "]"
	}
	op.SetAttr(name, text)
}

// Quote returns s as an MLIR string, whose escapes are not Go's.
func Quote(s string) string {
	out := []byte{'"'}
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// Unquote returns the bytes of an MLIR string. Any other text is returned as it is.
func Unquote(s string) string {
	if len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
		return s
	}
	s = s[1 : len(s)-1]
	if !strings.Contains(s, `\`) {
		return s
	}
	var out []byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			i++
			switch c = s[i]; c {
			case 'n':
				c = '\n'
			case 't':
				c = '\t'
			default:
				if n, err := strconv.ParseUint(s[i:min(i+2, len(s))], 16, 8); err == nil {
					c = byte(n)
					i++
				}
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// SymbolRef returns the attribute that refers to a symbol: @name or @"name".
func SymbolRef(name string) string {
	if l := (lexer{src: name}); is(l.at(0), letter) && l.span(0, bareChar) == len(name) {
		return "@" + name
	}
	return "@" + Quote(name)
}
