package sanitize_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

// trial is one op, to be tried on many operands. Its text defines %r from %a,
// %b and %c. Operands come from memory, so that LLVM cannot fold the op.
type trial struct {
	text     string
	operands []mlirtext.Type
	result   mlirtext.Type
	// defined filters out operands for which the result is poison or left open.
	defined   func(x []*big.Int) bool
	tolerance float64 // relative; zero asks for the same bits
	anyNaN    bool    // the sign of a NaN depends on the order in which LLVM puts the operands
}

const (
	samplesPerTrial = 160
	lanes           = 4
)

func scalarOf(t mlirtext.Type) mlirtext.Scalar {
	s, _ := t.Element().Scalar()
	return s
}

func lanesOf(t mlirtext.Type) int {
	s, _ := t.Shaped()
	return s.Count()
}

func vectorOf(t mlirtext.Type) mlirtext.Type {
	return mlirtext.Type(fmt.Sprintf("vector<%dx%s>", lanes, t))
}

// withElement returns a type of the shape of t.
func withElement(t, element mlirtext.Type) mlirtext.Type {
	return mlirtext.Type(strings.Replace(string(t), string(t.Element()), string(element), 1))
}

func integerType(bits int) mlirtext.Type { return mlirtext.Type("i" + strconv.Itoa(bits)) }

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func asSigned(x *big.Int, bits int) *big.Int {
	if x.Bit(bits-1) == 0 {
		return x
	}
	return new(big.Int).Sub(x, power(bits))
}

func asFloat(x *big.Int, s mlirtext.Scalar) float64 {
	data := x.FillBytes(make([]byte, s.Bytes()))
	slices.Reverse(data)
	return s.ToFloat(data)
}

var edgeFloats = []float64{
	0, 0.5, 1, 1.5, 2, 2.5, 3, 10, 127, 128, 255, 256, 1000, 65504, 1 << 31, 1 << 32, 1 << 63, 1 << 64, 0x1p-24, 0x1p-133,
	math.SmallestNonzeroFloat32, math.MaxFloat32, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.NaN(),
}

// sample returns the bits of a scalar, which is an edge value half of the time.
func sample(rng *rand.Rand, s mlirtext.Scalar) *big.Int {
	if s.Float {
		x := math.Ldexp(rng.Float64(), rng.IntN(14)-5)
		if rng.IntN(2) == 0 {
			x = edgeFloats[rng.IntN(len(edgeFloats))]
		}
		data := s.FromFloat(math.Copysign(x, rng.Float64()-0.4))
		slices.Reverse(data)
		return new(big.Int).SetBytes(data)
	}
	x := big.NewInt(int64(rng.IntN(5) - 2))
	switch rng.IntN(6) {
	case 0:
	case 1:
		x.Add(x, power(s.Bits-1))
	case 2:
		x.Add(x, power(rng.IntN(s.Bits)))
	case 3:
		x.SetInt64(int64(rng.IntN(s.Bits + 1)))
	default:
		for range 3 {
			x.Lsh(x, 64).Or(x, new(big.Int).SetUint64(rng.Uint64()))
		}
	}
	return x.Mod(x, power(s.Bits))
}

