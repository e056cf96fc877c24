package eval

import (
	"math"
	"math/big"
	"strings"
)

// The elementwise ops of StableHLO, and its control flow. An integer without a sign in its type is signed, and overflow wraps around.
// Where the specification leaves a result to the implementation, none is wrong.
var stablehloOps = func() table {
	ops := table{
		"stablehlo.constant":             constant,
		"stablehlo.optimization_barrier": func(n *node) { n.set(n.argsFrom(0)...) },

		"stablehlo.add":       lanewise(addAny),
		"stablehlo.subtract":  lanewise(byType(subtractInts, subtractFloats)),
		"stablehlo.multiply":  lanewise(byType(multiplyInts, multiplyFloats)),
		"stablehlo.divide":    lanewise(byType(quotientOrUnknown((*big.Int).Quo), divideFloats)),
		"stablehlo.remainder": lanewise(byType(quotientOrUnknown((*big.Int).Rem), fastMath(floatRemainder))),
		"stablehlo.negate":    lanewise(byType(integer(func(_ *node, a, _ uint64) uint64 { return -a }), negateFloat)),
		"stablehlo.abs":       perType(mathOps["math.absi"], mathOps["math.absf"]),
		"stablehlo.sign":      lanewise(byType(integer(signOfInteger), unary(signOfFloat))),
		"stablehlo.maximum":   lanewise(greaterOf), "stablehlo.minimum": lanewise(lesserOf),
		"stablehlo.clamp": broadcasting(3, func(n *node, low, x, high cell) cell {
			return lesserOf(n, greaterOf(n, x, low, cell{}), high, cell{})
		}),

		"stablehlo.and":                    lanewise(and),
		"stablehlo.or":                     lanewise(or),
		"stablehlo.xor":                    lanewise(xor),
		"stablehlo.not":                    lanewise(complement),
		"stablehlo.shift_left":             lanewise(integer(func(_ *node, a, b uint64) uint64 { return a << b })),
		"stablehlo.shift_right_logical":    lanewise(integer(func(_ *node, a, b uint64) uint64 { return a >> b })),
		"stablehlo.shift_right_arithmetic": lanewise(integer(func(n *node, a, b uint64) uint64 { return uint64(n.to.signed(a) >> b) })),
		"stablehlo.popcnt":                 mathOps["math.ctpop"],
		"stablehlo.count_leading_zeros":    mathOps["math.ctlz"],

		"stablehlo.floor": mathOps["math.floor"], "stablehlo.ceil": mathOps["math.ceil"],
		"stablehlo.round_nearest_afz": mathOps["math.round"], "stablehlo.round_nearest_even": mathOps["math.roundeven"],
		"stablehlo.is_finite": mathOps["math.isfinite"],
		"stablehlo.sqrt":      lanewise(approximateRoot),
		"stablehlo.power":     perType(func(n *node) { n.skip("a power of integers is not followed") }, lanewise(power)),
		"stablehlo.logistic":  lanewise(approximated(logistic)),
		"chlo.square":         lanewise(func(n *node, a, _, _ cell) cell { return byType(multiplyInts, multiplyFloats)(n, a, a, cell{}) }),

		"stablehlo.compare": compareTensors,
		"stablehlo.select":  broadcasting(3, choose),
		"stablehlo.convert": lanewise(convertElement),
		"stablehlo.bitcast_convert": func(n *node) {
			if n.from.Bits != n.to.Bits {
				n.cannotFollow("%s is only followed between types of one width", n.Name)
			}
			lanewise(bitcast)(n)
		},

		"stablehlo.return": func(*node) {},
		"stablehlo.if":     tosaOps["tosa.cond_if"],
		"stablehlo.while":  tosaOps["tosa.while_loop"],
	}
	for pair := range strings.FieldsSeq("stablehlo.exponential=exp stablehlo.exponential_minus_one=expm1 stablehlo.log=log " +
		"stablehlo.log_plus_one=log1p stablehlo.sine=sin stablehlo.cosine=cos stablehlo.tan=tan stablehlo.tanh=tanh stablehlo.cbrt=cbrt " +
		"stablehlo.rsqrt=rsqrt stablehlo.atan2=atan2 chlo.erf=erf chlo.erfc=erfc") {
		name, function, _ := strings.Cut(pair, "=")
		ops[name] = approximatedOps["math."+function]
	}
	return ops
}()

func perType(onInts, onFloats rule) rule {
	return func(n *node) {
		if n.from.Float {
			onFloats(n)
		} else {
			onInts(n)
		}
	}
}

// byKind is [byType] with an operation for unsigned integers too. A boolean counts as one.
func byKind(signed, unsigned, float scalarOp) scalarOp {
	return byType(func(n *node, a, b, c cell) cell {
		if n.from.isUnsignedInC() {
			return unsigned(n, a, b, c)
		}
		return signed(n, a, b, c)
	}, float)
}

var (
	greaterOf = byKind(maxSigned, maxUnsigned, ofTwoZeros(maximum))
	lesserOf  = byKind(minSigned, minUnsigned, ofTwoZeros(minimum))
)

// addAny is an or on booleans.
func addAny(n *node, a, b, c cell) cell {
	if n.to.Bits == 1 {
		return or(n, a, b, c)
	}
	return byType(addInts, addFloats)(n, a, b, c)
}

func quotientOrUnknown(f func(z, x, y *big.Int) *big.Int) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 {
		x, y := valueInC(n.from, a), valueInC(n.from, b)
		if b == 0 || !n.from.Unsigned && x.Int64() == n.from.least() && y.Int64() == -1 {
			n.m.raised = n.undocumented(cell{}, "%s divides by zero or overflows, which is left to the implementation").mark
			return 0
		}
		return bitsInC(n.to, f(new(big.Int), x, y))
	})
}

func signOfInteger(n *node, a, _ uint64) uint64 { return uint64(valueInC(n.from, a).Sign()) }

func signOfFloat(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

var directions = map[string]int{
	"EQ": equal, "NE": less | greater | unordered, "LT": less, "LE": less | equal, "GT": greater, "GE": greater | equal,
}

func compareTensors(n *node) {
	_, direction, _ := strings.Cut(keyword(n.Attr("comparison_direction")), " ")
	switch accepted := directions[direction]; {
	case accepted == 0 || strings.Contains(n.Attr("compare_type"), "TOTALORDER"):
		n.skip("the total order of floats is not followed")
	case n.from.Float:
		comparingFloats(accepted)(n)
	default:
		comparingInts(accepted, !n.from.isUnsignedInC())(n)
	}
}

func convertElement(n *node, a, b, c cell) cell {
	const tooLarge = "%s is given a number that its integer cannot hold, which is left to the implementation"
	if n.to.Float || n.to.Bits == 1 || a.mark >= opaque {
		return convertAsC(n, a, b, c)
	}
	if !n.from.Float {
		converted := convertAsC(n, a, b, c)
		if valueInC(n.to, converted.bits).Cmp(valueInC(n.from, a.bits)) != 0 {
			return n.undocumented(cell{bits: converted.bits}, tooLarge)
		}
		return converted
	}
	least, greatest := float64(n.to.least()), float64(n.to.greatest())
	if n.to.Unsigned {
		least, greatest = 0, float64(n.to.mask())
	}
	if x := a.float(); x-a.errorBound > least-1 && x+a.errorBound < greatest+1 {
		return convertAsC(n, a, b, c)
	}
	return n.undocumented(cell{}, tooLarge)
}
