package eval

import (
	"math"

	"mlir-reduce-diff/mlirtext/floats"
)

// The elementwise ops of TOSA that take only floats. Each has the precision that version 1.0 of the specification requires.
var tosaFloatOps = table{
	"tosa.ceil": broadcasting(1, unary(math.Ceil)), "tosa.floor": broadcasting(1, unary(math.Floor)),

	"tosa.exp": tosaFunction(libraryFunction("exp"), func(f floats.Format, x, y float64) float64 { return ulps(f, expUlps(x), y) }),
	"tosa.log": tosaFunction(libraryFunction("log"), func(f floats.Format, _, y float64) float64 {
		return max(ulps(f, 5, y), ulps(f, 0.5, 1))
	}),
	"tosa.tanh": tosaFunction(libraryFunction("tanh"), func(f floats.Format, x, y float64) float64 {
		return max(ulps(f, 4*expUlps(min(x, tanhSaturates)), y), ulps(f, 0.5, 1))
	}),
	"tosa.erf": tosaFunction(libraryFunction("erf"), func(f floats.Format, _, y float64) float64 { return ulps(f, 5, y) }),
	"tosa.sin": tosaFunction(libraryFunction("sin"), func(f floats.Format, x, _ float64) float64 { return halfPrecision(f, 2*x) }),
	"tosa.cos": tosaFunction(libraryFunction("cos"), func(f floats.Format, x, _ float64) float64 { return halfPrecision(f, 1+x) }),

	"tosa.rsqrt":      tosaFunction(monotonic(inverseRoot), func(f floats.Format, _, y float64) float64 { return ulps(f, 2, y) }),
	"tosa.reciprocal": tosaFunction(monotonic(reciprocalOf), func(f floats.Format, _, y float64) float64 { return ulps(f, 1, y) }),
	"tosa.sigmoid": tosaFunction(monotonic(logistic), func(f floats.Format, x, y float64) float64 {
		return ulps(f, 2*(1+min(x, expOverflows)), y)
	}),
	"tosa.pow": broadcasting(2, fastMath(tosaPower)),
}

// Beyond these arguments no result changes any more, and so neither does its error.
const tanhSaturates, expOverflows = 10, 100

func reciprocalOf(x, _ float64) float64 { return 1 / x }

func logistic(x, _ float64) float64 { return 1 / (1 + math.Exp(-x)) }

func monotonic(f func(x, y float64) float64) func(n *node, a cell) cell {
	return func(n *node, a cell) cell { return n.apply(f, a, cell{}) }
}

// ulps returns so many units in the last place of a number of some size, at most.
func ulps(f floats.Format, count, size float64) float64 {
	return count * 2 * f.Epsilon() * max(size, f.LeastNormal())
}

func expUlps(x float64) float64 { return 3 + 2*min(x, expOverflows) }

func halfPrecision(f floats.Format, size float64) float64 {
	return min(size*math.Sqrt(2*f.Epsilon()), 2) + math.Pi*f.LeastNormal()
}

// tosaFunction takes the error that is allowed for the sizes of an argument and its result.
func tosaFunction(f func(n *node, a cell) cell, allowed func(f floats.Format, x, y float64) float64) rule {
	return broadcasting(1, fastMath(func(n *node, a, _, _ cell) cell {
		result := f(n, a)
		if isSpecial(a) && isSpecial(result) || !isFinite(result.float()) {
			return result
		}
		return n.withinPrecision(result, allowed(n.to.format, greatestSize(a), greatestSize(result)))
	}))
}

func greatestSize(c cell) float64 { return math.Abs(c.float()) + c.errorBound }

// withinPrecision adds the rounding of our own result to what the specification allows.
func (n *node) withinPrecision(result cell, allowed float64) cell {
	const rule = "%s need not be rounded correctly"
	if n.m.sample != nil { // libraries do far better than some of those bounds, and a sample is to look like one
		return n.approximately(result, min(allowed, n.roundings(libraryRoundings, result)), rule)
	}
	return n.approximately(result, allowed+n.roundings(1, result), rule)
}

func tosaPower(n *node, a, b, _ cell) cell {
	x, y, result := a.float(), b.float(), n.apply(floats.Pow, a, b)
	switch {
	case result.mark >= opaque:
		return result
	case x < 0, x == 0 && y <= 0, !isFinite(x), !isFinite(y):
		n.unchecked("tosa.pow raises %g to the power %g, which some versions of the TOSA specification forbid", x, y)
	}
	if x == 0 || !isFinite(result.float()) || !isFinite(x) || !isFinite(y) {
		return result
	}
	// It may be computed as exp(log(x) * y), with the error of each.
	logarithm := math.Abs(math.Log(math.Abs(x)))
	exponent := min(math.Abs(y)*max(6*logarithm, 0.5), 6*expOverflows)
	return n.withinPrecision(result, ulps(n.to.format, exponent+expUlps(math.Abs(y)*logarithm), greatestSize(result)))
}
