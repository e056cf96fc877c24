package dialect

import (
	"math"
	"slices"
	"strconv"
	"strings"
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

// rangeOf evaluates an affine expression.
func rangeOf(expression string, variable map[string]interval) interval {
	tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", "-", " - ").Replace(expression))
	take := func(wanted ...string) string {
		if len(tokens) == 0 || wanted != nil && !slices.Contains(wanted, tokens[0]) {
			return ""
		}
		token := tokens[0]
		tokens = tokens[1:]
		return token
	}
	chain := func(operand func() interval, operators ...string) interval {
		result := operand()
		for operator := take(operators...); operator != ""; operator = take(operators...) {
			result = result.apply(operator, operand())
		}
		return result
	}
	var sum, factor func() interval
	sum = func() interval {
		return chain(func() interval { return chain(factor, "*", "mod", "floordiv", "ceildiv") }, "+", "-")
	}
	factor = func() interval {
		token := take()
		if n, err := strconv.Atoi(token); err == nil {
			return interval{float64(n), float64(n)}
		}
		switch known, ok := variable[token]; {
		case ok:
			return known
		case token == "-":
			return interval{}.apply("-", factor())
		case token == "(":
			defer take(")")
			return sum()
		}
		return anything
	}
	return sum()
}
