package passes

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var affineOps = map[string]knowledge{
	"affine.for": {
		traits: sequential, numbers: []string{"step"},
		entry: func(o *op, b *builder) []*value {
			inits, _ := segment(o, 2)
			lower, _ := constantBound(o, "lowerBoundMap")
			return append([]*value{b.number("index", int64(lower))}, inits...)
		},
		carried: func(o *op) []slot {
			_, firstInit := segment(o, 2)
			return loopSlots(o, firstInit)
		},
		bounds: func(o *op, arg int) (lower, upper, step int, ok bool) {
			lower, okLower := constantBound(o, "lowerBoundMap")
			upper, okUpper := constantBound(o, "upperBoundMap")
			return lower, upper, intsAttr(o, "step")[0], okLower && okUpper && arg == 0
		},
	},
	"affine.if":                          {traits: sequential, carried: branchSlots},
	"affine.parallel":                    {traits: sequential | parallel},
	"affine.load affine.vector_load":     {traits: loads | affineMap},
	"affine.store affine.vector_store":   {traits: stores | affineMap, buffer: 1, writes: operandAt(1)},
	"affine.apply affine.min affine.max": {traits: affineMap},
}

func operandAt(i int) func(*op) []*value {
	return func(o *op) []*value { return o.Operands[i : i+1] }
}

// affineMapOf is an affine map as mlir-opt prints it, with its results left as text.
type affineMapOf struct {
	dims, symbols int
	results       []string
}

var (
	affineMapText  = regexp.MustCompile(`^affine_map<\(([d\d, ]*)\)(?:\[([s\d, ]*)\])? -> \((.*)\)>$`)
	affineVariable = regexp.MustCompile(`\b[ds]\d+\b`)
)

func parseAffineMap(text string) (affineMapOf, bool) {
	match := affineMapText.FindStringSubmatch(text)
	if match == nil {
		return affineMapOf{}, false
	}
	return affineMapOf{strings.Count(match[1], "d"), strings.Count(match[2], "s"), mlirtext.Split(match[3])}, true
}

func variables(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

func (m affineMapOf) String() string {
	symbols := ""
	if m.symbols > 0 {
		symbols = "[" + strings.Join(variables("s", m.symbols), ", ") + "]"
	}
	return fmt.Sprintf("affine_map<(%s)%s -> (%s)>", strings.Join(variables("d", m.dims), ", "), symbols, strings.Join(m.results, ", "))
}

// constantBound returns a bound of an affine.for that is a number.
func constantBound(o *op, attr string) (int, bool) {
	m, ok := parseAffineMap(o.Attr(attr))
	if !ok || len(m.results) != 1 {
		return 0, false
	}
	n, err := strconv.Atoi(m.results[0])
	return n, err == nil && m.dims+m.symbols == 0
}

func setConstantBound(o *op, attr string, n int) {
	o.SetAttr(attr, affineMapOf{results: []string{strconv.Itoa(n)}}.String())
}
