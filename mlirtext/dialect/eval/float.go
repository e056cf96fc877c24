package eval

import (
	"cmp"
	"math"
	"math/big"
)

// The ops of arith on floats.
var floatOps = table{
	"arith.addf": lanewise(addFloats), "arith.subf": lanewise(fastMath(subtractFloats)), "arith.mulf": lanewise(multiplyFloats),
	"arith.divf":     lanewise(fastMath(divideFloats)),
	"arith.remf":     lanewise(binary(math.Mod)),
	"arith.negf":     lanewise(fastMath(func(n *node, a, _, _ cell) cell { return n.negated(a) })),
	"arith.maximumf": lanewise(maximum), "arith.minimumf": lanewise(minimum),
	"arith.maxnumf": lanewise(maxNumber), "arith.minnumf": lanewise(minNumber),
	"arith.cmpf": lanewise(compareFloats),

	"arith.extf": lanewise(resize), "arith.truncf": truncateFloat,
	"arith.sitofp": lanewise(fromInteger(signedBig)), "arith.uitofp": lanewise(fromInteger(unsignedBig)),
	"arith.fptosi": lanewise(toInteger(true)), "arith.fptoui": lanewise(toInteger(false)),
	"arith.bitcast": lanewise(bitcast),
}

var (
	addFloats      = fastMath(addInOrder)
	multiplyFloats = fastMath(multiplyInOrder)
	resize         = unary(func(x float64) float64 { return x })
	maximum        = binary(math.Max)
	minimum        = binary(math.Min)
	maxNumber      = ofTwoZeros(ignoringNaN(math.Max))
	minNumber      = ofTwoZeros(ignoringNaN(math.Min))
)

func unary(f func(x float64) float64) scalarOp {
	return binary(func(x, _ float64) float64 { return f(x) })
}

func binary(f func(x, y float64) float64) scalarOp {
	three := func(x, y, _ float64) float64 {
		// Go's own minimum and maximum let an infinity win over a NaN.
		if result := f(x, y); !math.IsInf(result, 0) || !math.IsNaN(x) && !math.IsNaN(y) {
			return result
		}
		return math.NaN()
	}
	return fastMath(func(n *node, a, b, _ cell) cell { return n.compute(three, a, b, cell{}) })
}

func ignoringNaN(f func(x, y float64) float64) scalarOp {
	three := func(x, y, _ float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return f(x, y)
	}
	return fastMath(func(n *node, a, b, _ cell) cell { return n.compute(three, a, b, cell{}) })
}

// ofTwoZeros lets a minimum or a maximum take either of 0 and -0.
func ofTwoZeros(f scalarOp) scalarOp {
	return func(n *node, a, b, c cell) cell {
		result := f(n, a, b, c)
		if a.float() == b.float() && a.bits != b.bits {
			return n.eitherZero(result, "%s may return either of 0 and -0")
		}
		return result
	}
}

// fastMath adds to an operation what nnan, ninf and nsz mean.
func fastMath(f scalarOp) scalarOp {
	return func(n *node, a, b, c cell) cell {
		if n.flags == 0 {
			return f(n, a, b, c)
		}
		if n.has(noSignedZeros) {
			a, b = n.eitherZero(a, nsz), n.eitherZero(b, nsz)
		}
		result := f(n, a, b, c)
		if n.has(noSignedZeros) {
			result = n.eitherZero(result, nsz)
		}
		return checkFinite(n, result, a, b, c, result)
	}
}

const nsz = "the flag nsz on %s makes the sign of a zero insignificant"

func checkFinite(n *node, result cell, floats ...cell) cell {
	for _, c := range floats {
		switch x := c.float(); {
		case result.mark >= opaque:
		case n.has(noNaNs) && math.IsNaN(x):
			return n.poisoned(Poison, "meets a NaN under nnan, which gives poison")
		case n.has(noInfinities) && math.IsInf(x, 0):
			return n.poisoned(Poison, "meets %v under ninf, which gives poison", x)
		}
	}
	return result
}

// reordering returns the rule, if there is one, under which the op's floats may be combined in another order.
func (n *node) reordering() string {
	switch m := n.m; {
	case n.has(reassociate):
		return "the flag reassoc on %s allows any order of the operations"
	case m.unordered != nil:
		return m.unordered.Name + " may reduce by %s in any order"
	case m.Reassociation != "" && n.Name == "vector.reduction":
		return "the option " + m.Reassociation + " allows any order of the operations of %s"
	}
	return ""
}

