package filecheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kind is the word that a directive starts with.
type Kind string

// The kinds.
const (
	Check Kind = "CHECK"
	Label Kind = "CHECK-LABEL"
	Same  Kind = "CHECK-SAME"
	Next  Kind = "CHECK-NEXT"
	DAG   Kind = "CHECK-DAG"
	Not   Kind = "CHECK-NOT"
)

// Directive is one line for FileCheck.
type Directive struct {
	Kind  Kind
	parts []part
}

// part is a stretch of a directive. One of its fields is set.
type part struct {
	literal, regex string
	defines, uses  string // a variable
}

const anything = ".*"

func (d Directive) String() string {
	var text strings.Builder
	for _, p := range d.parts {
		switch {
		case p.regex != "":
			text.WriteString("{{" + p.regex + "}}")
		case p.defines != "":
			text.WriteString("[[" + p.defines + ":" + anything + "]]")
		case p.uses != "":
			text.WriteString("[[" + p.uses + "]]")
		default:
			text.WriteString(p.literal)
		}
	}
	return string(d.Kind) + ": " + text.String()
}

// loosened are the stretches of IR that a directive does not spell out, each with what stands for it.
var loosened = []struct {
	stretch *regexp.Regexp
	regex   func(stretch string) string
}{
	// These would start a variable or a regular expression.
	{regexp.MustCompile(`\[\[+|\{\{+`), regexp.QuoteMeta},
	// Releases differ in the name of the attribute.
	{regexp.MustCompile(`<\{values? = `), func(string) string { return anything }},
	// No rule says which sign a NaN has.
	{nanBits, func(bits string) string { return "0x[7F]" + bits[len("0x7"):] }},
}

// nanBits matches a quiet NaN of f16, bf16, f32 or f64, as a tool prints it.
var nanBits = regexp.MustCompile(`\b0x[7F](?:E[0-9A-F]{2}|F[C-F][0-9A-F]|F[C-F][0-9A-F]{5}|FF[89A-F][0-9A-F]{12})\b`)

// literal returns the parts that match some IR without values.
func literal(text string) []part {
	for _, loose := range loosened {
		if at := loose.stretch.FindStringIndex(text); at != nil {
			return slices.Concat(literal(text[:at[0]]), []part{{regex: loose.regex(text[at[0]:at[1]])}}, literal(text[at[1]:]))
		}
	}
	return []part{{literal: text}}
}

// directivesFor returns a label for a function, and a directive of some kind for each of some of its lines.
// A value is captured if one of the later lines uses it.
func directivesFor(function string, lines []line, places []int, kind Kind) []Directive {
	names := map[*value]string{}
	var taken []string
	for _, i := range places {
		for _, m := range lines[i].mentions {
			isDefined := m.line == 0 || slices.Contains(places, m.line)
			if isDefined && m.line < i && names[m.value] == "" {
				names[m.value] = variableFor(m.value, lines[m.line], taken)
				taken = append(taken, names[m.value])
			}
		}
	}
	directives := []Directive{labelOf(function)}
	if header := lines[0]; slices.ContainsFunc(header.mentions, func(m mention) bool { return names[m.value] != "" }) {
		end := header.mentions[len(header.mentions)-1].end + len(":")
		directives = append(directives, Directive{Same, partsOf(header, 0, names, strings.IndexByte(header.text, '('), end)})
	}
	constants := 0
	for constants < len(places) && lines[places[constants]].isConstant() {
		constants++
	}
	for n, i := range places {
		d := Directive{kind, partsOf(lines[i], i, names, 0, len(lines[i].text))}
		if n < constants && constants > 1 && kind == Check { // a pass is free to order them
			d.Kind = DAG
		}
		directives = append(directives, d)
	}
	return directives
}

// partsOf returns those for a stretch of the line at some place.
func partsOf(l line, place int, names map[*value]string, start, end int) (parts []part) {
	var defined []*value
	for _, m := range l.mentions {
		parts = append(parts, literal(l.text[start:m.start])...)
		start = m.end
		switch name := names[m.value]; {
		case name == "" || slices.Contains(defined, m.value):
			parts = append(parts, part{regex: anything})
		case m.line == place:
			parts, defined = append(parts, part{defines: name}), append(defined, m.value)
		default:
			parts = append(parts, part{uses: name})
		}
	}
	return append(parts, literal(l.text[start:end])...)
}

var (
	notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)
	typeSuffix    = regexp.MustCompile(`_[if]\d+(_\d+)?$`)
)

// variableFor names a value as the tool does, or else by its op.
func variableFor(v *value, definition line, taken []string) string {
	like := strings.Replace(typeSuffix.ReplaceAllString(v.name, ""), "-", "m", 1)
	switch {
	case like[0] >= '0' && like[0] <= '9':
		like = definition.op[strings.LastIndexByte(definition.op, '.')+1:]
	case strings.HasPrefix(like, "arg") && strings.HasSuffix(definition.op, ".for") && definition.firstArgument() == v:
		like = "iv"
	}
	like = notInVariable.ReplaceAllString(strings.ToUpper(like), "_")
	name := like
	for i := 2; slices.Contains(taken, name); i++ {
		name = fmt.Sprint(like, "_", i)
	}
	return name
}

// firstArgument returns the first value after the op's name, or nil.
func (l line) firstArgument() *value {
	for _, m := range l.mentions {
		if m.start > strings.Index(l.text, l.op) {
			return m.value
		}
	}
	return nil
}
