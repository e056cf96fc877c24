package passes

import (
	"math"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// Hazards is [dialect.Hazards] for [reduce.Options]: it counts undefined
// behaviour that is gone once a program is lowered, so that the sanitizer
// cannot see it. A module with a malformed op has the most that there can be.
//
// Deprecated: It guesses from the ranges of values. [mlir-reduce-diff/interestingness.Differential] checks each win as it runs.
func Hazards(m *mlirtext.Module) (count int) {
	// Where no verifier has seen the module, an op may not have the operands that its name promises.
	defer func() {
		if recover() != nil {
			count = math.MaxInt
		}
	}()
	return dialect.Hazards(m)
}

// Widened returns a module with its narrowest integer type from i8 on made wider, and
// the two types, if no op in it can tell the difference. Such a module must print the same.
//
// Deprecated: It served to tell which side is wrong, which running the program as written now does.
func Widened(m *mlirtext.Module) (wide *mlirtext.Module, from, to mlirtext.Type) {
	for _, pair := range [][2]mlirtext.Type{{"i8", "i32"}, {"i16", "i32"}, {"i32", "i64"}} {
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
			return reduce.Apply(m, func(d *draft) bool { return retype(d, from, to) }), from, to
		}
	}
	return nil, "", ""
}
