package eval

import (
	"math"
	"math/bits"

	"mlir-reduce-diff/mlirtext/floats"
)

// The ops of math whose results are exact.
var mathOps = table{
	"math.absf": lanewise(absoluteFloat), "math.sqrt": lanewise(squareRoot),
	"math.floor": lanewise(unary(math.Floor)), "math.ceil": lanewise(unary(math.Ceil)), "math.trunc": lanewise(unary(math.Trunc)),
	"math.round": lanewise(unary(math.Round)), "math.roundeven": lanewise(unary(math.RoundToEven)),
	"math.copysign": lanewise(checkingFlags(func(n *node, a, b, _ cell) cell { return n.withSign(math.Copysign, a, b) })),
	"math.fma":      lanewise(fastMath(fusedMultiplyAdd)),
	"math.clampf":   lanewise(clampFloat),

	"math.isnan":    classify(func(_ floats.Format, x float64) bool { return math.IsNaN(x) }),
	"math.isinf":    classify(func(_ floats.Format, x float64) bool { return math.IsInf(x, 0) }),
	"math.isfinite": classify(func(_ floats.Format, x float64) bool { return isFinite(x) }),
	"math.isnormal": classify(func(f floats.Format, x float64) bool { return isFinite(x) && math.Abs(x) >= f.LeastNormal() }),

	"math.absi":  lanewise(integer(func(n *node, a, _ uint64) uint64 { return uint64(max(n.from.signed(a), -n.from.signed(a))) })),
	"math.ctlz":  lanewise(leadingZeros),
	"math.cttz":  lanewise(integer(func(n *node, a, _ uint64) uint64 { return uint64(min(bits.TrailingZeros64(a), n.from.Bits)) })),
	"math.ctpop": lanewise(integer(func(_ *node, a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) })),
	"math.ipowi": lanewise(integer(integerPower)),
}

// The ops of math whose last bits depend on who computes them.
var approximatedOps = func() table {
	ops := table{
		"math.rsqrt":  lanewise(approximated(inverseRoot)),
		"math.atan2":  lanewise(approximated(floats.Atan2)),
		"math.powf":   lanewise(power),
		"math.fpowi":  lanewise(powerOfInteger),
		"math.sincos": twoResults(libraryOp("sin"), libraryOp("cos")),
	}
	for name := range floats.Unary {
		ops["math."+name] = lanewise(libraryOp(name))
	}
	// The dialect defines these as exp(x) - 1 and log(1 + x), and its lowering to LLVM computes them so.
	exp, log, one := libraryOp("exp"), libraryOp("log"), floatCell(1)
	ops["math.expm1"] = orAsDefined("expm1", func(n *node, x cell) cell {
		return subtractFloats(n, exp(n, x, cell{}, cell{}), one, cell{})
	})
	ops["math.log1p"] = orAsDefined("log1p", func(n *node, x cell) cell { return log(n, addFloats(n, one, x, cell{}), cell{}, cell{}) })
	return ops
}()

func orAsDefined(name string, definition func(n *node, x cell) cell) rule {
	precise := libraryOp(name)
	return lanewise(func(n *node, x, _, _ cell) cell {
		return n.either(precise(n, x, cell{}, cell{}), definition(n, x), "%s may be computed by the formula that defines it")
	})
}

var (
	absoluteFloat = checkingFlags(func(n *node, a, _, _ cell) cell {
		return n.withSign(func(x, _ float64) float64 { return math.Abs(x) }, a, cell{})
	})
	power        = approximated(floats.Pow)
	leadingZeros = integer(func(n *node, a, _ uint64) uint64 { return uint64(n.from.Bits - bits.Len64(a)) })
)

func fusedMultiplyAdd(n *node, a, b, c cell) cell {
	if n.reordering() != 0 {
		return add(n, multiply(n, a, b, cell{}), c, cell{})
	}
	return n.compute(n.to.format.FMA, a, b, c)
}

func clampFloat(n *node, a, low, high cell) cell {
	if max(low.mark, high.mark) < opaque && low.float() > high.float() {
		return n.poisoned(Poison, "has the minimum %g and the maximum %g, which gives poison", low.float(), high.float())
	}
	return maximum(n, minimum(n, a, high, cell{}), low, cell{})
}

func inverseRoot(x, _ float64) float64 { return 1 / math.Sqrt(x) }

// The errors, in roundings, that a good library stays within, and that one may have under afn.
const libraryRoundings, approximateRoundings = 8, 1 << 12

// approximated is a function whose last bits depend on who computes it.
func approximated(f func(x, y float64) float64) scalarOp {
	return fastMath(func(n *node, a, b, _ cell) cell { return n.approximate(n.apply(f, a, b), a) })
}

