package dialect

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// Hazards counts the ops that may be undefined in MLIR although they are defined
// once lowered: by an index outside its own dimension, a step that is not
// positive, or a race in a parallel loop. It is what is behind the deprecated
// [mlir-reduce-diff/reduce/passes.Hazards]; package eval finds these for certain.
func Hazards(m *mlirtext.Module) (count int) {
	known := ranges{}
	for o := range m.Ops() {
		switch step := about(o).step; {
		case Is(o, Loads|Stores):
			if known.outOfBounds(o) || races(o) {
				count++
			}
		case step > 0 && step < len(o.Operands):
			if r := known.of(o.Operands[step]); r.bounded() && r.low <= 0 {
				count++
			}
		case Is(o, Prints|Call):
			if inParallelLoop(o) != nil {
				count++
			}
		}
	}
	return count
}

func inParallelLoop(o *op) *op {
	for o = o.ParentOp(); o != nil && !Is(o, parallel); {
		o = o.ParentOp()
	}
	return o
}

// races reports whether every iteration of a parallel loop stores to the same place.
func races(o *op) bool {
	loop := inParallelLoop(o)
	return loop != nil && Is(o, Stores) && !slices.ContainsFunc(o.Operands[1:], func(v *value) bool {
		return !isConstant(v) && v.Block() != nil && loop.Contains(v.Block().Parent.Parent)
	})
}

// IgnoresWidth reports whether op is known to compute the same numbers if an integer type that it uses is made wider.
// It is what is behind the deprecated [mlir-reduce-diff/reduce/passes.Widened].
func IgnoresWidth(op *mlirtext.Op, narrow mlirtext.Type) bool {
	// A conversion to the type may truncate, and arith reads the i1 true as -1.
	if Is(op, Converts|Casts) && op.Results[0].Type.Element() == narrow || narrow == "i1" && op.Dialect() == "arith" {
		return false
	}
	return Is(op, widthFree) || ConstantAttr(op) != ""
}
