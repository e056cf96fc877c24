package passes

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// dropAttributes drops what a program can do without: optional attributes, locations and unused definitions.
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
