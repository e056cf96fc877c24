package eval

import (
	"math/bits"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/affine"
)

// affineMap is a map, or a set whose constraints are its results.
type affineMap struct {
	dims, inputs int
	results      []*affine.Expr
	equalities   []bool // of a set: whether each result must be zero, rather than at least that
}

// maps reads an attribute that is a map, a set or a list of maps.
func (n *node) maps(name string) []affineMap {
	parsed, known := n.mapAttrs[name]
	if known {
		return parsed
	}
	for _, text := range mlirtext.Split(strings.Trim(n.Attr(name), "[]")) {
		parsed = append(parsed, parseAffine(text))
	}
	if n.mapAttrs == nil {
		n.mapAttrs = map[string][]affineMap{}
	}
	n.mapAttrs[name] = parsed
	return parsed
}

func parseAffine(attribute string) affineMap {
	text, ok := affine.Split(attribute)
	if !ok {
		giveUp("the map %.60s cannot be read", attribute)
	}
	inputs := slices.Concat(text.Dims, text.Symbols)
	m := affineMap{dims: len(text.Dims), inputs: len(inputs)}
	for _, result := range text.Results {
		e, isEquality, err := affine.Parse(result, inputs)
		if err != nil {
			giveUp("%s", err)
		}
		m.results = append(m.results, e)
		m.equalities = append(m.equalities, isEquality)
	}
	return m
}

func (n *node) evaluate(e *affine.Expr, inputs []int) int {
	switch {
	case e.Operator == "" && e.Input < 0:
		return e.Constant
	case e.Operator == "":
		return inputs[e.Input]
	}
	x, y := n.evaluate(e.Left, inputs), n.evaluate(e.Right, inputs)
	switch e.Operator {
	case "+":
		return checkedSum(n, x, y)
	case "-":
		return checkedSum(n, x, -y)
	case "*":
		return checkedProduct(n, x, y)
	}
	if y <= 0 {
		n.fail(Division, "computes %d %s %d, but the divisor of an affine expression must be positive", x, e.Operator, y)
	}
	switch quotient := int(floorDiv(int64(x), int64(y))); e.Operator {
	case "floordiv":
		return quotient
	case "mod":
		return x - quotient*y
	}
	return int(ceilDiv(int64(x), int64(y)))
}

const affineOverflow = "computes %d %s %d, but an affine computation may not overflow"

func checkedSum(n *node, x, y int) int {
	if (x+y < x) != (y < 0) {
		n.fail(Overflow, affineOverflow, x, "+", y)
	}
	return x + y
}

func checkedProduct(n *node, x, y int) int {
	if high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y))); high != 0 || low > 1<<63 || low == 1<<63 && x < 0 == (y < 0) {
		n.fail(Overflow, affineOverflow, x, "*", y)
	}
	return x * y
}

// apply returns the results of a map, in a slice that it may reuse.
func (m affineMap) apply(n *node, inputs, into []int) []int {
	into = into[:0]
	for _, e := range m.results {
		into = append(into, n.evaluate(e, inputs))
	}
	return into
}

// dimsMap returns the map that picks some of its dimensions.
func dimsMap(dims int, picked []int) affineMap {
	m := affineMap{dims: dims, inputs: dims}
	for _, dim := range picked {
		m.results = append(m.results, &affine.Expr{Input: dim})
	}
	return m
}
