// Package filecheck writes a few FileCheck directives that tell IR which is right from IR which is wrong.
package filecheck

import (
	"regexp"
	"slices"
	"strings"
)

// line is one line of printed IR.
type line struct {
	text string // without its indentation
	op   string // "" for a brace or a block's header
	// mentions are the values on the line, in order.
	mentions []mention
}

// value is told from any other of its name by being another pointer.
type value struct {
	name string
	line int // that defines it
}

type mention struct {
	*value
	start, end int // of its name, without the %
}

var (
	valueName = regexp.MustCompile(`%[\w$.-]+`)
	opName    = regexp.MustCompile(`^(?:%[^=]* = )?"?([a-z_][\w.]*)`)
)

// linesOf reads a function as a tool prints it, by the indentation. The first line is its header.
func linesOf(ir, function string) (lines []line) {
	type scoped struct {
		*value
		indent int // of the lines that see it
	}
	var visible []scoped
	for text := range strings.Lines(textOf(ir, function)) {
		indent := len(text) - len(strings.TrimLeft(text, " "))
		visible = slices.DeleteFunc(visible, func(v scoped) bool { return v.indent > indent })
		l := line{text: strings.TrimSpace(text)}
		results := 0
		if match := opName.FindStringSubmatchIndex(l.text); match != nil {
			l.op, results = l.text[match[2]:match[3]], match[2]
		}
		for _, at := range valueName.FindAllStringIndex(l.text, -1) {
			name := l.text[at[0]+1 : at[1]]
			i := slices.IndexFunc(visible, func(v scoped) bool { return v.name == name })
			if i < 0 {
				defined := scoped{&value{name, len(lines)}, indent}
				if at[0] >= results { // an argument of the region that follows
					defined.indent++
				}
				i, visible = len(visible), append(visible, defined)
			}
			l.mentions = append(l.mentions, mention{visible[i].value, at[0] + 1, at[1]})
		}
		lines = append(lines, l)
	}
	return lines
}

// textOf returns the lines of a function at the top level of some IR, without its last brace.
func textOf(ir, function string) string {
	start := strings.Index("\n"+ir, "\nfunc.func @"+function+"(")
	if start < 0 {
		return ""
	}
	text, _, _ := strings.Cut(ir[start:], "\n}\n")
	return text + "\n"
}

// shape is a line without the names of its values.
func (l line) shape() string { return valueName.ReplaceAllString(l.text, "%") }

func (l line) isConstant() bool {
	return strings.HasSuffix(l.op, ".constant") || strings.HasSuffix(l.op, ".const") || strings.HasSuffix(l.op, ".const_shape")
}

// isStructure reports whether a line opens a region or has only an effect, as a store has.
func (l line) isStructure() bool {
	return l.op != "" && l.op != "return" && (strings.HasSuffix(l.text, "{") || !strings.HasPrefix(l.text, "%"))
}

// lacking returns the places of the lines of which another listing has fewer.
func lacking(lines, other []line) (places []int) {
	spare := map[string]int{}
	for _, l := range other {
		spare[l.shape()]++
	}
	for i, l := range lines {
		if spare[l.shape()]--; spare[l.shape()] < 0 && l.op != "" && i > 0 {
			places = append(places, i)
		}
	}
	return places
}
