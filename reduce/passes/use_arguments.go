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
	p.mergeArguments(e)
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

// mergeArguments replaces an argument of a function by the first of the same type.
func (p *program) mergeArguments(e *edits) {
	for _, f := range p.ops {
		if !dialect.Is(f, dialect.Function) || dialect.IsDeclaration(f) || len(f.Regions[0].Blocks[0].Ops) == 0 {
			continue
		}
		entry := f.Regions[0].Blocks[0]
		for i, argument := range entry.Args {
			first := slices.IndexFunc(entry.Args, func(other *value) bool { return other.Type == argument.Type })
			if first == i || p.uncalled(entry.Ops[0]) == nil {
				continue
			}
			original := entry.Args[first]
			e.onValue(argument, "merged", func(d *draft, v *value) bool { return mergeArgument(d, v, d.Value(original)) })
		}
	}
}

func mergeArgument(d *draft, v, into *value) bool {
	entry := v.Owner
	place := slices.Index(entry.Args, v)
	if into == nil || place < 0 || !d.Replace(v, into) {
		return false
	}
	entry.Args = slices.Delete(entry.Args, place, place+1)
	setSignature(entry.Parent.Parent, func(inputs, results []mlirtext.Type) ([]mlirtext.Type, []mlirtext.Type) {
		return slices.Delete(inputs, place, place+1), results
	})
	return true
}

// hasOneReturn reports whether only one block of a function ends in a return.
func hasOneReturn(f *op) bool {
	returns := 0
	for _, b := range f.Regions[0].Blocks {
		if dialect.Is(b.Last(), dialect.Return) {
			returns++
		}
	}
	return returns == 1
}

// returnEarlier has a function return one value from before its end, whatever its type.
func returnEarlier(p *program, e *edits) {
	const mostValues = 64
	for _, o := range p.ops {
		f := o.ParentOp()
		if p.runs || !dialect.Is(o, dialect.Return) || p.uncalled(o) != f || !hasOneReturn(f) {
			continue
		}
		earlier := slices.DeleteFunc(slices.Collect(o.Scope()), func(v *value) bool {
			return v.Block().Parent != o.Parent.Parent || v.Def == nil || isConstant(v)
		})
		slices.Reverse(earlier)
		for i := 0; i < len(earlier); i += 1 + len(earlier)/mostValues {
			v := earlier[i]
			// A value from an earlier block may only have to be live in this one, so the return takes the place of its users here.
			replaced := slices.DeleteFunc(slices.Clone(p.users[v]), func(user *op) bool {
				return v.Block() == o.Parent || user.Parent != o.Parent || user == o
			})
			e.onOp(o, fmt.Sprint(v.ID), func(d *draft, o *op) bool {
				returned := d.Value(v)
				if returned == nil {
					return false
				}
				for _, user := range replaced {
					if copied := d.Op(user); copied != nil {
						d.Erase(copied)
					}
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
