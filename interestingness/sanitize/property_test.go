package sanitize_test

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mlir-reduce-diff/mlirtext"
)

// generic returns a trial of one op in generic form.
func generic(name, properties string, result mlirtext.Type, operands ...mlirtext.Type) trial {
	names := strings.Join([]string{"%a", "%b", "%c"}[:len(operands)], ", ")
	text := fmt.Sprintf(`%%r = "llvm.%s"(%s) <{%s}> : %s`,
		name, names, properties, mlirtext.FunctionType(operands, []mlirtext.Type{result}))
	return trial{text: strings.Replace(text, " <{}>", "", 1), operands: operands, result: result}
}

// uniform returns a trial for each name, of an op whose operands and result have one type.
func uniform(names string, arity int, t mlirtext.Type) []trial {
	var trials []trial
	for name := range strings.FieldsSeq(names) {
		trials = append(trials, generic(name, "", t, slices.Repeat([]mlirtext.Type{t}, arity)...))
	}
	return trials
}

func where(defined func(x []*big.Int) bool, trials ...trial) []trial {
	for i := range trials {
		trials[i].defined = defined
	}
	return trials
}

func withAnyNaN(trials ...trial) []trial {
	for i := range trials {
		trials[i].anyNaN = true
	}
	return trials
}

func integerTrials(t mlirtext.Type) []trial {
	bits, flag := scalarOf(t).Bits, withElement(t, "i1")
	trials := slices.Concat(
		uniform("add sub mul and or xor intr.smin intr.smax intr.umin intr.umax", 2, t),
		uniform("intr.sadd.sat intr.uadd.sat intr.ssub.sat intr.usub.sat", 2, t),
		uniform("intr.ctpop intr.bitreverse freeze", 1, t),
		uniform("intr.fshl intr.fshr", 3, t),
		where(func(x []*big.Int) bool { return x[1].Cmp(big.NewInt(int64(bits))) < 0 }, uniform("shl lshr ashr", 2, t)...),
		where(func(x []*big.Int) bool { return x[1].Sign() != 0 }, uniform("udiv urem", 2, t)...),
		where(func(x []*big.Int) bool {
			return x[1].Sign() != 0 && (x[0].Cmp(power(bits-1)) != 0 || asSigned(x[1], bits).Cmp(big.NewInt(-1)) != 0)
		}, uniform("sdiv srem", 2, t)...),
		[]trial{
			generic("intr.abs", "is_int_min_poison = false", t, t),
			generic("intr.ctlz", "is_zero_poison = false", t, t),
			generic("intr.cttz", "is_zero_poison = false", t, t),
			generic("select", "", t, flag, t, t),
		},
	)
	if bits%16 == 0 {
		trials = append(trials, uniform("intr.bswap", 1, t)...)
	}
	for predicate := range 10 {
		trials = append(trials, generic("icmp", fmt.Sprintf("predicate = %d", predicate), flag, t, t))
	}
	for _, name := range []string{"sadd", "uadd", "ssub", "usub", "smul", "umul"} {
		pair := fmt.Sprintf("!llvm.struct<(%s, %s)>", t, flag)
		for field, result := range []mlirtext.Type{t, flag} {
			text := fmt.Sprintf("%%p = \"llvm.intr.%s.with.overflow\"(%%a, %%b) : (%s, %[2]s) -> %s\n"+
				"%%r = llvm.extractvalue %%p[%d] : %[3]s", name, t, pair, field)
			trials = append(trials, trial{text: text, operands: []mlirtext.Type{t, t}, result: result})
		}
	}
	for _, toBits := range []int{1, 13, 64, 128} {
		if to := withElement(t, integerType(toBits)); toBits < bits {
			trials = append(trials, generic("trunc", "", to, t))
		} else if toBits > bits {
			trials = append(trials, generic("zext", "", to, t), generic("sext", "", to, t))
		}
	}
	if t != t.Element() {
		for name := range strings.FieldsSeq("add mul and or xor smin smax umin umax") {
			trials = append(trials, generic("intr.vector.reduce."+name, "", t.Element(), t))
		}
		trials = append(trials, generic("bitcast", "", integerType(lanes*bits), t),
			trial{
				text:     fmt.Sprintf("%%s = llvm.intr.stepvector : %s\n%%r = llvm.add %%a, %%s : %[1]s", t),
				operands: []mlirtext.Type{t},
				result:   t,
			})
	}
	return trials
}

func TestIntegerOpsAgreeWithTheRunner(t *testing.T) {
	for _, typ := range []mlirtext.Type{"i1", "i7", "i8", "i16", "i32", "i33", "i64", "i100", "i128", vectorOf("i8"), vectorOf("i32")} {
		t.Run(string(typ), func(t *testing.T) { compare(t, "", integerTrials(typ)) })
	}
}

func TestMatrixOpsAgreeWithTheRunner(t *testing.T) {
	matrix := vectorOf("i32")
	compare(t, "", []trial{
		generic("intr.matrix.transpose", "rows = 2 : i32, columns = 2 : i32", matrix, matrix),
		generic("intr.matrix.multiply", "lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32", matrix, matrix, matrix),
	}, "-O1", "-enable-matrix")
}

