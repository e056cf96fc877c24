package passes

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// Widened returns a module with its narrowest integer type made wider, and the
// two types, if no op in it can tell the difference. Such a module must print
// the same, and it steers clear of bugs at the edges of the narrow type.
func Widened(m *mlirtext.Module) (wide *mlirtext.Module, from, to mlirtext.Type) {
	for _, pair := range [][2]mlirtext.Type{{"i1", "i32"}, {"i8", "i32"}, {"i16", "i32"}, {"i32", "i64"}} {
		from, to = pair[0], pair[1]
		has := func(v *value) bool { return v.Type.Element() == from }
		present := false
		for o := range m.Ops() {
			if slices.ContainsFunc(slices.Concat(o.Operands, o.Results), has) {
				if present = true; !dialect.IgnoresWidth(o, from) {
					return nil, "", ""
				}
			}
		}
		if present {
			return reduce.Apply(m, func(d *draft) bool { return widen(d, from, to) }), from, to
		}
	}
	return nil, "", ""
}

func widen(d *draft, from, to mlirtext.Type) bool {
	for o := range d.Ops() {
		// Bounds that are written as an i64 spell true as 1 or as -1.
		for _, attr := range dialect.NumberAttrs(o) {
			if from == "i1" && o.Attr(attr.Name) == "-1 : i64" && o.Results[0].Type.Element() == from {
				o.SetAttr(attr.Name, "1 : i64")
			}
		}
	}
	return retype(d, from, to)
}
