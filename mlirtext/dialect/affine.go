package dialect

import (
	"slices"
	"strconv"

	"mlir-reduce-diff/mlirtext"
)

var affineOps = map[string]facts{
	"affine.for": {
		traits: Sequential | affineLoop, numbers: []NumberAttr{{Name: "step", Nonzero: true}},
		entry: func(o *op, index func(int) *value) []*value {
			inits, _ := segment(o, 2)
			lower, _ := constantBound(o, "lowerBoundMap")
			return append([]*value{index(lower)}, inits...)
		},
		carried: func(o *op) []Slot {
			_, firstInit := segment(o, 2)
			return loopSlots(o, firstInit)
		},
		bounds: func(o *op, arg int) (lower, upper, step int, ok bool) {
			lower, upper, ok = LoopBounds(o)
			return lower, upper, intsAttr(o, "step")[0], ok && arg == 0
		},
		shorten: func(o *op, from, to int) {
			if upper, ok := constantBound(o, "upperBoundMap"); ok && upper > to && upper <= from {
				setConstantBound(o, "upperBoundMap", to)
			}
		},
	},
	"affine.if":                        {traits: Sequential | OptionalElse, carried: branchSlots},
	"affine.parallel":                  {traits: Sequential | parallel},
	"affine.load affine.vector_load":   {traits: Loads | mapped},
	"affine.store affine.vector_store": {traits: Stores | mapped, buffer: 1, writes: operandAt(1)},
	"affine.apply":                     {traits: mapped},
	"affine.min affine.max":            {traits: mapped},
}

// NeedsAffineIndex reports whether op takes v as a dimension or a symbol of an affine map or set. It knows custom form.
func NeedsAffineIndex(op *mlirtext.Op, v *mlirtext.Value) bool {
	if v.Type != "index" || op.Dialect() != "affine" || EndsBlock(op) {
		return false
	}
	return slices.Contains(op.Operands, v) && (!Is(op, Stores) || slices.Contains(op.Operands[1:], v))
}

// IsAffineIndex reports whether v is known to do where [NeedsAffineIndex] holds.
func IsAffineIndex(v *mlirtext.Value) bool {
	return isConstant(v) || v.Owner != nil && v.Owner.Parent != nil && Is(v.Owner.Parent.Parent, affineLoop)
}

// LoopBounds returns the bounds of a loop that holds both as numbers in its attributes, as an affine.for may.
func LoopBounds(op *mlirtext.Op) (lower, upper int, ok bool) {
	if !Is(op, affineLoop) {
		return 0, 0, false
	}
	lower, okLower := constantBound(op, "lowerBoundMap")
	upper, okUpper := constantBound(op, "upperBoundMap")
	return lower, upper, okLower && okUpper
}

// SetLoopBounds changes the bounds of a loop that has [LoopBounds].
func SetLoopBounds(op *mlirtext.Op, lower, upper int) {
	setConstantBound(op, "lowerBoundMap", lower)
	setConstantBound(op, "upperBoundMap", upper)
}

// constantBound returns a bound of an affine.for that is a number.
func constantBound(o *op, attr string) (int, bool) {
	m, ok := parseAffineMap(o.Attr(attr))
	if !ok || len(m.Results) != 1 {
		return 0, false
	}
	n, err := strconv.Atoi(m.Results[0])
	return n, err == nil && m.Dims+m.Symbols == 0
}

func setConstantBound(o *op, attr string, n int) {
	o.SetAttr(attr, AffineMap{Results: []string{strconv.Itoa(n)}}.String())
}
