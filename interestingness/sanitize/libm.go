package sanitize

import (
	"math"
	"strings"
)

// mathFunctions holds libm's functions by their names for double. Most are also
// intrinsics of the same name. The transcendental ones are Go's, so they can
// differ from the C library's in the last bits.
var mathFunctions = map[string]*operation{
	"fabs": floatAbs, "copysign": copySign, "fma": fusedMultiplyAdd, "fmod": floatRem, "fmin": minNumber, "fmax": maxNumber,

	"floor": unaryFloat(math.Floor), "ceil": unaryFloat(math.Ceil), "trunc": unaryFloat(math.Trunc), "round": unaryFloat(math.Round),
	"roundeven": unaryFloat(math.RoundToEven), "rint": unaryFloat(math.RoundToEven), "nearbyint": unaryFloat(math.RoundToEven),

	"sqrt": unaryFloat(math.Sqrt), "cbrt": unaryFloat(math.Cbrt), "pow": binaryFloat(power), "hypot": binaryFloat(math.Hypot),
	"exp": unaryFloat(exp), "exp2": unaryFloat(math.Exp2), "expm1": unaryFloat(math.Expm1),
	"exp10": unaryFloat(func(x float64) float64 { return power(10, x) }),
	"log":   unaryFloat(log), "log2": unaryFloat(log2), "log10": positiveNaN(unaryFloat(log10)), "log1p": unaryFloat(math.Log1p),

	"sin": unaryFloat(math.Sin), "cos": unaryFloat(math.Cos), "tan": unaryFloat(math.Tan),
	"asin": positiveNaN(unaryFloat(math.Asin)), "acos": positiveNaN(unaryFloat(acos)),
	"atan": unaryFloat(math.Atan), "atan2": binaryFloat(atan2),
	"sinh": unaryFloat(sinh), "cosh": unaryFloat(cosh), "tanh": unaryFloat(math.Tanh),
	"asinh": unaryFloat(math.Asinh), "acosh": unaryFloat(math.Acosh), "atanh": unaryFloat(math.Atanh),
	"erf": unaryFloat(math.Erf), "erfc": unaryFloat(math.Erfc),
}

// mathFunction finds a function of libm, and the format that it works in.
func mathFunction(name string) (*operation, format) {
	if o := mathFunctions[name]; o != nil {
		return o, double
	}
	return mathFunctions[strings.TrimSuffix(name, "f")], single
}

func unaryFloat(f func(float64) float64) *operation {
	return &operation{arity: 1, floats: true, narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
		return p.number(p.format.working().round(f(p.format.decode(a))), a, 0, 0), fine
	}}
}

// positiveNaN marks a function for which glibc answers a domain error with a positive NaN.
func positiveNaN(o *operation) *operation {
	o.implied = folded
	return o
}

// The functions below stand in where Go's lose more than the last bits.

// exp avoids an early overflow.
func exp(x float64) float64 {
	if x > 700 {
		root := math.Exp(x / 2)
		return root * root
	}
	return math.Exp(x)
}

func sinh(x float64) float64 {
	if math.Abs(x) > 700 {
		return math.Copysign(cosh(x), x)
	}
	return math.Sinh(x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > 700 {
		root := math.Exp(math.Abs(x) / 2)
		return root / 2 * root
	}
	return math.Cosh(x)
}

// log is right for subnormal numbers too.
func log(x float64) float64 {
	if 0 < x && x < 0x1p-1022 {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
}

// log2 keeps its precision near 1.
func log2(x float64) float64 {
	if 0.5 < x && x < 2 {
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}

// log10 is exact for powers of ten.
func log10(x float64) float64 {
	y := log(x) / math.Ln10
	if n := math.Round(y); math.Abs(n) < 300 && math.Pow10(int(n)) == x {
		return n
	}
	return y
}

// acos keeps its precision near 1.
func acos(x float64) float64 { return 2 * math.Atan2(math.Sqrt(1-x), math.Sqrt(1+x)) }

// atan2 keeps the sign of y when y/x underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

// power is right for a subnormal base too.
func power(x, y float64) float64 {
	if 0 < x && x < 0x1p-1022 && math.Abs(y) < 2 {
		return math.Pow(x*0x1p54, y) * math.Pow(0x1p-54, y)
	}
	return math.Pow(x, y)
}