// samples returns rows of operands for one lane.
func (tr trial) samples(rng *rand.Rand) [][]*big.Int {
	var rows [][]*big.Int
	for len(rows) < samplesPerTrial {
		var row []*big.Int
		for _, t := range tr.operands {
			row = append(row, sample(rng, scalarOf(t)))
		}
		if tr.defined == nil || tr.defined(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// function returns a function that prints each result as two words.
func (tr trial) function(name string, rows [][]*big.Int) string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	// convert reinterprets or resizes a value, unless it has the type already.
	convert := func(to, op, from string, fromType, toType mlirtext.Type) {
		if fromType == toType {
			op = "bitcast"
		}
		line("%s = llvm.%s %s : %s to %s", to, op, from, fromType, toType)
	}
	step := lanesOf(tr.operands[len(tr.operands)-1])
	for i := range tr.operands {
		var data []byte
		for _, row := range rows {
			word := row[i].FillBytes(make([]byte, 16))
			slices.Reverse(word)
			data = append(data, word...)
		}
		line(`llvm.mlir.global internal constant @%s_%d(dense<"0x%X"> : tensor<%dxi128>) : !llvm.array<%[4]d x i128>`,
			name, i, data, len(rows))
	}
	line("llvm.func @%s() {", name)
	line("%%zero = llvm.mlir.constant(0 : i64) : i64\n%%step = llvm.mlir.constant(%d : i64) : i64", step)
	line("%%end = llvm.mlir.constant(%d : i64) : i64\nllvm.br ^loop(%%zero : i64)\n^loop(%%i: i64):", len(rows))
	for i, t := range tr.operands {
		v := "%" + string(rune('a'+i))
		stored := withElement(t, "i128")
		integer := withElement(t, integerType(scalarOf(t).Bits))
		line("%s0 = llvm.mlir.addressof @%s_%d : !llvm.ptr", v, name, i)
		line("%s1 = llvm.getelementptr %[1]s0[%%i] : (!llvm.ptr, i64) -> !llvm.ptr, i128", v)
		line("%s2 = llvm.load %[1]s1 {alignment = 1} : !llvm.ptr -> %s", v, stored)
		convert(v+"3", "trunc", v+"2", stored, integer)
		convert(v, "bitcast", v+"3", integer, t)
	}
	line("%s", tr.text)
	element, integer := tr.result.Element(), integerType(scalarOf(tr.result).Bits)
	for lane := range lanesOf(tr.result) {
		v, from := "%r"+strconv.Itoa(lane), "%r"
		if element != tr.result {
			line("%si = llvm.mlir.constant(%d : i64) : i64\n%[1]s = llvm.extractelement %%r[%[1]si : i64] : %[3]s", v, lane, tr.result)
			from = v
		}
		convert(v+"b", "bitcast", from, element, integer)
		convert(v+"w", "zext", v+"b", integer, "i128")
		line("llvm.call @show(%sw) : (i128) -> ()", v)
	}
	line("%%next = llvm.add %%i, %%step : i64\n%%more = llvm.icmp \"ult\" %%next, %%end : i64")
	line("llvm.cond_br %%more, ^loop(%%next : i64), ^done\n^done:\nllvm.return\n}")
	return b.String()
}

const showFunction = `
llvm.func @printU64(i64)
llvm.func @printComma()
llvm.func @printNewline()
llvm.func @show(%x: i128) {
  %shift = llvm.mlir.constant(64 : i128) : i128
  %upper = llvm.lshr %x, %shift : i128
  %high = llvm.trunc %upper : i128 to i64
  %low = llvm.trunc %x : i128 to i64
  llvm.call @printU64(%high) : (i64) -> ()
  llvm.call @printComma() : () -> ()
  llvm.call @printU64(%low) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
`

func (tr trial) agrees(want, got string) bool {
	s := scalarOf(tr.result)
	if want == got || !s.Float {
		return want == got
	}
	number := func(line string) float64 {
		bits, _ := new(big.Int).SetString(strings.TrimPrefix(line, "0, "), 10)
		return asFloat(bits, s)
	}
	x, y := number(want), number(got)
	if math.IsNaN(x) && math.IsNaN(y) {
		return tr.anyNaN || math.Signbit(x) == math.Signbit(y)
	}
	// Processors with an instruction that rounds to bf16 flush subnormal results to zero.
	if tr.result.Element() == "bf16" && x == 0 && math.Abs(y) < 0x1p-126 && y != 0 {
		return true
	}
	leastNormal := map[int]float64{16: 0x1p-14, 32: 0x1p-126, 64: 0x1p-1022}[s.Bits]
	return x != y && !math.IsInf(x, 0) && math.Abs(x-y) <= tr.tolerance*max(math.Abs(x), leastNormal)
}

// compare runs all trials in one process of the real runner, and in the interpreter.
func compare(t *testing.T, declarations string, trials []trial, runnerFlags ...string) {
	t.Helper()
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, uint64(len(trials))))
	var program, calls strings.Builder
	samples := make([][][]*big.Int, len(trials))
	for i, tr := range trials {
		samples[i] = tr.samples(rng)
		program.WriteString(tr.function("t"+strconv.Itoa(i), samples[i]))
		fmt.Fprintf(&calls, "llvm.call @t%d() : () -> ()\n", i)
	}
	text := opt(t, newest, declarations+showFunction+program.String()+"llvm.func @main() {\n"+calls.String()+"llvm.return\n}")
	result := interpret(t, text, sanitize.Options{})
	requireClean(t, result)
	want := strings.Split(runNatively(t, newest, text, "void", runnerFlags...), "\n")
	got := strings.Split(result.Output, "\n")
	require.Equal(t, len(want), len(got))
	for i, tr := range trials {
		stride := lanesOf(tr.operands[len(tr.operands)-1]) / lanesOf(tr.result)
		count := samplesPerTrial / stride
		for n := range count {
			if !tr.agrees(want[n], got[n]) {
				assert.Failf(t, "results differ", "%s\non %#x: the runner gives %s, not %s",
					tr.text, samples[i][n*stride:][:stride], want[n], got[n])
				break
			}
		}
		want, got = want[count:], got[count:]
	}
}
