package eval

import (
	"math"
	"math/big"

	"mlir-reduce-diff/mlirtext/floats"
)

// The ops of arith on floats.
var floatOps = table{
	"arith.addf": lanewise(addFloats), "arith.subf": lanewise(subtractFloats),
	"arith.mulf": lanewise(multiplyFloats), "arith.divf": lanewise(divideFloats),
	"arith.remf":     lanewise(fastMath(floatRemainder)),
	"arith.negf":     lanewise(negateFloat),
	"arith.maximumf": lanewise(maximum), "arith.minimumf": lanewise(minimum),
	"arith.maxnumf": lanewise(maxNumber), "arith.minnumf": lanewise(minNumber),
	"arith.cmpf": lanewise(compareFloats),

	"arith.extf": lanewise(resize), "arith.truncf": truncateFloat,
	"arith.sitofp": lanewise(fromInteger(signedBig)), "arith.uitofp": lanewise(fromInteger(unsignedBig)),
	"arith.fptosi": lanewise(toInteger(true)), "arith.fptoui": lanewise(toInteger(false)),
	"arith.bitcast": lanewise(bitcast),
}

var (
	addFloats      = fastMath(add)
	subtractFloats = fastMath(func(n *node, a, b, c cell) cell { return add(n, a, negated(b), c) })
	multiplyFloats = fastMath(multiply)
	divideFloats   = fastMath(divide)
	negateFloat    = checkingFlags(func(_ *node, a, _, _ cell) cell { return negated(a) })
	resize         = unary(func(x float64) float64 { return x })
	maximum        = binaryOp(func(x, y float64) float64 { return max(x, y) })
	minimum        = binaryOp(func(x, y float64) float64 { return min(x, y) })
	maxNumber      = ofTwoZeros(ignoringNaN(func(x, y float64) float64 { return max(x, y) }))
	minNumber      = ofTwoZeros(ignoringNaN(func(x, y float64) float64 { return min(x, y) }))
)

func unary(f func(x float64) float64) scalarOp {
	return binaryOp(func(x, _ float64) float64 { return f(x) })
}

func binaryOp(f func(x, y float64) float64) scalarOp {
	three := func(x, y, _ float64) float64 { return f(x, y) }
	return fastMath(func(n *node, a, b, _ cell) cell { return n.compute(three, a, b, cell{}) })
}

func ignoringNaN(f func(x, y float64) float64) scalarOp {
	ignoring := binaryOp(func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return f(x, y)
	})
	signals := func(c cell) bool { return math.IsNaN(c.float()) && c.bits&quietBit == 0 }
	return func(n *node, a, b, c cell) cell {
		result := ignoring(n, a, b, c)
		if signals(a) || signals(b) {
			return n.either(result, floatCell(math.NaN()), "%s may or may not ignore a signalling NaN")
		}
		return result
	}
}

// ofTwoZeros lets a minimum or a maximum take either of 0 and -0.
func ofTwoZeros(f scalarOp) scalarOp {
	return func(n *node, a, b, c cell) cell {
		result := f(n, a, b, c)
		if a.float() == 0 && b.float() == 0 && (a.bits != b.bits || max(a.mark, b.mark) != 0) {
			return n.eitherSign(result, "%s may return either of 0 and -0")
		}
		return result
	}
}

func sum(x, y, _ float64) float64      { return x + y }
func product(x, y, _ float64) float64  { return x * y }
func quotient(x, y, _ float64) float64 { return x / y }

func add(n *node, a, b, _ cell) cell {
	m, cause := n.m, n.reordering()
	// An infinity or a NaN that is given as such ends up in the sum in any order.
	decides := func(c cell) bool { return !isFinite(c.float()) && c.detail == 0 }
	switch {
	case cause == 0, decides(a), decides(b):
		return n.compute(sum, a, b, cell{})
	case m.sample == nil:
		return n.reassociated(n.compute(sum, a, b, cell{}), m.formOf(a).plus(m.formOf(b)), cause)
	case a.float() == 0 || b.float() == 0:
		return n.compute(sum, a, b, cell{})
	}
	// Another form rounds other partial results, which are as large as the terms, even where those cancel.
	noise := m.sample.noise(n.to.format.Epsilon() * max(math.Abs(a.float()), math.Abs(b.float())))
	total, lost := floats.TwoSum(a.float(), b.float())
	if !isFinite(total) {
		return n.compute(sum, a, b, cell{})
	}
	return n.compute(sum, floatCell(total), floatCell(lost+noise), cell{})
}

