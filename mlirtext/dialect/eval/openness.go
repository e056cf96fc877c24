package eval

import (
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/floats"
)

// openness is what the text of a program says of differences in the numbers that its run could not predict.
type openness struct {
	op string // the first whose result may be open; empty if there is none
	// relative is how far apart such ops may put two numbers.
	relative float64
}

// opennessOf reads a module. Where the run was too long, each open op may be the cause of any difference,
// and a smaller program has to tell. Where it met an op without a rule, no program would, so only fast-math flags count for that much.
func opennessOf(module *mlirtext.Module, tooLong, started bool) (o openness) {
	for op := range module.Ops() {
		format := narrowestFloat(op)
		hasFlags := flagsOf(op)&(reassociate|reciprocal|approximate|noSignedZeros) != 0 && format != 0
		if !hasFlags && !mayBeOpen(op, format) {
			continue
		}
		if o.op == "" {
			o.op = op.Name
		}
		switch {
		case tooLong, hasFlags && started:
			return openness{op.Name, unbounded}
		case format != 0:
			o.relative = max(o.relative, 4*math.Sqrt(format.Epsilon())) // half of the digits
		}
	}
	return o
}

func narrowestFloat(op *mlirtext.Op) (narrowest floats.Format) {
	for _, v := range slices.Concat(op.Operands, op.Results) {
		element := strings.TrimSuffix(strings.TrimPrefix(string(v.Type.Element()), "complex<"), ">")
		if format := floats.Named(element); format != 0 && (narrowest == 0 || format < narrowest) {
			narrowest = format
		}
	}
	return narrowest
}

var parallelLoops = []string{"scf.parallel", "scf.forall", "affine.parallel"}

func mayBeOpen(op *mlirtext.Op, format floats.Format) bool {
	switch {
	case slices.Contains(parallelLoops, op.Name):
		return format != 0 || holds(op, func(inner *mlirtext.Op) bool {
			return dialect.Is(inner, dialect.Prints|dialect.Call) || isAtomic(inner)
		})
	case format == 0 || len(op.Operands) == 0:
		return false
	case op.Dialect() == "linalg":
		return len(op.Regions) == 0 || holds(op, accumulates)
	case op.Dialect() == "math":
		return approximatedOps[op.Name] != nil
	}
	return flagsOf(op)&contract != 0 || op.Dialect() == "complex" || strings.HasSuffix(op.Name, "reduction")
}

func holds(op *mlirtext.Op, test func(*mlirtext.Op) bool) bool {
	for inner := range op.Walk() {
		if test(inner) {
			return true
		}
	}
	return false
}

// judge takes two words that differ, or two texts that do not line up.
func (o openness) judge(a, b string) (Legality, string) {
	x, isNumber := parseFloat(a)
	y, isOtherNumber := parseFloat(b)
	numbers := isNumber && isOtherNumber
	switch {
	case numbers && math.IsNaN(x) && math.IsNaN(y):
		return Undecided, "arithmetic leaves the sign of a NaN open"
	case o.relative == unbounded, o.op != "" && numbers && math.Abs(x-y) <= o.relative*min(math.Abs(x), math.Abs(y)):
		return Undecided, "the result of " + o.op + " is not fixed"
	}
	return Illegal, ""
}
