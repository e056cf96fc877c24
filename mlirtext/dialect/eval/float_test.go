package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/floats"
)

// edgeValues returns the floats at which arithmetic tends to go wrong, and some seeded others.
func edgeValues(f floats.Format, random *rand.Rand) []float64 {
	greatest := f.Decode(f.Infinity() - 1)
	sizes := []float64{
		0, f.Least(), 3 * f.Least(), f.LeastNormal() - f.Least(), f.LeastNormal(),
		f.Epsilon(), 0.1, 0.5, 1 - f.Epsilon(), 1, 1 + 2*f.Epsilon(), 0.99,
		1.5, 2, 2.5, 3, 27, math.Pi / 2, math.Pi, 29 * math.Pi, 100, 1e4, 1e22,
		math.Log(greatest) - 0.1, -math.Log(f.Least()) - 1, greatest, math.Inf(1), math.NaN(),
	}
	for range 12 {
		sizes = append(sizes, math.Ldexp(1+random.Float64(), random.IntN(16)-8))
	}
	var values []float64
	for _, size := range sizes {
		values = append(values, f.Round(size), f.Round(math.Copysign(size, -1)))
	}
	return values
}

// floatOps has every op that computes on floats, with as many operands as it takes.
var floatOps = map[int]string{
	1: "arith.negf math.absf math.sqrt math.rsqrt math.cbrt math.floor math.ceil math.trunc math.round math.roundeven " +
		"math.exp math.exp2 math.expm1 math.log math.log2 math.log10 math.log1p math.erf math.erfc " +
		"math.sin math.cos math.tan math.asin math.acos math.atan math.sinh math.cosh math.tanh math.asinh math.acosh math.atanh",
	2: "arith.addf arith.subf arith.mulf arith.divf arith.remf arith.maximumf arith.minimumf arith.maxnumf arith.minnumf " +
		"math.copysign math.atan2 math.powf",
	3: "math.fma",
}

// step is one op on the operands %x, %y and %z of a row.
type step struct{ op, result string }

// tableProgram prints, for each row of operands, a line with the bits of each step's result.
func tableProgram(element mlirtext.Type, rows [][3]float64, steps []step) string {
	scalar, _ := element.Scalar()
	table := mlirtext.Constant{Type: mlirtext.Shaped{Kind: "tensor", Dims: []int{len(rows), 3}, Element: element}.Type()}
	for _, row := range rows {
		for _, x := range row {
			table.Data = append(table.Data, scalar.FromFloat(x)...)
		}
	}
	var body strings.Builder
	for i, s := range steps {
		result, _ := mlirtext.Type(s.result).Scalar()
		fmt.Fprintf(&body, "%%r%d = %s\n%%b%[1]d = arith.bitcast %%r%[1]d : %[3]s to i%[4]d\nvector.print %%b%[1]d : i%[4]d\n",
			i, s.op, s.result, result.Bits)
	}
	data, _, _ := strings.Cut(table.String(), " : tensor")
	return strings.NewReplacer("ROWS", fmt.Sprint(len(rows)), "TYPE", string(element)).Replace(program(`
		%table = memref.get_global @table : memref<ROWSx3xTYPE>
		affine.for %row = 0 to ROWS {
			%x = affine.load %table[%row, 0] : memref<ROWSx3xTYPE>
			%y = affine.load %table[%row, 1] : memref<ROWSx3xTYPE>
			%z = affine.load %table[%row, 2] : memref<ROWSx3xTYPE>
			` + body.String() + `
		}
		// TOP
		memref.global @table : memref<ROWSx3xTYPE> = ` + data))
}

// stepsFor returns the steps on so many operands of a type.
func stepsFor(element string, operands int) (steps []step) {
	format := floats.Named(element)
	for name := range strings.FieldsSeq(floatOps[operands]) {
		steps = append(steps, step{fmt.Sprintf("%s %s : TYPE", name, "%x, %y, %z"[:4*operands-2]), element})
	}
	switch operands {
	case 1:
		steps = append(steps, step{"math.fpowi %x, %im2 : TYPE, i32", element}, step{"math.fpowi %x, %i7 : TYPE, i32", element})
		for _, other := range []string{"f16", "bf16", "f32", "f64"} {
			if to := floats.Named(other); to > format && to >= floats.F32 {
				steps = append(steps, step{"arith.extf %x : TYPE to " + other, other})
			} else if to < format && format >= floats.F32 {
				steps = append(steps, step{"arith.truncf %x : TYPE to " + other, other})
			}
		}
	case 2:
		for predicate := range strings.FieldsSeq("oeq ogt ole one ord ult uge une") {
			steps = append(steps, step{"arith.cmpf " + predicate + ", %x, %y : TYPE", "i1"})
		}
	}
	return steps
}

func TestEveryFloatOpAgreesWithTheRunner(t *testing.T) {
	for _, element := range []string{"f16", "bf16", "f32", "f64"} {
		random := rand.New(rand.NewPCG(18, 0))
		values := edgeValues(floats.Named(element), random)
		rows := map[int][][3]float64{}
		for _, x := range values {
			rows[1] = append(rows[1], [3]float64{x})
			for _, y := range values {
				rows[2] = append(rows[2], [3]float64{x, y})
				rows[3] = append(rows[3], [3]float64{x, y, values[random.IntN(len(values))]})
			}
		}
		if element == "bf16" { // LLVM 22 computes its fma in f32, and so rounds twice
			delete(rows, 3)
		}
		for operands, rows := range rows {
			t.Run(fmt.Sprint(element, "-", operands), func(t *testing.T) {
				t.Parallel()
				holdAgainstRunner(t, element, rows, stepsFor(element, operands))
			})
		}
	}
}

func holdAgainstRunner(t *testing.T, element string, rows [][3]float64, steps []step) {
	t.Helper()
	text := tableProgram(mlirtext.Type(element), rows, steps)
	printed := runNatively(t, 22, text)
	result := runAll(t, 22, eval.Options{Samples: true}, text)[0]
	require.Equal(t, eval.Clean, result.Status, "%s %+v", result.Reason, result.Fault)
	if result.Judge(printed) == eval.Legal {
		return
	}
	own, theirs := strings.SplitAfter(result.Output, "\n"), strings.SplitAfter(printed, "\n")
	require.Len(t, theirs, len(own))
	i := sort.Search(len(own), func(last int) bool {
		return result.Judge(strings.Join(slices.Concat(theirs[:last+1], own[last+1:]), "")) != eval.Legal
	})
	t.Errorf("%s on %v: the runner has the bits %s and the interpreter %s", steps[i%len(steps)].op, rows[i/len(steps)], theirs[i], own[i])
}
