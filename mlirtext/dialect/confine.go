package dialect

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
)

// Confine changes an access so that it stays within bounds and still depends on its indices.
// It returns the ops that must come before it, and false if it knows no way.
func Confine(op *mlirtext.Op) (before []*mlirtext.Op, ok bool) {
	if strings.Contains(op.Attr("in_bounds"), "true") {
		op.SetAttr("in_bounds", strings.ReplaceAll(op.Attr("in_bounds"), "true", "false"))
		return nil, true
	}
	if !Is(op, Loads|Stores) {
		return nil, false
	}
	buffer := about(op).buffer
	shape, _ := op.Operands[buffer].Type.Shaped()
	if !shape.Static() || shape.Count() == 0 {
		return nil, false
	}
	if m, ok := MapOf(op); ok {
		for i, size := range shape.Dims {
			m.Results[i] = fmt.Sprintf("(%s) mod %d", m.Results[i], size)
		}
		SetMap(op, m)
		return nil, true
	}
	for i, size := range shape.Dims {
		index, limit := &op.Operands[buffer+1+i], build.Index(size)
		wrapped := mlirtext.NewOp("arith.remui", []*value{*index, limit.Results[0]}, "index")
		before = append(before, limit, wrapped)
		*index = wrapped.Results[0]
	}
	return before, true
}

// RunOnce changes a parallel loop so that it has no second iteration to race with. Its results are like those of [Confine].
func RunOnce(op *mlirtext.Op) (before []*mlirtext.Op, ok bool) {
	const beyond = 1 << 30
	if !Is(op, parallel) {
		return nil, false
	}
	if steps := intsAttr(op, "steps"); steps != nil {
		op.SetInts("steps", slices.Repeat([]int{beyond}, len(steps)))
		return nil, true
	}
	steps, first := segment(op, 2)
	step := build.Index(beyond)
	for i := range steps {
		op.Operands[first+i] = step.Results[0]
	}
	return []*mlirtext.Op{step}, true
}
