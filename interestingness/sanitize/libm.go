package sanitize

import (
	"math"
	"strings"

	"mlir-reduce-diff/mlirtext/floats"
)

// mathFunctions holds libm's functions by their names for double. Most are also intrinsics
// of the same name. The transcendental ones can differ from the C library's in the last bits.
var mathFunctions = withTranscendentals(map[string]*operation{
	"fabs": floatAbs, "copysign": copySign, "fma": fusedMultiplyAdd, "fmod": floatRem, "fmin": minNumber, "fmax": maxNumber,

	"floor": unaryFloat(math.Floor), "ceil": unaryFloat(math.Ceil), "trunc": unaryFloat(math.Trunc), "round": unaryFloat(math.Round),
	"roundeven": unaryFloat(math.RoundToEven), "rint": unaryFloat(math.RoundToEven), "nearbyint": unaryFloat(math.RoundToEven),

	"sqrt": unaryFloat(math.Sqrt), "pow": binaryFloat(floats.Pow), "hypot": binaryFloat(math.Hypot), "atan2": binaryFloat(floats.Atan2),
})

func withTranscendentals(functions map[string]*operation) map[string]*operation {
	for name, f := range floats.Unary {
		functions[name] = unaryFloat(f)
	}
	// For these glibc answers a domain error with a positive NaN.
	for _, name := range []string{"log10", "asin", "acos"} {
		functions[name].implied = folded
	}
	return functions
}

// mathFunction finds a function of libm, and the format that it works in.
func mathFunction(name string) (*operation, floats.Format) {
	if o := mathFunctions[name]; o != nil {
		return o, floats.F64
	}
	return mathFunctions[strings.TrimSuffix(name, "f")], floats.F32
}

func unaryFloat(f func(float64) float64) *operation {
	return &operation{arity: 1, floats: true, narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
		return p.number(working(p.format).Round(f(p.format.Decode(a))), a, 0, 0), fine
	}}
}
