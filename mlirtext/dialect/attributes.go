package dialect

import (
	"maps"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// ConstantAttr returns the name of the attribute that holds a constant op's value, or "".
func ConstantAttr(op *mlirtext.Op) string {
	if op == nil {
		return ""
	}
	names := about(op).constant
	if i := slices.IndexFunc(names, op.HasAttr); i >= 0 {
		return names[i]
	}
	return ""
}

func isConstant(v *value) bool { return ConstantAttr(v.Def) != "" }

// ConstantInts returns the integers of a value that is a constant, unless they are as many as only weights are.
func ConstantInts(v *mlirtext.Value) ([]int, bool) {
	const longestAttr = 1 << 14
	if !isConstant(v) || abbrev.Len(v.Def.Attr(ConstantAttr(v.Def))) > longestAttr {
		return nil, false
	}
	c, err := mlirtext.ParseConstant(v.Def.Attr(ConstantAttr(v.Def)))
	scalar, ok := c.Type.Element().Scalar()
	if err != nil || !ok || scalar.Float {
		return nil, false
	}
	var ints []int
	for _, element := range c.Elements() {
		ints = append(ints, int(scalar.ToInt(element)))
	}
	if shape, ok := c.Type.Shaped(); ok && len(ints) == 1 && shape.Count() <= 64 {
		ints = slices.Repeat(ints, shape.Count())
	}
	return ints, true
}

func intsAttr(o *op, name string) []int {
	ints, _ := mlirtext.Ints(o.Attr(name))
	return ints
}

// NumberAttr is an attribute that holds a number.
type NumberAttr struct {
	Name    string
	Nonzero bool // it may not be zero
}

// NumberAttrs lists the attributes, other than [ConstantAttr], whose numbers
// [SetNumber] may change. It names those of every release, so op may lack some.
func NumberAttrs(op *mlirtext.Op) []NumberAttr { return slices.Clone(about(op).numbers) }

// SetNumber sets an attribute unless that empties a range, which its op does not allow.
func SetNumber(op *mlirtext.Op, attr, text string) bool {
	number := func(name string) float64 {
		literal := op.Attr(name)
		if name == attr {
			literal = text
		}
		c, _ := mlirtext.ParseConstant(literal)
		scalar, _ := c.Type.Scalar()
		return scalar.ToFloat(c.Data)
	}
	for _, bounds := range about(op).ranges {
		if slices.Contains(bounds[:], attr) && number(bounds[0]) > number(bounds[1]) {
			return false
		}
	}
	op.SetAttr(attr, text)
	return true
}

// OptionalAttrs lists the attributes that op has and that may be worth removing:
// optional properties that say something, and discardable attributes.
func OptionalAttrs(op *mlirtext.Op) []string {
	names := slices.Clone(about(op).optional)
	for _, attr := range op.Attributes {
		namesFunction := attr.Name == "sym_name" || attr.Name == "llvm.emit_c_interface" && IsDeclaration(op)
		// mlir-opt would only bring a memo back, and older dialects keep what they need here too.
		if !strings.Contains(attr.Name, "memoized") && attr.Name != segmentsAttr && !namesFunction {
			names = append(names, attr.Name)
		}
	}
	if Is(op, Module) || Is(op, Function) && !IsDeclaration(op) {
		names = append(names, "sym_visibility")
	}
	return slices.DeleteFunc(names, func(name string) bool { return !op.HasAttr(name) || strings.HasSuffix(op.Attr(name), "<none>") })
}

// WindowAttrs maps op's padding, strides and the like to the plainest value of
// their entries. After a change to one, [Shapes.Apply] makes the results follow.
func WindowAttrs(op *mlirtext.Op) map[string]int { return maps.Clone(about(op).windows) }

// DropPromises removes the flags by which an op promises what its operands will not be, such as nsw and nnan.
// It reports whether there were any.
func DropPromises(op *mlirtext.Op) (dropped bool) {
	for _, name := range []string{"overflowFlags", "fastmath", "isExact", "nonNeg", "disjoint"} {
		if op.HasAttr(name) && !strings.HasSuffix(op.Attr(name), "<none>") {
			op.RemoveAttr(name)
			dropped = true
		}
	}
	return dropped
}
