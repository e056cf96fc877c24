package floats

import "math"

// Unary has the transcendental functions of the C library by their names for double.
// Each is right to within a few units in the last place, which some of Go's own are not.
var Unary = map[string]func(x float64) float64{
	"exp": exp, "exp2": math.Exp2, "expm1": math.Expm1, "exp10": func(x float64) float64 { return Pow(10, x) },
	"log": log, "log2": log2, "log10": log10, "log1p": math.Log1p, "cbrt": math.Cbrt,
	"sin": sin, "cos": cos, "tan": tan, "asin": asin, "acos": acos, "atan": math.Atan,
	"sinh": sinh, "cosh": cosh, "tanh": math.Tanh, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
	"erf": math.Erf, "erfc": math.Erfc,
}

// nearOverflow is where Go's exponential gives up, a little before it has to.
const nearOverflow = 700

func exp(x float64) float64 {
	if x > nearOverflow {
		root := math.Exp(x / 2)
		return root * root
	}
	return math.Exp(x)
}

func sinh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		return math.Copysign(cosh(x), x)
	}
	return math.Sinh(x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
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

// asin keeps its precision near 1.
func asin(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }

// acos keeps its precision near 1.
func acos(x float64) float64 { return 2 * math.Atan2(math.Sqrt(1-x), math.Sqrt(1+x)) }

// Atan2 keeps the sign of y when y/x underflows.
func Atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }
