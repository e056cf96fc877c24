package passes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// simplifyTypes replaces one element type by another throughout: by i32 or f32,
// or by one that the program converts it to or from, so that the conversions go.
func simplifyTypes(p *program, e *edits) {
	if !p.generic || len(p.ops) > smallProgram {
		return
	}
	var pairs [][2]mlirtext.Type
	indexed := p.needsIndex()
	add := func(from, to mlirtext.Type) {
		// Conditions and indices cannot be of any other type.
		if from != to && from != "i1" && to != "i1" && (from != "index" || !indexed) && !slices.Contains(pairs, [2]mlirtext.Type{from, to}) {
			pairs = append(pairs, [2]mlirtext.Type{from, to})
		}
	}
	for _, o := range p.ops {
		if is(o, converts) {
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
			d.Settle()
			var merges edits
			mergeEqualConstants(newProgram(d.Module, Config{}), &merges)
			for _, merge := range merges {
				merge.Apply(d)
			}
			return true
		})
	}
}

func (p *program) needsIndex() bool {
	return slices.ContainsFunc(p.ops, func(o *op) bool {
		return !slices.Contains([]string{"arith", "func", "cf", "vector"}, o.Dialect()) &&
			slices.ContainsFunc(slices.AppendSeq(slices.Clone(o.Operands), o.Values()), func(v *value) bool { return v.Type == "index" })
	})
}

func retype(d *draft, from, to mlirtext.Type) bool {
	d.Settle()
	name := regexp.MustCompile(`(^|[x<( ])` + string(from) + `\b`)
	change := func(text string) string { return name.ReplaceAllString(text, "${1}"+string(to)) }
	oldPrinter, newPrinter := "printMemref"+memrefPrinters[from], "printMemref"+memrefPrinters[to]
	symbols := symbolsOf(d.Module)
	for name, symbol := range symbols {
		signature := symbol.Attr("function_type")
		if isDeclaration(symbol) && change(signature) != signature && (name != oldPrinter || memrefPrinters[to] == "" || symbols[newPrinter] != nil) {
			return false
		}
	}
	for o := range d.Ops() {
		for v := range o.Values() {
			v.Type = mlirtext.Type(change(string(v.Type)))
		}
		for _, attr := range []string{"function_type", "type", "acc_type"} {
			if o.HasAttr(attr) {
				o.SetAttr(attr, change(o.Attr(attr)))
			}
		}
		for _, attr := range []string{constantAttr(o), "min_val", "max_val"} {
			if c, err := mlirtext.ParseConstant(o.Attr(attr)); err == nil && c.Type.Element() == from && o.Name != "tosa.const_shape" {
				o.SetAttr(attr, converted(c, mlirtext.Type(change(string(c.Type)))).String())
			}
		}
		o.RenameSymbols(func(symbol string) string {
			if symbol == oldPrinter {
				return newPrinter
			}
			return symbol
		})
	}
	for o := range d.Ops() {
		switch {
		case (is(o, converts) || o.Name == "tosa.cast") && o.Operands[0].Type == o.Results[0].Type:
			replace(d, o.Results[0], o.Operands[0])
		case is(o, converts):
			if name := conversion(o.Operands[0].Type, o.Results[0].Type, o.Name); name != o.Name {
				o.Name, o.Properties = name, nil
			}
		case strings.HasSuffix(o.Name, "tofp") || strings.HasPrefix(o.Name, "arith.fpto"):
			if to == "index" {
				d.Abandon()
			}
		}
	}
	return true
}

func converted(c mlirtext.Constant, t mlirtext.Type) mlirtext.Constant {
	from, _ := c.Type.Element().Scalar()
	to, _ := t.Element().Scalar()
	result := mlirtext.Constant{Type: t}
	for _, element := range c.Elements() {
		if from.Float {
			result.Data = append(result.Data, to.FromFloat(from.ToFloat(element))...)
		} else {
			result.Data = append(result.Data, to.FromInt(from.ToInt(element))...)
		}
	}
	return result
}
