package dialect

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/affine"
)

// AffineMap is an affine map as mlir-opt prints it, with its results left as text.
type AffineMap struct {
	Dims, Symbols int // how many; they are named d0, d1, ... and s0, s1, ...
	Results       []string
}

var affineVariable = regexp.MustCompile(`\b[ds]\d+\b`)

func parseAffineMap(attribute string) (AffineMap, bool) {
	text, ok := affine.Split(attribute)
	m := AffineMap{len(text.Dims), len(text.Symbols), text.Results}
	if !ok || text.IsSet || !slices.Equal(slices.Concat(text.Dims, text.Symbols), m.inputs()) {
		return AffineMap{}, false
	}
	return m, true
}

func variables(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

// inputs names the map's dimensions and then its symbols, in the order of their operands.
func (m AffineMap) inputs() []string {
	return slices.Concat(variables("d", m.Dims), variables("s", m.Symbols))
}

// String returns the map as an attribute.
func (m AffineMap) String() string {
	symbols := ""
	if m.Symbols > 0 {
		symbols = "[" + strings.Join(variables("s", m.Symbols), ", ") + "]"
	}
	return fmt.Sprintf("affine_map<(%s)%s -> (%s)>", strings.Join(variables("d", m.Dims), ", "), symbols, strings.Join(m.Results, ", "))
}

// MapOf returns the map that turns the last operands of an op, such as affine.load or affine.apply, into indices.
func MapOf(op *mlirtext.Op) (AffineMap, bool) {
	if !Is(op, mapped) {
		return AffineMap{}, false
	}
	return parseAffineMap(op.Attr("map"))
}

// SetMap replaces [MapOf] by a map of the same dimensions and symbols, and drops the operands that it does not use.
func SetMap(op *mlirtext.Op, m AffineMap) {
	first := len(op.Operands) - m.Dims - m.Symbols
	operands := op.Operands[first:]
	used := affineVariable.FindAllString(strings.Join(m.Results, " "), -1)
	kept, renamed := slices.Clone(op.Operands[:first]), map[string]string{}
	var next AffineMap
	for i, name := range m.inputs() {
		if !slices.Contains(used, name) {
			continue
		}
		count := &next.Symbols
		if i < m.Dims {
			count = &next.Dims
		}
		renamed[name] = name[:1] + strconv.Itoa(*count)
		kept = append(kept, operands[i])
		*count++
	}
	for _, result := range m.Results {
		next.Results = append(next.Results, affineVariable.ReplaceAllStringFunc(result, func(name string) string { return renamed[name] }))
	}
	op.Operands = kept
	op.SetAttr("map", next.String())
}

// FoldMapOperands moves op's constant operands into its [MapOf], and reports whether that changed it.
func FoldMapOperands(op *mlirtext.Op) bool {
	m, ok := MapOf(op)
	if !ok {
		return false
	}
	before, names := op.Attr("map"), m.inputs()
	operands := op.Operands[len(op.Operands)-len(names):]
	for i, result := range m.Results {
		m.Results[i] = evaluated(affineVariable.ReplaceAllStringFunc(result, func(name string) string {
			if n, ok := ConstantInts(operands[slices.Index(names, name)]); ok && n[0] >= 0 {
				return strconv.Itoa(n[0])
			}
			return name
		}))
	}
	SetMap(op, m)
	return op.Attr("map") != before
}

// evaluated returns the value of an expression without variables, and any other as it is.
func evaluated(expression string) string {
	if r := rangeOf(expression, nil); r.bounded() && r.low == r.high {
		return strconv.Itoa(int(r.low))
	}
	return expression
}

// withoutDim returns the map for when one of its dimensions is always 0.
func (m AffineMap) withoutDim(gone int) AffineMap {
	next := AffineMap{Dims: m.Dims - 1, Symbols: m.Symbols}
	for _, result := range m.Results {
		next.Results = append(next.Results, affineVariable.ReplaceAllStringFunc(result, func(name string) string {
			switch dim, _ := strconv.Atoi(name[1:]); {
			case name[0] != 'd' || dim < gone:
				return name
			case dim > gone:
				return "d" + strconv.Itoa(dim-1)
			}
			return "0"
		}))
	}
	return next
}

func isIdentity(m AffineMap) bool { return slices.Equal(m.Results, variables("d", m.Dims)) }
