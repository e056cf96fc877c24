package passes

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// dropAttributes drops what a program can do without: optional attributes and their entries, locations and unused definitions.
func dropAttributes(p *program, e *edits) {
	for o := range p.Ops() {
		if o.Custom() {
			continue
		}
		for _, name := range dialect.OptionalAttrs(o) {
			e.onOp(o, name, func(_ *draft, o *op) bool {
				o.RemoveAttr(name)
				return true
			})
			dropEntries(e, o, name)
		}
		for _, name := range []string{"arg_attrs", "res_attrs"} {
			dropEntries(e, o, name)
		}
		if o.Location != "" {
			e.onOp(o, "location", func(_ *draft, o *op) bool {
				o.DropLocations()
				return true
			})
		}
	}
	if len(p.Definitions) > 0 {
		e.add("definitions", dropUnusedDefinitions)
	}
}

// dropEntries drops each entry of an array or a dictionary, at any depth.
func dropEntries(e *edits, original *op, attr string) {
	const mostEntries = 256
	entries := entriesIn(original.Attr(attr))
	for _, entry := range slices.Compact(entries[:min(len(entries), mostEntries)]) {
		e.onOp(original, attr+" "+entry, func(_ *draft, o *op) bool {
			shorter, found := withoutEntry(o.Attr(attr), entry)
			if found {
				o.SetAttr(attr, shorter)
			}
			return found
		})
	}
}

// listAttr matches an array or a dictionary, perhaps as the value of a dictionary's entry.
// Its groups are the opening, the inside and the end.
var listAttr = regexp.MustCompile(`(?s)^((?:(?:[\w.$]+|"[^"]*") = )?[\[{])(.*)([\]}])$`)

// entriesIn returns the outermost first.
func entriesIn(attr string) []string {
	parts := listAttr.FindStringSubmatch(attr)
	if parts == nil {
		return nil
	}
	entries := mlirtext.Split(parts[2])
	for _, entry := range entries {
		entries = append(entries, entriesIn(entry)...)
	}
	return entries
}

// withoutEntry drops the first entry that has some text.
func withoutEntry(attr, unwanted string) (string, bool) {
	parts := listAttr.FindStringSubmatch(attr)
	if parts == nil {
		return attr, false
	}
	entries := mlirtext.Split(parts[2])
	found := slices.Contains(entries, unwanted)
	if found {
		i := slices.Index(entries, unwanted)
		entries = slices.Delete(entries, i, i+1)
	}
	for i := 0; i < len(entries) && !found; i++ {
		entries[i], found = withoutEntry(entries[i], unwanted)
	}
	return parts[1] + strings.Join(entries, ", ") + parts[3], found
}

func dropUnusedDefinitions(d *draft) bool {
	d.Flush()
	var work []string
	for o := range d.Ops() {
		work = slices.AppendSeq(work, o.Texts())
	}
	values := map[string]string{}
	for _, definition := range d.Definitions {
		values[definition.Name] = definition.Value
	}
	used := map[string]bool{}
	for i := 0; i < len(work); i++ {
		for name := range mlirtext.Names(work[i], "#!") {
			if !used[name] {
				used[name] = true
				work = append(work, values[name])
			}
		}
	}
	before := slices.Clone(d.Definitions)
	for i, definition := range d.Definitions {
		if definition.Name == "" {
			d.Definitions[i].Value = usedResources(definition.Value, work)
		} else if !used[definition.Name] {
			d.Definitions[i].Value = ""
		}
	}
	d.Definitions = slices.DeleteFunc(d.Definitions, func(definition mlirtext.Definition) bool { return definition.Value == "" })
	return !slices.Equal(d.Definitions, before)
}

// usedResources returns a section with only the blobs that some texts use. Those of a module in generic form are in its ops.
func usedResources(section string, texts []string) string {
	var resources mlirtext.Resources
	resources.Detach(section)
	return strings.TrimSpace(resources.Section(texts...))
}
