package eval

import (
	"math"

	"mlir-reduce-diff/mlirtext/dialect"
)

// combiner is a kind of reduction or of atomic update.
type combiner struct {
	combine scalarOp
	neutral func(number) cell // nil if there is none
}

func neutralInt(f func(t number) int64) func(number) cell {
	return func(t number) cell { return cell{bits: uint64(f(t)) & t.mask()} }
}

func always(x int64) func(number) cell { return neutralInt(func(number) int64 { return x }) }

func neutralFloat(x float64) func(number) cell { return func(number) cell { return floatCell(x) } }

// combiners goes by the names that arith and vector give them.
var combiners = byName(map[string]combiner{
	"addi": {addInts, always(0)}, "muli": {multiplyInts, always(1)},
	"andi and": {and, always(-1)}, "ori or": {or, always(0)}, "xori xor": {xor, always(0)},
	"maxs maxsi": {maxSigned, neutralInt(number.least)}, "mins minsi": {minSigned, neutralInt(number.greatest)},
	"maxu maxui": {maxUnsigned, always(0)}, "minu minui": {minUnsigned, always(-1)},
	"addf": {addFloats, neutralFloat(0)}, "mulf": {multiplyFloats, neutralFloat(1)},
	"maximumf": {maximum, neutralFloat(math.Inf(-1))}, "minimumf": {minimum, neutralFloat(math.Inf(1))},
	"maxnumf": {maxNumber, neutralFloat(math.NaN())}, "minnumf": {minNumber, neutralFloat(math.NaN())},
	"assign": {combine: func(_ *node, _, b, _ cell) cell { return b }},
})

func combinerFor(n *node, name string) combiner {
	if n.to.boxes == nil || name == "assign" {
		return combiners[name]
	}
	if wideCombiners[name] == nil {
		n.cannotFollow("%s is not followed on %s", n.Name, n.to.name)
	}
	return combiner{combine: wideCombiners[name]}
}

// vectorKind returns the combiner that the attribute "kind" of a vector op names.
func vectorKind(n *node) combiner {
	name := keyword(n.Attr("kind"))
	if name == "" {
		name = "add"
	}
	if (name == "add" || name == "mul") && n.to.Float {
		name += "f"
	} else if name == "add" || name == "mul" {
		name += "i"
	}
	return combinerFor(n, name)
}

// atomicName returns the name of a kind of atomic update.
func atomicName(n *node, kind int) string {
	name := dialect.AtomicKinds(n.m.Release)[kind]
	if n.m.Release == 0 && name != dialect.AtomicKinds(math.MaxInt)[kind] {
		n.cannotFollow("the kind of %s depends on the release, which is not known", n.Name)
	}
	return name
}