func multiply(n *node, a, b, _ cell) cell {
	result := n.compute(product, a, b, cell{})
	if n.has(contract) && n.to.format == floats.F64 && isFinite(a.float()+b.float()) &&
		math.FMA(a.float(), b.float(), -result.float()) != 0 {
		result.detail = unrounded
	}
	switch m, cause := n.m, n.reordering(); {
	case cause == 0:
		return result
	case m.sample == nil:
		return n.reassociated(result, m.formOf(a).times(m.formOf(b)), cause)
	}
	return n.perturbed(result, 2)
}

func divide(n *node, a, b, _ cell) cell {
	rule := n.ruleOf(reciprocal, "the flag arcp on %s allows a multiplication by the reciprocal")
	m, result := n.m, n.compute(quotient, a, b, cell{})
	switch cause := n.reordering(); {
	case cause == 0 && !n.has(reciprocal):
		return result
	case m.sample != nil && m.sample.departs():
		return n.compute(product, a, n.compute(quotient, floatCell(1), b, cell{}), cell{})
	case m.sample != nil:
		return n.perturbed(result, reciprocalRoundings)
	case cause != 0:
		return n.reassociated(result, m.formOf(a).times(m.reciprocalOf(b)), cause)
	}
	format := n.to.format
	switch inverse := math.Abs(format.Round(1 / b.float())); {
	case b.float() == 0 || !isFinite(b.float()) || math.IsNaN(result.float()):
		return result
	case inverse < format.LeastNormal() || !isFinite(inverse):
		return n.anything(result, rule)
	}
	return n.approximately(result, n.roundings(2*reciprocalRoundings, result), rule)
}

// roundings returns what so many can do to a result.
func (n *node) roundings(count float64, result cell) float64 {
	if result.float() == 0 && result.mark == 0 || !isFinite(result.float()) {
		return 0
	}
	format := n.to.format
	return count * max(format.Epsilon()*(math.Abs(result.float())+result.errorBound), format.Least())
}

// perturbed returns a result of a sample, off by up to so many roundings.
func (n *node) perturbed(result cell, roundings float64) cell {
	result.bits = math.Float64bits(n.round(result.float() + n.m.sample.noise(n.roundings(roundings, result))))
	return result
}

func floatRemainder(n *node, a, b, _ cell) cell {
	result := n.compute(func(x, y, _ float64) float64 { return math.Mod(x, y) }, a, b, cell{})
	x, y := math.Abs(a.float()), math.Abs(b.float())
	mayWrap := math.Floor((x-a.errorBound)/(y+b.errorBound)) != math.Floor((x+a.errorBound)/(y-b.errorBound))
	if worst := max(a.mark, b.mark); worst.class() == loose && a.errorBound+b.errorBound > 0 && mayWrap {
		return n.m.madeOf(result, worst)
	}
	return result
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

func truncateFloat(n *node) {
	const toNearestEven = 0
	if n.HasAttr("roundingmode") && n.int("roundingmode") != toNearestEven {
		n.cannotFollow("arith.truncf is not followed with a rounding mode")
	}
	lanewise(resize)(n)
}

func fromInteger(read func(number, uint64) *big.Int) scalarOp {
	return func(n *node, a, _, _ cell) cell {
		if n.has(nonNegative) && a.mark == 0 && signedBig(n.from, a.bits).Sign() < 0 {
			return n.poisoned(Overflow, "converts %d under nneg, which gives poison", signedBig(n.from, a.bits))
		}
		format := n.to.format
		return n.floatOf(func(bits uint64) uint64 {
			x, _ := new(big.Float).SetPrec(uint(format.Precision())).SetInt(read(n.from, bits)).Float64()
			return math.Float64bits(format.Round(x))
		}, a)
	}
}

func toInteger(signed bool) scalarOp {
	return func(n *node, a, _, _ cell) cell {
		least, limit := 0.0, math.Ldexp(1, n.to.Bits)
		if signed {
			least, limit = -limit/2, limit/2
		}
		switch x := math.Trunc(a.float()); {
		case a.mark >= opaque:
			return cell{mark: a.mark}
		case !(least <= x && x < limit) || !isFinite(x):
			return n.poisoned(Cast, "casts %g to an %s, which cannot hold it, and that gives poison", a.float(), n.to.name)
		case n.to.isWide():
			whole, _ := big.NewFloat(x).Int(nil)
			return n.m.madeOf(n.to.wide(whole), a.mark)
		}
		return n.integerOf(func(x float64) int64 {
			x = max(least, min(x, math.Nextafter(limit, 0)))
			if x < 0 {
				return int64(x)
			}
			return int64(uint64(x))
		}, a)
	}
}