func addInOrder(n *node, a, b, _ cell) cell {
	if rule := n.reordering(); rule != "" {
		return n.addInAnyOrder(a, b, rule)
	}
	return n.compute(func(x, y, _ float64) float64 { return x + y }, a, b, cell{})
}

func subtractFloats(n *node, a, b, c cell) cell {
	return addInOrder(n, a, n.negated(b), c)
}

func multiplyInOrder(n *node, a, b, _ cell) cell {
	switch rule := n.reordering(); {
	case rule != "":
		return n.multipliedInAnyOrder(n.fusable(a, b, rule), n.m.factorsOf(a), n.m.factorsOf(b), rule)
	case n.has(contract):
		return n.fusable(a, b, "the flag contract on %s lets it be fused with an addition")
	}
	return n.compute(func(x, y, _ float64) float64 { return x * y }, a, b, cell{})
}

func divideFloats(n *node, a, b, _ cell) cell {
	quotient := n.compute(func(x, y, _ float64) float64 { return x / y }, a, b, cell{})
	if math.Abs(b.float()) <= b.slack && !n.m.choicesOf(b).complete {
		quotient = n.madeOf(quotient, max(a.mark, b.mark))
	}
	const rule = "the fast-math flags on %s allow a multiplication by the reciprocal"
	if x := math.Abs(quotient.float()); n.has(reciprocal|reassociate) && x < math.Inf(1) {
		quotient = n.loosened(quotient, 4*n.to.epsilon()*x, rule)
	}
	if !n.has(reassociate) {
		return quotient
	}
	divisor := n.m.factorsOf(b)
	divisor.greatest, divisor.least = -divisor.least, -divisor.greatest
	return n.multipliedInAnyOrder(quotient, n.m.factorsOf(a), divisor, rule)
}

// floatPredicates has the outcomes that each predicate of arith.cmpf accepts, in the order of their numbers.
var floatPredicates = [...]int{
	0, equal, greater, greater | equal, less, less | equal, less | greater, less | greater | equal,
	unordered | equal, unordered | greater, unordered | greater | equal, unordered | less, unordered | less | equal,
	unordered | less | greater, unordered, unordered | less | greater | equal,
}

func compareFloats(n *node, a, b, _ cell) cell {
	return checkFinite(n, n.compare(floatPredicates[n.int("predicate")], a, b), a, b)
}

// compare returns whether the outcome of comparing two floats is among some.
func (n *node) compare(accepted int, a, b cell) cell {
	test := func(x, y float64) bool {
		if math.IsNaN(x) || math.IsNaN(y) {
			return accepted&unordered != 0
		}
		return accepted&(less<<(cmp.Compare(x, y)+1)) != 0
	}
	if len(n.Operands) == 2 && n.Operands[0] == n.Operands[1] {
		return n.decide(func(x, _ float64) bool { return test(x, x) }, a, cell{})
	}
	result, worst := n.decide(test, a, b), max(a.mark, b.mark)
	// Ranges that overlap may be equal, though none of their ends are.
	if slack := a.slack + b.slack; result.mark == 0 && slack > 0 && distance(a.float(), b.float()) <= slack &&
		(!n.m.choicesOf(a).complete || !n.m.choicesOf(b).complete) {
		return n.oneOfType(int32Type, result.bits, exactly(truth(accepted&equal != 0)), n.m.ruleOf(worst))
	}
	return result
}

func truncateFloat(n *node) {
	if n.HasAttr("roundingmode") {
		giveUp("arith.truncf is not followed with a rounding mode")
	}
	lanewise(resize)(n)
}

func fromInteger(read func(number, uint64) *big.Int) scalarOp {
	return func(n *node, a, _, _ cell) cell {
		return n.converted(func(bits uint64) uint64 {
			x, _ := new(big.Float).SetPrec(uint(mantissaBits[n.to.name])).SetInt(read(n.from, bits)).Float64()
			return math.Float64bits(n.to.round(x))
		}, a)
	}
}

func toInteger(signed bool) scalarOp {
	return func(n *node, a, _, _ cell) cell {
		least, limit := 0.0, math.Ldexp(1, n.to.Bits)
		if signed {
			least, limit = -limit/2, limit/2
		}
		if x := math.Trunc(a.float()); a.mark < opaque && !(least <= x && x < limit) {
			return n.poisoned(Cast, "casts %g to an %s, which cannot hold it, and that gives poison", a.float(), n.to.name)
		}
		return n.rounded(func(x float64) int64 {
			if x = max(least, min(x, math.Nextafter(limit, 0))); x < 0 {
				return int64(x)
			}
			return int64(uint64(x))
		}, a)
	}
}
