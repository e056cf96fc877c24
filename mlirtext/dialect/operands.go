package dialect

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// NeedsConstant reports whether op takes v as a shape, a zero point or another
// parameter, which must stay the constant that it is.
func NeedsConstant(op *mlirtext.Op, v *mlirtext.Value) bool {
	first := about(op).parameters
	return first > 0 && first < len(op.Operands) && slices.Contains(op.Operands[first:], v)
}

// NeedsNonzero reports whether op takes v as a divisor or a step.
func NeedsNonzero(op *mlirtext.Op, v *mlirtext.Value) bool {
	return slices.ContainsFunc(OperandBounds(op), func(b Bounds) bool { return b.Step == v }) ||
		slices.ContainsFunc(about(op).nonzero, func(i int) bool { return i < len(op.Operands) && op.Operands[i] == v })
}

// Writes returns the memrefs that op itself may change. For an op on tensors it may return its destinations.
func Writes(op *mlirtext.Op) []*mlirtext.Value {
	if writes := about(op).writes; writes != nil {
		return slices.Clone(writes(op))
	}
	return nil
}

// Root returns the buffer that a memref looks into, and any other value as it is.
func Root(v *mlirtext.Value) *mlirtext.Value {
	for Is(v.Def, Views) && strings.HasPrefix(string(v.Def.Operands[0].Type), "memref<") {
		v = v.Def.Operands[0]
	}
	return v
}

func operandAt(i int) func(*op) []*value {
	return func(o *op) []*value { return o.Operands[i : i+1] }
}

const segmentsAttr = "operandSegmentSizes"

// segment returns one group of the operands of an op that has operandSegmentSizes, and where it starts.
func segment(o *op, index int) (operands []*value, start int) {
	sizes := intsAttr(o, segmentsAttr)
	for _, size := range sizes[:index] {
		start += size
	}
	return o.Operands[start : start+sizes[index]], start
}

func removeOperand(o *op, index int) {
	o.Operands = slices.Delete(o.Operands, index, index+1)
	sizes := intsAttr(o, segmentsAttr)
	for i := range sizes {
		index -= sizes[i]
		if index < 0 {
			sizes[i]--
			o.SetAttr(segmentsAttr, mlirtext.IntArray("i32", sizes))
			break
		}
	}
}

// WritesBuffers reports whether an op of this name may write to buffers among its operands.
func WritesBuffers(op *mlirtext.Op) bool { return named(op).writes != nil }
