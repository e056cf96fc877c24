package passes

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// This file has the edits of a function's signature, for a program that is never run.

// uncalled returns the function that holds an op, if nothing refers to it and its signature can be changed.
func (p *program) uncalled(o *op) *op {
	f := functionOf(o)
	if f == o || !dialect.Is(f, dialect.Function) || f.Custom() || !strings.HasPrefix(f.Attr("function_type"), "(") {
		return nil
	}
	if p.referenced == nil {
		p.referenced = map[string]bool{}
		for _, o := range p.ops {
			for name := range o.References() {
				p.referenced[name] = true
			}
		}
	}
	if p.referenced[f.Symbol()] {
		return nil
	}
	return f
}

func setSignature(f *op, change func(inputs, results []mlirtext.Type) ([]mlirtext.Type, []mlirtext.Type)) {
	inputs, results, _ := mlirtext.Type(f.Attr("function_type")).Function()
	f.SetAttr("function_type", string(mlirtext.FunctionType(change(inputs, results))))
	f.RemoveAttr("arg_attrs")
	f.RemoveAttr("res_attrs")
}

// useArguments replaces a value by a new argument of its function, which takes no op and cannot be folded.
func useArguments(p *program, e *edits) {
	if p.runs {
		return
	}
	for v := range p.usedValues() {
		if v.Def == nil || p.isParameter(v) || p.uncalled(v.Def) == nil {
			continue
		}
		if v.Def.ParentOp() != functionOf(v.Def) && !acceptsConstantsFromOutside(v.Def) {
			continue
		}
		e.onValue(v, "", func(d *draft, v *value) bool {
			f := functionOf(v.Def)
			entry := f.Regions[0].Blocks[0]
			argument := &value{Type: v.Type, Owner: entry}
			entry.Args = append(entry.Args, argument)
			setSignature(f, func(inputs, results []mlirtext.Type) ([]mlirtext.Type, []mlirtext.Type) {
				return append(inputs, v.Type), results
			})
			return replace(d, v, argument)
		})
	}
}

// returnEarlier has a function return one value from before its end, whatever its type.
func returnEarlier(p *program, e *edits) {
	const mostValues = 64
	for _, o := range p.ops {
		f := o.ParentOp()
		if p.runs || !dialect.Is(o, dialect.Return) || p.uncalled(o) != f || len(f.Regions[0].Blocks) != 1 {
			continue
		}
		earlier := slices.DeleteFunc(slices.Collect(o.Scope()), func(v *value) bool {
			return v.Block() != o.Parent || v.Def == nil || isConstant(v)
		})
		slices.Reverse(earlier)
		for i := 0; i < len(earlier); i += 1 + len(earlier)/mostValues {
			v := earlier[i]
			e.onOp(o, fmt.Sprint(v.ID), func(d *draft, o *op) bool {
				returned := d.Value(v)
				if returned == nil {
					return false
				}
				d.InsertBefore(o, mlirtext.NewOp(o.Name, []*value{returned}))
				d.Erase(o)
				setSignature(o.ParentOp(), func(inputs, _ []mlirtext.Type) ([]mlirtext.Type, []mlirtext.Type) {
					return inputs, []mlirtext.Type{returned.Type}
				})
				return true
			})
		}
	}
}
