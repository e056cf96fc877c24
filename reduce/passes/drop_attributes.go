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
	used, resources := map[string]bool{}, false
	var work []string
	for o := range d.Ops() {
		work = slices.AppendSeq(work, o.Texts())
	}
	values := map[string]string{}
	for _, definition := range d.Definitions {
		values[definition.Name] = definition.Value
	}
	for len(work) > 0 {
		text := work[len(work)-1]
		work, resources = work[:len(work)-1], resources || strings.Contains(text, "dense_resource")
		for name := range mlirtext.Names(text, "#!") {
			if !used[name] {
				used[name], work = true, append(work, values[name])
			}
		}
	}
	used[""] = resources
	count := len(d.Definitions)
	d.Definitions = slices.DeleteFunc(d.Definitions, func(definition mlirtext.Definition) bool { return !used[definition.Name] })
	return len(d.Definitions) < count
}
