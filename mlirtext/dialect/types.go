package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// NeedsIndex reports whether op has a value of type index that may have to keep that type. It knows custom form.
func NeedsIndex(op *mlirtext.Op) bool {
	return !slices.Contains([]string{"arith", "func", "cf", "vector"}, op.Dialect()) &&
		slices.ContainsFunc(slices.AppendSeq(slices.Clone(op.Operands), op.Values()), func(v *value) bool { return v.Type == "index" })
}

// RewriteTypes passes the types of op's own values, and those in its attributes,
// through change. A constant whose element type changes is converted.
func RewriteTypes(op *mlirtext.Op, change func(mlirtext.Type) mlirtext.Type) {
	for v := range op.Values() {
		v.Type = change(v.Type)
	}
	for _, attr := range []string{"function_type", "type", "acc_type"} {
		if op.HasAttr(attr) {
			op.SetAttr(attr, string(change(mlirtext.Type(op.Attr(attr)))))
		}
	}
	if Is(op, fixedType) {
		return
	}
	for _, attr := range []string{ConstantAttr(op), "min_val", "max_val"} {
		if c, err := mlirtext.ParseConstant(op.Attr(attr)); err == nil && change(c.Type.Element()) != c.Type.Element() {
			op.SetAttr(attr, converted(c, change(c.Type)).String())
		}
	}
}

func converted(c mlirtext.Constant, t mlirtext.Type) mlirtext.Constant {
	from, _ := c.Type.Element().Scalar()
	to, _ := t.Element().Scalar()
	result := c // a resource stays one
	result.Type, result.Data = t, nil
	for _, element := range c.Elements() {
		if from.Float {
			result.Data = append(result.Data, to.FromFloat(from.ToFloat(element))...)
		} else {
			result.Data = append(result.Data, to.FromInt(from.ToInt(element))...)
		}
	}
	return result
}
