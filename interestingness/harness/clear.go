package harness

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// A function may leave part of a result unwritten, or have an external function fill a buffer.
// That is no fault of its own, but no harness can print such values. This file writes zeros to them first.

// readsUnwritten reports whether a run has failed on contents that the function may rightly have left to others.
func (s *subject) readsUnwritten(t trial) bool {
	return t.Fault != nil && t.Fault.Kind == eval.Uninitialised && s.onlyOursFails(t)
}

// onlyOursFails reports whether a fault is only one because the harness or a stand-in prints a value.
func (s *subject) onlyOursFails(t trial) bool {
	if t.Fault == nil || t.Fault.User == nil {
		return false
	}
	return !slices.ContainsFunc(s.ops, func(op *mlirtext.Op) bool { return op.Contains(t.Fault.User) })
}

// clear fills each new tensor and buffer with zeros.
func (s *subject) clear() {
	for _, top := range s.ops {
		for _, op := range slices.Collect(top.Walk()) {
			switch op.Name {
			case "tensor.empty", "memref.alloc", "memref.alloca":
				fillWithZeros(op)
			}
		}
	}
}

func fillWithZeros(op *mlirtext.Op) {
	fresh := op.Results[0]
	element := fresh.Type.Element()
	p, ok := parameterOf(fresh.Type)
	hasPlainNumbers := ok && element == p.number && p.parts == 1 && p.signless()
	if !hasPlainNumbers || p.isSparse() {
		return
	}
	added := block{&mlirtext.Block{}}
	var results []mlirtext.Type
	if op.Dialect() == "tensor" {
		results = append(results, fresh.Type)
	}
	fill := added.add("linalg.fill", []*value{added.integer(element, 0), fresh}, results...).SetAttr("operandSegmentSizes",
		mlirtext.IntArray("i32", []int{1, 1}))
	body := block{fill.AddRegion(element, element)}
	body.add("linalg.yield", body.Args[:1:1])
	for _, filled := range fill.Results {
		for user := range op.ParentOp().Walk() {
			for i, v := range user.Operands {
				if v == fresh {
					user.Operands[i] = filled
				}
			}
		}
	}
	op.Parent.Insert(slices.Index(op.Parent.Ops, op)+1, added.Ops...)
}
