package mlirtext

import (
	"iter"
	"slices"
	"strings"
)

// maxInlinedAlias stops aliases that build on one another from growing exponentially.
const maxInlinedAlias = 4096

// Normalize makes a module in generic form print the same however it was
// written, and lets its ops be moved and copied freely: it drops names, layout
// and comments, and inlines aliases and resources. It does nothing to a module with custom ops.
func (m *Module) Normalize() {
	if !m.Generic() {
		return
	}
	aliases := m.inlineAliases()
	resources := m.inlineResources()
	inline := func(text string) string { return resources(aliases(text)) }
	for op := range m.Ops() {
		op.source = spelling{}
		op.Location = inline(op.Location)
		op.rewrite(inline)
		for v := range op.Values() {
			v.Name, v.group, v.index, v.location = "", 0, 0, inline(v.location)
		}
		for _, region := range op.Regions {
			region.parsed = false
			for _, block := range region.Blocks {
				block.Label, block.header = "", ""
			}
		}
	}
	m.trailer = "\n"
}

// DropComments removes the comments and blank lines between ops, in either form.
func (m *Module) DropComments() {
	bare := func(trivia *string) {
		if end := strings.LastIndexAny(*trivia, "\r\n"); end >= 0 {
			*trivia = (*trivia)[end:]
		}
	}
	for i := range m.Definitions {
		bare(&m.Definitions[i].lead)
	}
	for op := range m.Ops() {
		bare(&op.source.lead)
		for _, region := range op.Regions {
			bare(&region.closing)
			for _, block := range region.Blocks {
				bare(&block.lead)
			}
		}
	}
	m.trailer = "\n"
}

// inlineAliases removes the short aliases, and returns a function that expands them in a text.
func (m *Module) inlineAliases() func(string) string {
	values := map[string]string{}
	inline := func(text string) string {
		if len(values) == 0 || !strings.ContainsAny(text, "#!") {
			return text
		}
		return replaceNames(text, "#!", func(name string) string {
			if value, ok := values[name]; ok {
				return value
			}
			return name
		})
	}
	var kept []Definition
	for _, d := range m.Definitions {
		if d.Name != "" {
			d.Value = inline(d.Value)
		}
		// A location is spelled differently inside another, so those stay aliases.
		if d.Name != "" && len(d.Value) <= maxInlinedAlias && !strings.HasPrefix(d.Value, "loc(") {
			values[d.Name] = d.Value
		} else {
			kept = append(kept, Definition{Name: d.Name, Value: d.Value})
		}
	}
	m.Definitions = kept
	return inline
}

// rewrite passes the text of a generic op's attributes, and the types of the
// values that it defines, through change.
func (op *Op) rewrite(change func(string) string) {
	op.Properties, op.Attributes = op.Properties.rewritten(change), op.Attributes.rewritten(change)
	for v := range op.Values() {
		v.Type = Type(change(string(v.Type)))
	}
}

func (d Dict) rewritten(change func(string) string) Dict {
	shared := true
	for i, a := range d {
		if value := change(a.Value); value != a.Value {
			if shared {
				d, shared = slices.Clone(d), false
			}
			d[i].Value = value
		}
	}
	return d
}

// Texts yields what the op says besides its name, values and regions: its
// attributes, types and location, or in custom form the text around its holes.
func (op *Op) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		if op.custom {
			done := 0
			for _, h := range op.source.holes {
				if !yield(op.source.text[done:h.start]) {
					return
				}
				done = h.end
			}
			if !yield(op.source.text[done:]) {
				return
			}
		}
		for _, d := range []Dict{op.Properties, op.Attributes} {
			if slices.ContainsFunc(d, func(a NamedAttr) bool { return !yield(a.Value) }) {
				return
			}
		}
		for v := range op.Values() {
			if !yield(string(v.Type)) || v.location != "" && !yield(v.location) {
				return
			}
		}
		if op.Location != "" {
			yield(op.Location)
		}
	}
}

// DropLocations removes the locations of a generic op and of its blocks' arguments.
func (op *Op) DropLocations() {
	op.Location = ""
	for v := range op.Values() {
		v.location = ""
	}
}

// Symbol returns the name of the symbol that op defines, without the @, or "".
func (op *Op) Symbol() string {
	if !op.custom {
		return Unquote(op.Attr("sym_name"))
	}
	// In custom form a definition has no results and stands in a symbol table.
	if parent := op.ParentOp(); len(op.Results) > 0 || parent != nil && !strings.HasSuffix(parent.Name, "module") {
		return ""
	}
	for text := range op.Texts() {
		for name := range Names(text, "@") {
			return Unquote(name[1:])
		}
		break
	}
	return ""
}

// References yields the symbols that op itself refers to, without the @.
func (op *Op) References() iter.Seq[string] {
	return func(yield func(string) bool) {
		own := ""
		if op.custom {
			own = op.Symbol()
		}
		for text := range op.Texts() {
			if strings.IndexByte(text, '@') < 0 {
				continue
			}
			for name := range Names(text, "@") {
				name = Unquote(name[1:])
				if name != own && !yield(name) {
					return
				}
			}
		}
	}
}

// FirstReference returns the first symbol that op itself refers to, such as a callee, or "".
func (op *Op) FirstReference() string {
	for name := range op.References() {
		return name
	}
	return ""
}

// Symbols maps the names of the symbols in [Module.Top] to their ops.
func (m *Module) Symbols() map[string]*Op {
	symbols := map[string]*Op{}
	for _, op := range m.Top().Ops {
		if name := op.Symbol(); name != "" {
			symbols[name] = op
		}
	}
	return symbols
}

// Names yields the names in text that start with one of the sigils (@, # or !),
// sigil included. It skips strings.
func Names(text, sigils string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := range nameSpans(text, sigils) {
			if !yield(text[start:end]) {
				return
			}
		}
	}
}

// RenameSymbols rewrites the symbol that a generic op defines, and those that it refers to.
func (op *Op) RenameSymbols(rename func(string) string) {
	if name := op.Symbol(); name != "" {
		op.SetAttr("sym_name", Quote(rename(name)))
	}
	op.rewrite(func(text string) string {
		if strings.IndexByte(text, '@') < 0 {
			return text
		}
		return replaceNames(text, "@", func(name string) string { return SymbolRef(rename(Unquote(name[1:]))) })
	})
}

func replaceNames(text, sigils string, replace func(string) string) string {
	var out strings.Builder
	done := 0
	for start, end := range nameSpans(text, sigils) {
		out.WriteString(text[done:start])
		out.WriteString(replace(text[start:end]))
		done = end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func nameSpans(text, sigils string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		l := lexer{src: text, err: &Error{}}
		for !l.done() {
			start := l.pos
			switch c := text[start]; {
			case c == '"':
				l.quoted()
				continue
			case strings.IndexByte(sigils, c) < 0:
				l.pos++
				continue
			case c == '@':
				l.symbol()
			default:
				l.pos = l.endOfName(start)
			}
			if l.pos > start+1 && !yield(start, l.pos) {
				return
			}
		}
	}
}
