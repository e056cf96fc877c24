package mlirtext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// resourceStart opens the attribute that refers to a blob in the {-# #-} section.
//
// [Module.Normalize] moves each blob into its attributes, as dense_resource<name = "0x...">, so that an op
// carries its data wherever it is copied. MLIR does not read that spelling, and [Module.String] undoes it.
const resourceStart = "dense_resource<"

// Resources holds the blobs of dense_resource constants apart from the programs that use them.
// That lets programs be nested in one file, and gives back what --mlir-print-local-scope leaves out.
// The zero value is empty.
type Resources struct {
	blobs map[string]string // as quoted hex, by name
}

// Detach takes the blobs out of a program and returns the rest. Where a name is held
// already for other data, the program gets a new one. Its ops stay on their lines.
func (r *Resources) Detach(program string) string {
	if !strings.Contains(program, "{-#") || IsBytecode(program) {
		return program
	}
	var own Resources
	var rest strings.Builder
	done := 0
	for l := (lexer{src: program, err: &Error{}}); !l.done(); {
		l.trivia()
		switch start := l.pos; {
		case l.at(start) == '"':
			l.quoted()
		case l.accept("{-#"):
			l.section(start)
			rest.WriteString(program[done:start])
			others := own.takeFrom(program[start:l.pos])
			rest.WriteString(others)
			if l.next(l.pos) < len(program) {
				rest.WriteString(strings.Repeat("\n", max(0, strings.Count(program[start:l.pos], "\n")-strings.Count(others, "\n"))))
			}
			done = l.pos
		default:
			l.pos++
		}
	}
	rest.WriteString(program[done:])
	return replaceResources(rest.String(), func(name, _ string) string {
		if blob, ok := own.blobs[name]; ok {
			return r.add(name, blob)
		}
		return name
	})
}

// Attach returns a text with a section at its end for the blobs that it uses, if there are any.
func (r *Resources) Attach(text string) string { return r.join(text) }

func (r *Resources) join(parts ...string) string {
	if section := r.section(parts...); section != nil {
		last := len(parts) - 1
		parts = slices.Concat(parts[:last], []string{strings.TrimRight(parts[last], "\n"), "\n\n"}, section)
	}
	return strings.Join(parts, "")
}

// Section returns the section for the blobs that some texts use, or "" if they use none.
func (r *Resources) Section(texts ...string) string { return strings.Join(r.section(texts...), "") }

// section returns its text in parts, so that blobs are copied only once.
func (r *Resources) section(texts ...string) []string {
	if len(r.blobs) == 0 {
		return nil
	}
	var parts []string
	listed, separator := map[string]bool{}, "{-#\n  dialect_resources: {\n    builtin: {\n      "
	for _, text := range texts {
		replaceResources(text, func(name, _ string) string {
			if blob, ok := r.blobs[name]; ok && !listed[name] {
				parts = append(parts, separator, name, ": ", blob)
				listed[name], separator = true, ",\n      "
			}
			return name
		})
	}
	if parts == nil {
		return nil
	}
	return append(parts, "\n    }\n  }\n#-}\n")
}

// add returns the name under which it holds a blob.
func (r *Resources) add(name, blob string) string {
	if r.blobs == nil {
		r.blobs = map[string]string{}
	}
	for unique, n := name, 1; ; n++ {
		if held, taken := r.blobs[unique]; !taken || held == blob {
			r.blobs[unique] = blob
			return unique
		}
		stem, quoted := strings.CutSuffix(name, `"`)
		unique = stem + "_" + strconv.Itoa(n)
		if quoted {
			unique += `"`
		}
	}
}

// takeFrom adds the blobs of a section, and returns a section of all else that it has, or "".
func (r *Resources) takeFrom(section string) string {
	l := lexer{src: section}
	var blobs []NamedAttr
	// entries reads "key: value, ..." up to a closer, and returns those for which value has some text to keep.
	entries := func(closer string, value func(key string) string) string {
		var kept []string
		l.list(closer, func() {
			key := l.resourceKey()
			l.expect(":")
			if text := value(key); text != "" {
				kept = append(kept, key+": "+text)
			}
		})
		return strings.Join(kept, ", ")
	}
	braced := func(value func(key string) string) string {
		l.expect("{")
		if kept := entries("}", value); kept != "" {
			return "{ " + kept + " }"
		}
		return ""
	}
	l.expect("{-#")
	others := entries("#-}", func(kind string) string {
		return braced(func(owner string) string {
			return braced(func(name string) string {
				value := l.resourceKey() // a string, true or false
				if kind != "dialect_resources" || owner != "builtin" {
					return value
				}
				blobs = append(blobs, NamedAttr{name, value})
				return ""
			})
		})
	})
	if l.err != nil || len(blobs) == 0 {
		return section
	}
	for _, blob := range blobs {
		r.add(blob.Name, blob.Value)
	}
	if others == "" {
		return ""
	}
	return "{-# " + others + " #-}"
}

// resourceKey consumes a bare name or a string.
func (l *lexer) resourceKey() string {
	l.trivia()
	start := l.pos
	if l.at(start) == '"' {
		return l.quoted()
	}
	l.pos = l.span(start, bareChar)
	if l.pos == start {
		l.expected("the name of a resource")
		return ""
	}
	return l.src[start:l.pos]
}

// resource consumes what follows [resourceStart], up to its bracket. The blob is "" unless it has been inlined.
func (l *lexer) resource() (name, blob string) {
	name = l.resourceKey()
	if l.accept("=") {
		blob = l.resourceKey()
	}
	return name, blob
}

// replaceResources replaces what stands between the brackets of each dense_resource.
func replaceResources(text string, replace func(name, blob string) string) string {
	if !strings.Contains(text, resourceStart) {
		return text
	}
	var parts []string
	done := 0
	for l := (lexer{src: text}); !l.done(); {
		switch l.trivia(); {
		case l.at(l.pos) == '"':
			l.quoted()
		case l.accept(resourceStart):
			start := l.pos
			name, blob := l.resource()
			if l.err != nil {
				continue
			}
			if inside := replace(name, blob); inside != text[start:l.pos] {
				parts = append(parts, text[done:start], inside)
				done = l.pos
			}
		default:
			l.pos++
		}
	}
	return strings.Join(append(parts, text[done:]), "")
}

// inlineResources removes the blobs from the module's sections, and returns a function that puts them into a text.
func (m *Module) inlineResources() func(string) string {
	var r Resources
	var kept []Definition
	for _, d := range m.Definitions {
		if d.Name == "" {
			d.Value = r.takeFrom(d.Value)
		}
		if d.Value != "" {
			kept = append(kept, d)
		}
	}
	inline := func(text string) string {
		if len(r.blobs) == 0 {
			return text
		}
		return replaceResources(text, func(name, blob string) string {
			blob = cmp.Or(blob, r.blobs[name])
			if blob == "" {
				return name
			}
			return name + " = " + blob
		})
	}
	for i := range kept {
		kept[i].Value = inline(kept[i].Value)
	}
	m.Definitions = kept
	return inline
}

// hoistResources joins the parts of a text, with inlined blobs moved to a section at its end.
func hoistResources(parts []string) string {
	var r Resources
	for i, part := range parts {
		parts[i] = replaceResources(part, func(name, blob string) string {
			if blob == "" {
				return name
			}
			return r.add(name, blob)
		})
	}
	return r.join(parts...)
}
