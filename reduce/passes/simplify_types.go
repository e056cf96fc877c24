package passes

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// simplifyTypes replaces one element type by another throughout: by i32 or f32,
// or by one that the program converts it to or from, so that the conversions go.
func simplifyTypes(p *program, e *edits) {
	if !p.generic || len(p.ops) > smallProgram || slices.ContainsFunc(p.ops, holdsLargeConstant) {
		return
	}
	var pairs [][2]mlirtext.Type
	indexed := slices.ContainsFunc(p.ops, dialect.NeedsIndex)
	add := func(from, to mlirtext.Type) {
		// Conditions and indices cannot be of any other type.
		isFixed := from == "i1" || to == "i1" || from == "index" && indexed
		if from != to && !isFixed && !slices.Contains(pairs, [2]mlirtext.Type{from, to}) {
			pairs = append(pairs, [2]mlirtext.Type{from, to})
		}
	}
	for _, o := range p.ops {
		if dialect.Is(o, dialect.Converts) {
			from, to := o.Operands[0].Type.Element(), o.Results[0].Type.Element()
			add(from, to)
			add(to, from)
		}
		for _, v := range o.Results {
			if scalar, ok := v.Type.Element().Scalar(); ok && scalar.Float {
				add(v.Type.Element(), "f32")
			} else if ok && v.Type.Element() != "index" && !p.isParameter(v) {
				add(v.Type.Element(), "i32")
				if indexed && p.tosaConstant == "" {
					add(v.Type.Element(), "index") // so that data and indices can share constants
				}
			}
		}
	}
	for _, pair := range pairs {
		e.add(fmt.Sprint(pair), func(d *draft) bool {
			if !retype(d, pair[0], pair[1]) {
				return false
			}
			d.Flush()
			var merges edits
			mergeEqualConstants(newProgram(d.Module, Config{}), &merges)
			for _, merge := range merges {
				merge.Apply(d)
			}
			return true
		})
	}
}

func retype(d *draft, from, to mlirtext.Type) bool {
	d.Flush()
	name := regexp.MustCompile(`(^|[x<( ])` + string(from) + `\b`)
	change := func(t mlirtext.Type) mlirtext.Type {
		return mlirtext.Type(name.ReplaceAllString(string(t), "${1}"+string(to)))
	}
	printers := map[string]string{}
	if memrefPrinters[from] != "" && memrefPrinters[to] != "" {
		for _, prefix := range []string{"printMemref", "printMemref1d"} {
			printers[prefix+memrefPrinters[from]] = prefix + memrefPrinters[to]
		}
	}
	symbols := d.Symbols()
	for name, symbol := range symbols {
		signature := mlirtext.Type(symbol.Attr("function_type"))
		if dialect.IsDeclaration(symbol) && change(signature) != signature && (printers[name] == "" || symbols[printers[name]] != nil) {
			return false
		}
	}
	for o := range d.Ops() {
		dialect.RewriteTypes(o, change)
		o.RenameSymbols(func(symbol string) string { return cmp.Or(printers[symbol], symbol) })
	}
	for o := range d.Ops() {
		switch {
		case dialect.Is(o, dialect.Converts|dialect.Casts) && o.Operands[0].Type == o.Results[0].Type:
			replace(d, o.Results[0], o.Operands[0])
		case dialect.Is(o, dialect.Converts):
			if name := conversion(o.Operands[0].Type, o.Results[0].Type, o.Name); name != o.Name {
				o.Name, o.Properties = name, nil
			}
		case to == "index" && dialect.Is(o, dialect.RejectsIndex):
			d.Abandon()
		}
	}
	return true
}
