package eval

import (
	"math"
	"math/bits"
)

var mathOps = table{
	"math.absf": lanewise(unary(math.Abs)), "math.sqrt": lanewise(squareRoot),
	"math.floor": lanewise(unary(math.Floor)), "math.ceil": lanewise(unary(math.Ceil)), "math.trunc": lanewise(unary(math.Trunc)),
	"math.round": lanewise(unary(math.Round)), "math.roundeven": lanewise(unary(math.RoundToEven)),
	"math.copysign": lanewise(fastMath(copySign)),
	"math.fma":      lanewise(fastMath(fusedMultiplyAdd)),

	"math.exp": library(math.Exp), "math.exp2": library(math.Exp2), "math.expm1": library(math.Expm1),
	"math.log": library(math.Log), "math.log2": library(math.Log2), "math.log10": library(math.Log10), "math.log1p": library(math.Log1p),
	"math.sin": library(math.Sin), "math.cos": library(math.Cos), "math.tan": library(math.Tan),
	"math.asin": library(math.Asin), "math.acos": library(math.Acos), "math.atan": library(math.Atan),
	"math.sinh": library(math.Sinh), "math.cosh": library(math.Cosh), "math.tanh": library(math.Tanh),
	"math.asinh": library(math.Asinh), "math.acosh": library(math.Acosh), "math.atanh": library(math.Atanh),
	"math.erf": library(math.Erf), "math.erfc": library(math.Erfc), "math.cbrt": library(math.Cbrt), "math.rsqrt": library(inverseRoot),
	"math.atan2": lanewise(approximated(math.Atan2)), "math.powf": lanewise(power), "math.fpowi": lanewise(powerOfInteger),

	"math.isnan":    classify(math.IsNaN),
	"math.isinf":    classify(func(x float64) bool { return math.IsInf(x, 0) }),
	"math.isfinite": classify(func(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }),

	"math.absi":  lanewise(integer(func(n *node, a, _ uint64) uint64 { return uint64(max(n.from.signed(a), -n.from.signed(a))) })),
	"math.ctlz":  lanewise(leadingZeros),
	"math.cttz":  lanewise(integer(func(n *node, a, _ uint64) uint64 { return uint64(min(bits.TrailingZeros64(a), n.from.Bits)) })),
	"math.ctpop": lanewise(integer(func(_ *node, a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) })),
	"math.ipowi": lanewise(integer(integerPower)),
}

var (
	power        = approximated(math.Pow)
	leadingZeros = integer(func(n *node, a, _ uint64) uint64 { return uint64(n.from.Bits - bits.Len64(a)) })
)

func fusedMultiplyAdd(n *node, a, b, c cell) cell {
	result := n.compute(math.FMA, a, b, c)
	if rule := n.reordering(); rule != "" {
		return n.either(result, n.addInAnyOrder(n.fusable(a, b, rule), c, rule), rule)
	}
	return result
}

func inverseRoot(x float64) float64 { return 1 / math.Sqrt(x) }

// The errors, in roundings, that a good library stays within, and that one may have under afn.
const libraryRoundings, approximateRoundings = 8, 1 << 12

// approximated is a function whose last bits depend on who computes it.
func approximated(f func(x, y float64) float64) scalarOp {
	three := func(x, y, _ float64) float64 { return f(x, y) }
	return fastMath(func(n *node, a, b, _ cell) cell {
		if n.has(approximate) {
			return n.inexact(three, a, b, min(approximateRoundings, 1/n.to.epsilon()/16), "the flag afn on %s allows an approximation")
		}
		return n.inexact(three, a, b, libraryRoundings, "%s need not be rounded correctly")
	})
}

func libraryOp(f func(x float64) float64) scalarOp {
	return approximated(func(x, _ float64) float64 { return f(x) })
}

func library(f func(x float64) float64) rule { return lanewise(libraryOp(f)) }

var exactRoot, approximateRoot = unary(math.Sqrt), libraryOp(math.Sqrt)

func squareRoot(n *node, a, b, c cell) cell {
	if n.has(approximate) {
		return approximateRoot(n, a, b, c)
	}
	return exactRoot(n, a, b, c)
}

func copySign(n *node, a, b, _ cell) cell {
	result := n.compute(func(x, y, _ float64) float64 { return math.Copysign(x, y) }, a, b, cell{})
	if math.IsNaN(b.float()) {
		return n.either(result, n.negated(result), openNaN+", and %s reads the sign")
	}
	return result
}

func powerOfInteger(n *node, a, b, c cell) cell {
	t, _ := numberOf(n.Operands[1].Type)
	exponent := float64(t.signed(b.bits))
	result := power(n, a, n.madeOf(floatCell(exponent), b.mark), c)
	if result.slack == 0 {
		return result
	}
	return n.loosened(result, math.Abs(exponent*result.float())*n.to.epsilon(), "%s may multiply in any order")
}

func classify(is func(x float64) bool) rule {
	return lanewise(func(n *node, a, _, _ cell) cell {
		return n.decide(func(x, _ float64) bool { return is(x) }, a, cell{})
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
