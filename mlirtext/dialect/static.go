package dialect

import (
	"math"
	"slices"
	"strconv"

	"mlir-reduce-diff/mlirtext"
)

// dynamicEntry stands in a list of sizes or offsets for the next operand of its segment.
const dynamicEntry = math.MinInt64

// HasStaticForm reports whether op has bounds, or lists of offsets or the like, in which [FoldOperands] can put constant operands.
func HasStaticForm(op *mlirtext.Op) bool {
	if Is(op, affineLoop) {
		lower, upper := boundOperands(op)
		inits, _ := segment(op, 2)
		return !slices.ContainsFunc(inits, func(v *value) bool { return v.Type == "index" }) && allConstant(slices.Concat(lower, upper))
	}
	if len(about(op).statics) == 0 {
		return false
	}
	shape, _ := op.Results[0].Type.Shaped()
	return shape.Static() // or it would have to change
}

// HasAffineForm reports whether op is a load or a store at constant indices, which [FoldOperands] makes one of the affine dialect.
func HasAffineForm(op *mlirtext.Op) bool {
	return about(op).affineForm != "" && allConstant(op.Operands[about(op).buffer+1:])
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
		op.Name = known.affineForm
		op.Properties = nil
		op.Operands = op.Operands[:known.buffer+1]
		op.SetAttr("map", m.String())
	}
	if Is(op, affineLoop) {
		lower, upper := boundOperands(op)
		op.SetAttr("lowerBoundMap", appliedTo(op.Attr("lowerBoundMap"), lower)).SetAttr("upperBoundMap",
			appliedTo(op.Attr("upperBoundMap"), upper))
		for range len(lower) + len(upper) {
			removeOperand(op, 0)
		}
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

func allConstant(values []*value) bool {
	return !slices.ContainsFunc(values, func(v *value) bool { return !isConstant(v) })
}

func boundOperands(loop *op) (lower, upper []*value) {
	lower, _ = segment(loop, 0)
	upper, _ = segment(loop, 1)
	return lower, upper
}

// appliedTo returns a map with some constants in place of all its dimensions and symbols.
func appliedTo(text string, constants []*value) string {
	m, _ := parseAffineMap(text)
	var applied AffineMap
	for _, result := range m.Results {
		applied.Results = append(applied.Results, evaluated(affineVariable.ReplaceAllStringFunc(result, func(name string) string {
			ints, _ := ConstantInts(constants[slices.Index(m.inputs(), name)])
			return "(" + strconv.Itoa(ints[0]) + ")"
		})))
	}
	return applied.String()
}
