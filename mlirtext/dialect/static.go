package dialect

import (
	"math"
	"slices"
	"strconv"

	"mlir-reduce-diff/mlirtext"
)

// dynamicEntry stands in a list of sizes or offsets for the next operand of its segment.
const dynamicEntry = math.MinInt64

// HasStaticForm reports whether op has lists of offsets or the like, in which [FoldOperands] can put constant operands.
func HasStaticForm(op *mlirtext.Op) bool {
	if len(about(op).statics) == 0 {
		return false
	}
	shape, _ := op.Results[0].Type.Shaped()
	return shape.Static() // or it would have to change
}

// HasAffineForm reports whether op is a load or a store at constant indices, which [FoldOperands] makes one of the affine dialect.
func HasAffineForm(op *mlirtext.Op) bool {
	return about(op).affineForm != "" && !slices.ContainsFunc(op.Operands[about(op).buffer+1:], func(v *value) bool { return !isConstant(v) })
}

// FoldOperands moves constant operands into the attributes of an op that [HasStaticForm] or [HasAffineForm].
func FoldOperands(op *mlirtext.Op) {
	known := about(op)
	if known.affineForm != "" {
		var m AffineMap
		for _, index := range op.Operands[known.buffer+1:] {
			ints, _ := ConstantInts(index)
			m.Results = append(m.Results, strconv.Itoa(ints[0]))
		}
		op.Name, op.Properties, op.Operands = known.affineForm, nil, op.Operands[:known.buffer+1]
		op.SetAttr("map", m.String())
	}
	for index, attr := range known.statics {
		entries := intsAttr(op, attr)
		_, next := segment(op, index)
		for i, entry := range entries {
			if entry != dynamicEntry {
				continue
			}
			if ints, ok := ConstantInts(op.Operands[next]); ok && ints[0] >= 0 {
				entries[i] = ints[0]
				removeOperand(op, next)
			} else {
				next++
			}
		}
		op.SetInts(attr, entries)
	}
}
