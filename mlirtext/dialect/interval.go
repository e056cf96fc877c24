package dialect

import (
	"math"
	"slices"

	"mlir-reduce-diff/mlirtext/affine"
)

// interval is the range of an integer. Floats make room for infinities; it is empty if low > high.
type interval struct{ low, high float64 }

var anything = interval{math.Inf(-1), math.Inf(1)}

func (a interval) bounded() bool {
	return a.low <= a.high && !math.IsInf(a.low, 0) && !math.IsInf(a.high, 0)
}

func (a interval) apply(operator string, b interval) interval {
	switch divisor := b.low; {
	case operator == "mod" && b.bounded() && divisor > 0:
		if a.bounded() && divisor == b.high && math.Floor(a.low/divisor) == math.Floor(a.high/divisor) {
			shift := math.Floor(a.low/divisor) * divisor
			return interval{a.low - shift, a.high - shift}
		}
		return interval{0, b.high - 1}
	case !a.bounded() || !b.bounded():
	case operator == "+":
		return interval{a.low + b.low, a.high + b.high}
	case operator == "-":
		return interval{a.low - b.high, a.high - b.low}
	case operator == "*":
		products := []float64{a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}
		return interval{slices.Min(products), slices.Max(products)}
	case operator == "floordiv" && divisor > 0 && divisor == b.high:
		return interval{math.Floor(a.low / divisor), math.Floor(a.high / divisor)}
	case operator == "ceildiv" && divisor > 0 && divisor == b.high:
		return interval{math.Ceil(a.low / divisor), math.Ceil(a.high / divisor)}
	}
	return anything
}

// rangeOf returns the range of an affine expression, given those of its variables.
func rangeOf(expression string, variables map[string]interval) interval {
	names := affineVariable.FindAllString(expression, -1)
	parsed, _, err := affine.Parse(expression, names)
	if err != nil {
		return anything
	}
	var evaluate func(e *affine.Expr) interval
	evaluate = func(e *affine.Expr) interval {
		if e.Operator != "" {
			return evaluate(e.Left).apply(e.Operator, evaluate(e.Right))
		}
		if e.Input < 0 {
			return interval{float64(e.Constant), float64(e.Constant)}
		}
		if known, ok := variables[names[e.Input]]; ok {
			return known
		}
		return anything
	}
	return evaluate(parsed)
}
