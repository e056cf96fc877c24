package dialect

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Hazards counts the ops that may be undefined in MLIR although they are defined
// once lowered: by an index outside its own dimension, a step that is not
// positive, or a race in a parallel loop.
//
// Deprecated: It guesses from the ranges of values. Package eval finds these for certain.
func Hazards(m *mlirtext.Module) (count int) {
	known := ranges{}
	for o := range m.Ops() {
		switch {
		case Is(o, Loads|Stores):
			if known.outOfBounds(o) || races(o) {
				count++
			}
		case o.Name == "scf.for" && !o.Custom() && len(o.Operands) > 2:
			if r := known.of(o.Operands[2]); r.bounded() && r.low <= 0 {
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
//
// Deprecated: It served to tell which side is wrong, which package eval now does.
func IgnoresWidth(op *mlirtext.Op, narrow mlirtext.Type) bool {
	// A conversion to the type may truncate, and arith reads the i1 true as -1.
	if Is(op, Converts|Casts) && op.Results[0].Type.Element() == narrow || narrow == "i1" && op.Dialect() == "arith" {
		return false
	}
	return !op.Custom() && slices.Contains(widthFree, op.Name) || ConstantAttr(op) != ""
}

// widthFree lists the ops that compute the same numbers in any integer type that holds their operands.
var widthFree = strings.Fields(`arith.divsi arith.remsi arith.ceildivsi arith.floordivsi arith.maxsi arith.minsi arith.extsi
	func.call func.return tensor.cast tensor.empty tosa.clamp tosa.cast tosa.maximum tosa.minimum vector.print`)

// operators has what an op is in an affine expression, as far as its range goes.
var operators = map[string]string{
	"arith.addi": "+", "index.add": "+", "arith.subi": "-", "index.sub": "-",
	"arith.muli": "*", "index.mul": "*", "arith.remui": "mod", "index.remu": "mod",
}

// ranges remembers the intervals of values.
type ranges map[*value]interval

func (r ranges) of(v *value) interval {
	if known, ok := r[v]; ok {
		return known
	}
	r[v] = anything // in case the value feeds itself
	r[v] = r.compute(v)
	return r[v]
}

func (r ranges) compute(v *value) interval {
	if ints, ok := ConstantInts(v); ok && len(ints) == 1 {
		return interval{float64(ints[0]), float64(ints[0])}
	}
	if o := v.Def; o != nil {
		if operator := operators[o.Name]; operator != "" && !o.Custom() && len(o.Operands) == 2 {
			return r.of(o.Operands[0]).apply(operator, r.of(o.Operands[1]))
		}
		if o.Name == "affine.apply" && !o.Custom() {
			if indices := r.indices(o); len(indices) == 1 {
				return indices[0]
			}
		}
		return anything
	}
	if v.Owner == nil || v.Owner.Parent == nil {
		return anything
	}
	loop := v.Owner.Parent.Parent
	if bounds := about(loop).bounds; bounds != nil {
		if lower, upper, step, ok := bounds(loop, slices.Index(v.Owner.Args, v)); ok && step > 0 && upper > lower {
			return interval{float64(lower), float64(lower + (upper-lower-1)/step*step)}
		}
	}
	return anything
}

// indices returns the ranges of the indices of a load or store, or of the results of an affine map.
func (r ranges) indices(o *op) []interval {
	var indices []interval
	if !Is(o, mapped) {
		for _, v := range o.Operands[min(about(o).buffer+1, len(o.Operands)):] {
			indices = append(indices, r.of(v))
		}
		return indices
	}
	m, _ := MapOf(o)
	variable := map[string]interval{}
	for i, name := range m.inputs() {
		variable[name] = r.of(o.Operands[len(o.Operands)-m.Dims-m.Symbols+i])
	}
	for _, result := range m.Results {
		indices = append(indices, rangeOf(result, variable))
	}
	return indices
}

func (r ranges) outOfBounds(o *op) bool {
	shape, _ := o.Operands[about(o).buffer].Type.Shaped()
	for i, index := range r.indices(o) {
		if i < len(shape.Dims) && index.bounded() && (index.low < 0 || shape.Dims[i] != mlirtext.Dynamic && index.high >= float64(shape.Dims[i])) {
			return true
		}
	}
	return false
}