// apply computes a function of the library.
// Under reassoc its operands may be rounded together with others, as in exp(a + b) for exp(a) * exp(b).
func (n *node) apply(f func(x, y float64) float64, a, b cell) cell {
	if n.has(reassociate) {
		const rule = "the flag reassoc on %s allows any algebraically equal form"
		a, b = n.approximately(a, n.roundings(2, a), rule), n.approximately(b, n.roundings(2, b), rule)
	}
	return n.compute(func(x, y, _ float64) float64 { return f(x, y) }, a, b, cell{})
}

// approximate gives the result of a function the error that a library may have.
func (n *node) approximate(result, argument cell) cell {
	format := n.to.format
	count, rule := float64(libraryRoundings), "%s need not be rounded correctly"
	switch {
	case n.granted&approximate != 0 && isFinite(result.float()): // a polynomial is no better where the function is near zero
		const polynomialRoundings = 64
		size := math.Abs(result.float()) + min(1, math.Abs(argument.float()))
		return n.approximately(result, polynomialRoundings*format.Epsilon()*size, n.ruleOf(approximate, rule))
	case n.has(approximate):
		count = max(count, min(approximateRoundings, 1/format.Epsilon()/16))
		rule = "the flag afn on %s allows an approximation"
	case isSpecial(argument) && isSpecial(result), math.IsNaN(result.float()): // C fixes cases such as exp(0) and log(1)
		return result
	case format == floats.F64:
		count *= 2 // our own is no better
	}
	if result.float() == 0 && argument.float() != 0 {
		return n.approximately(result, count*format.Least(), rule)
	}
	return n.approximately(result, n.roundings(count, result), rule)
}

func isSpecial(c cell) bool {
	size := math.Abs(c.float())
	return c.errorBound == 0 && (size == 0 || size == 1 || math.IsInf(size, 0))
}

func libraryOp(name string) scalarOp {
	f := libraryFunction(name)
	return fastMath(func(n *node, a, _, _ cell) cell { return n.approximate(f(n, a), a) })
}

// libraryFunction returns a function of one float, without the error of its own.
func libraryFunction(name string) func(n *node, a cell) cell {
	f := floats.Unary[name]
	return func(n *node, a cell) cell {
		result := n.apply(func(x, _ float64) float64 { return f(x) }, a, cell{})
		if a.mark.class() != loose || a.errorBound == 0 {
			return result
		}
		// The ends of a range say nothing of a periodic function between them.
		switch x := a.float(); {
		case name == "sin" || name == "cos":
			return n.widened(result, min(a.errorBound*a.errorBound, 2), a.mark)
		case name == "tan" && (a.errorBound > 1 || f(x-a.errorBound) > f(x+a.errorBound)):
			return n.m.madeOf(result, a.mark)
		}
		return result
	}
}

var exactRoot, approximateRoot = unary(math.Sqrt), approximated(func(x, _ float64) float64 { return math.Sqrt(x) })

func squareRoot(n *node, a, b, c cell) cell {
	if n.has(approximate | reassociate) {
		return approximateRoot(n, a, b, c)
	}
	return exactRoot(n, a, b, c)
}

func powerOfInteger(n *node, a, b, c cell) cell {
	const rule = "%s may multiply in any order"
	exponent, _ := signedBig(n.typeOf(1), b.bits).Float64()
	result := power(n, a, n.m.madeOf(floatCell(exponent), b.mark), c)
	switch size := math.Abs(result.float()); {
	case isSpecial(a) || exponent == 0 || exponent == 1:
		return result
	case size < n.to.format.LeastNormal(): // the reciprocal of a power that has overflowed
		return n.approximately(result, n.to.format.LeastNormal(), rule)
	}
	return n.approximately(result, n.roundings(math.Abs(exponent), result), rule)
}

func classify(is func(f floats.Format, x float64) bool) rule {
	return lanewise(func(n *node, a, _, _ cell) cell {
		return checkFinite(n, n.classified(func(x float64) bool { return is(n.from.format, x) }, a), a)
	})
}

func integerPower(n *node, a, b uint64) uint64 {
	if base := n.from.signed(a); n.from.signed(b) < 0 {
		if base == 0 {
			n.failAfter(Division, "raises 0 to the power %d, which divides by zero", n.from.signed(b))
		}
		if base != 1 && base != -1 {
			return 0
		}
	}
	result := uint64(1)
	for ; b != 0; a, b = a*a, b>>1 {
		if b&1 != 0 {
			result *= a
		}
	}
	return result
}
