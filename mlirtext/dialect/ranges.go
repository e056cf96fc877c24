package dialect

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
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

// ranges remembers the intervals of values.
type ranges map[*value]interval

func (r ranges) of(v *value) interval {
	if known, ok := r[v]; ok {
		return known
	}
	r[v] = anything // in case the value feeds itself
	r[v] = r.compute(v)
	return r[v]
}

func (r ranges) compute(v *value) interval {
	if ints, ok := ConstantInts(v); ok && len(ints) == 1 {
		return interval{float64(ints[0]), float64(ints[0])}
	}
	if o := v.Def; o != nil {
		if operator := about(o).operator; operator != "" && len(o.Operands) == 2 {
			return r.of(o.Operands[0]).apply(operator, r.of(o.Operands[1]))
		}
		if Is(o, applies) {
			if indices := r.indices(o); len(indices) == 1 {
				return indices[0]
			}
		}
		return anything
	}
	if v.Owner == nil || v.Owner.Parent == nil {
		return anything
	}
	loop := v.Owner.Parent.Parent
	if bounds := about(loop).bounds; bounds != nil {
		if lower, upper, step, ok := bounds(loop, slices.Index(v.Owner.Args, v)); ok && step > 0 && upper > lower {
			return interval{float64(lower), float64(lower + (upper-lower-1)/step*step)}
		}
	}
	return anything
}

// indices returns the ranges of the indices of a load or store, or of the results of an affine map.
func (r ranges) indices(o *op) []interval {
	var indices []interval
	if !Is(o, mapped) {
		for _, v := range o.Operands[min(about(o).buffer+1, len(o.Operands)):] {
			indices = append(indices, r.of(v))
		}
		return indices
	}
	m, _ := MapOf(o)
	variable := map[string]interval{}
	for i, name := range m.inputs() {
		variable[name] = r.of(o.Operands[len(o.Operands)-m.Dims-m.Symbols+i])
	}
	for _, result := range m.Results {
		indices = append(indices, rangeOf(result, variable))
	}
	return indices
}

func (r ranges) outOfBounds(o *op) bool {
	shape, _ := o.Operands[about(o).buffer].Type.Shaped()
	for i, index := range r.indices(o) {
		if i < len(shape.Dims) && index.bounded() && (index.low < 0 || shape.Dims[i] != mlirtext.Dynamic && index.high >= float64(shape.Dims[i])) {
			return true
		}
	}
	return false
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