func floatTrials(t mlirtext.Type) []trial {
	s, flag := scalarOf(t), withElement(t, "i1")
	notBothZero := func(x []*big.Int) bool { return asFloat(x[0], s) != 0 || asFloat(x[1], s) != 0 }
	notBothNaN := func(x []*big.Int) bool { return !math.IsNaN(asFloat(x[0], s)) || !math.IsNaN(asFloat(x[1], s)) }
	trials := slices.Concat(
		where(notBothNaN, uniform("fadd fsub fmul fdiv frem intr.copysign", 2, t)...),
		withAnyNaN(uniform("intr.minimum intr.maximum", 2, t)...),
		withAnyNaN(where(notBothZero, uniform("intr.minnum intr.maxnum", 2, t)...)...),
		withAnyNaN(uniform("intr.fma intr.fmuladd", 3, t)...),
		uniform("fneg intr.fabs intr.sqrt intr.floor intr.ceil intr.trunc intr.round intr.roundeven intr.rint intr.nearbyint", 1, t),
	)
	for predicate := range 16 {
		trials = append(trials, generic("fcmp", fmt.Sprintf("predicate = %d", predicate), flag, t, t))
	}
	for _, classes := range []int{0x003, 0x204, 0x108, 0x090, 0x060, 0x2aa} {
		trials = append(trials, generic("intr.is.fpclass", fmt.Sprintf("bit = %d : i32", classes), flag, t))
	}
	for _, bits := range []int{1, 8, 32, 64, 128} {
		integer := withElement(t, integerType(bits))
		within := func(least, limit float64) func(x []*big.Int) bool {
			return func(x []*big.Int) bool { n := math.Trunc(asFloat(x[0], s)); return least <= n && n < limit }
		}
		trials = slices.Concat(trials,
			[]trial{generic("sitofp", "", t, integer), generic("uitofp", "", t, integer)},
			where(within(-math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)), generic("fptosi", "", integer, t)),
			where(within(0, math.Ldexp(1, bits)), generic("fptoui", "", integer, t)))
	}
	for _, other := range []mlirtext.Type{"f16", "bf16", "f32", "f64"} {
		if bits := scalarOf(other).Bits; bits < s.Bits {
			trials = append(trials, generic("fptrunc", "", withElement(t, other), t))
		} else if bits > s.Bits {
			trials = append(trials, generic("fpext", "", withElement(t, other), t))
		}
	}
	if t != t.Element() {
		return append(trials, floatReductionTrials(t)...)
	}
	trials = append(trials, withAnyNaN(where(func(x []*big.Int) bool { return x[1].BitLen() < 6 || asSigned(x[1], 32).BitLen() < 6 },
		generic("intr.powi", "", t, t, "i32"))...)...)
	for _, sum := range []string{"fadd %p, %c", "fsub %p, %c", "fsub %c, %p"} {
		const contract = "{fastmathFlags = #llvm.fastmath<contract>}"
		text := fmt.Sprintf("%%p = llvm.fmul %%a, %%b %s : %s\n%%r = llvm.%s %[1]s : %[2]s", contract, t, sum)
		trials = append(trials, trial{text: text, operands: []mlirtext.Type{t, t, t}, result: t, anyNaN: true})
	}
	return trials
}

func floatReductionTrials(t mlirtext.Type) []trial {
	var trials []trial
	for _, name := range []string{"fadd", "fmul"} {
		for _, flags := range []string{"none", "reassoc"} {
			trials = append(trials,
				generic("intr.vector.reduce."+name, "fastmathFlags = #llvm.fastmath<"+flags+">", t.Element(), t.Element(), t))
		}
	}
	for _, name := range []string{"fmin", "fmax", "fminimum", "fmaximum"} {
		trials = append(trials, where(func(x []*big.Int) bool { return asFloat(x[0], scalarOf(t)) != 0 },
			generic("intr.vector.reduce."+name, "", t.Element(), t))...)
	}
	return withAnyNaN(trials...)
}

func TestFloatOpsAgreeWithTheRunner(t *testing.T) {
	for _, typ := range []mlirtext.Type{"f16", "bf16", "f32", "f64", vectorOf("f32"), vectorOf("f64")} {
		t.Run(string(typ), func(t *testing.T) { compare(t, "", floatTrials(typ)) })
	}
}

var opName = regexp.MustCompile(`"llvm\.(\w+)"`)

func TestMathAgreesWithTheRunnerToWithinRounding(t *testing.T) {
	for typ, tolerance := range map[mlirtext.Type]float64{"f16": 0x1p-10, "f32": 0x1p-21, "f64": 1e-12} {
		t.Run(string(typ), func(t *testing.T) {
			trials := slices.Concat(uniform("intr.exp intr.exp2 intr.log intr.log2 intr.log10 intr.sin intr.cos", 1, typ),
				uniform("intr.pow", 2, typ))
			pair := fmt.Sprintf("!llvm.struct<(%s, %[1]s)>", typ)
			text := fmt.Sprintf("%%p = llvm.intr.sincos(%%a) : (%s) -> %s\n%%r = llvm.extractvalue %%p[1] : %[2]s", typ, pair)
			trials = append(trials, trial{text: text, operands: []mlirtext.Type{typ}, result: typ})
			var declarations strings.Builder
			if suffix, ok := map[mlirtext.Type]string{"f32": "f", "f64": ""}[typ]; ok {
				for _, tr := range slices.Concat(
					uniform("tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc expm1 log1p cbrt exp10", 1, typ),
					uniform("atan2 hypot", 2, typ),
				) {
					name := opName.FindStringSubmatch(tr.text)[1] + suffix
					fmt.Fprintf(&declarations, "llvm.func @%s%s\n", name, mlirtext.FunctionType(tr.operands, []mlirtext.Type{typ}))
					tr.text = opName.ReplaceAllString(tr.text, "llvm.call @"+name)
					trials = append(trials, tr)
				}
			}
			for i := range trials {
				trials[i].tolerance, trials[i].anyNaN = tolerance, len(trials[i].operands) > 1
			}
			compare(t, declarations.String(), trials)
		})
	}
}
