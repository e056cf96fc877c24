package harness_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

type tools struct {
	toolchain.Toolchain
	pool *toolchain.Pool
}

func toolsOf(tb testing.TB, release int) tools {
	tb.Helper()
	pool := toolchain.NewPool(0)
	found, err := toolchain.Find(tb.Context(), pool, []string{examples.Prefix(tb, release)})
	require.NoError(tb, err)
	return tools{found[0], pool}
}

func (t tools) reader() pipeline.Stage { return pipeline.Stage{Tool: t.Opt} }

func (t tools) planner() lowering.Planner {
	return lowering.Planner{Pool: t.pool, Toolchain: t.Toolchain}
}

func (t tools) options() harness.Options {
	return harness.Options{Release: t.Release, Lower: func(ctx context.Context, program string) (string, error) {
		return differential.Lower(ctx, t.pool,
			lowering.PlainLowering(t.reader(), pipeline.Command{Stages: []pipeline.Stage{{Runner: true}}}), program, 0)
	}}
}

func (t tools) module(tb testing.TB, program string) *mlirtext.Module {
	tb.Helper()
	m, err := mlirtext.Parse("", examples.Opt(tb, t.Release, program, "--mlir-print-op-generic"))
	require.NoError(tb, err)
	m.Normalize()
	return m
}

func (t tools) harness(tb testing.TB, program string, inputs ...string) (harness.Harness, error) {
	tb.Helper()
	opts := t.options()
	for _, text := range inputs {
		input, err := harness.ParseInput(text)
		require.NoError(tb, err)
		opts.Inputs = append(opts.Inputs, input)
	}
	return harness.New(tb.Context(), harness.Entries(t.module(tb, program), "")[0], opts)
}

// run returns the numbers and words that a program prints, apart from the headers of memrefs.
func (t tools) run(tb testing.TB, program string) string {
	tb.Helper()
	command, err := t.planner().Lowering(tb.Context(), program)
	require.NoError(tb, err)
	run, err := command.Run(tb.Context(), t.pool, program, pipeline.Conditions{})
	require.NoError(tb, err)
	require.True(tb, run.OK(), run.Failure())
	var words []string
	for line := range strings.Lines(run.Stdout) {
		if !strings.Contains(line, "base@") {
			words = append(words, strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \n,[]()", r) })...)
		}
	}
	return strings.Join(words, " ")
}

func TestEachKindOfValueGoesInAndComesOut(t *testing.T) {
	var types, inputs, want []string
	for _, c := range [][3]string{
		{"i1", "1", "1"}, {"index", "7", "7"}, {"ui8", "200", "200"}, {"i128", "-1", "-1 -1"}, {"f16", "0.5", "0.5"},
		{"complex<f32>", "1 -2", "1 -2"}, {"vector<2x2xi16>", "2x2xi16=[1 2][3 4]", "1 2 3 4"},
		{"tensor<3xf32>", "3xf32=0.25", "0.25 0.25 0.25"},
		{"tensor<?x2xi8>", "1x2xi8=65 -3", "1 65 -3"}, {"tensor<*xi32>", "2xi32=8 9", "8 9"},
		{"memref<2x2xi32, strided<[?, 2], offset: ?>>", "2x2xi32=1 2 3 4", "1 2 3 4"}, {"memref<?xbf16, 1>", "2xbf16=1.5 2", "2 1.5 2"},
	} {
		types = append(types, c[0])
		inputs = append(inputs, c[1])
		want = append(want, c[2])
	}
	var parameters, names []string
	for i, typ := range types {
		names = append(names, "%"+string(rune('a'+i)))
		parameters = append(parameters, names[i]+": "+typ)
	}
	list := strings.Join(types, ", ")
	program := "func.func @same(" + strings.Join(parameters,
		", ") + ") -> (" + list + ") { return " + strings.Join(names, ", ") + " : " + list + " }"
	for _, release := range []int{19, 22} {
		tools := toolsOf(t, release)
		h, err := tools.harness(t, program, inputs...)
		require.NoError(t, err)
		for _, plain := range []bool{true, false} {
			assert.Equal(t, strings.Join(want, " "),
				tools.run(t, h.Program(harness.Form{Plain: plain, Digits: true})), "%d %t", release, plain)
		}
	}
}

func TestWhatIsPrinted(t *testing.T) {
	tools := toolsOf(t, 22)
	for want, c := range map[string]struct {
		program string
		inputs  []string
	}{
		"1266679809": {"func.func @f(%x: f32) -> f32 { return %x : f32 }", []string{"16777218"}},
		"5 2": {`func.func @main(%read: memref<1xi32>, %written: memref<2xi32>) {
			%x = affine.load %read[0] : memref<1xi32>
			affine.store %x, %written[0] : memref<2xi32>
			return }`, []string{"5", "1 2"}},
		"call of @elsewhere 3 1": {`func.func private @elsewhere(i32) -> i64
			func.func @f(%x: i32) -> i64 { %y = call @elsewhere(%x) : (i32) -> i64
			return %y : i64 }`, []string{"3"}},
	} {
		h, err := tools.harness(t, c.program, c.inputs...)
		require.NoError(t, err)
		assert.Equal(t, want, tools.run(t, h.Program(harness.Form{Bits: true})))
	}
}

func TestGeneratedInputs(t *testing.T) {
	tools := toolsOf(t, 22)
	const divides = `func.func @f(%x: i32) -> (i32, i32) {
		%rare = arith.constant 123456 : i32
		%d = arith.subi %x, %rare : i32
		%q = arith.divsi %rare, %d : i32
		return %x, %q : i32, i32 }`
	h, err := tools.harness(t, divides)
	require.NoError(t, err)
	assert.Equal(t, 1, h.Dropped, "one divides by zero")
	assert.Equal(t, 1, h.Tamest().Dropped)
	program := h.Program(harness.Form{Digits: true})
	printed := tools.run(t, program)
	for _, input := range []string{"123455", "123457", "-2147483648", "0"} {
		assert.Contains(t, printed, "set "+input+" ")
	}
	assert.Contains(t, examples.Opt(t, 22, h.Only(0).Program(harness.Form{Digits: true}), "-inline", "-sccp", "-canonicalize"),
		"arith.divsi", "the input is opaque")

	again, err := tools.harness(t, divides)
	require.NoError(t, err)
	assert.Equal(t, program, again.Program(harness.Form{Digits: true}))
}

func TestASetThatMeetsAnOpWithoutRulesIsNotCalledUndefined(t *testing.T) {
	h, err := toolsOf(t, 22).harness(t, `func.func @f(%c: i1, %x: i32) -> i32 {
		%r = scf.if %c -> i32 { %y = llvm.add %x, %x : i32
			scf.yield %y : i32 } else { scf.yield %x : i32 }
		return %r : i32 }`)
	require.NoError(t, err)
	assert.Zero(t, h.Dropped)
}

func TestDynamicSizesFollowTheirUse(t *testing.T) {
	tools := toolsOf(t, 22)
	for _, program := range []string{
		`func.func @f(%a: tensor<?x7xf32>, %b: tensor<?x?xf32>, %c: tensor<9x?xf32>) -> tensor<9x?xf32> {
			%p = linalg.matmul ins(%a, %b : tensor<?x7xf32>, tensor<?x?xf32>) outs(%c : tensor<9x?xf32>) -> tensor<9x?xf32>
			return %p : tensor<9x?xf32> }`,
		`func.func @f(%m: memref<?x?xi32>, %i: index) -> i32 { %x = affine.load %m[40, %i + 20] : memref<?x?xi32>
			return %x : i32 }`,
		`func.func @f(%in: memref<?xf32>, %filter: memref<?xf32>, %out: memref<?xf32>) {
			linalg.conv_1d ins(%in, %filter : memref<?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
			return }`,
	} {
		h, err := tools.harness(t, program)
		require.NoError(t, err, program)
		assert.Greater(t, h.Sets(), 3, program)
		assert.NotEmpty(t, tools.run(t, h.Program(harness.Form{Digits: true})))
	}
}

func TestWhatCannotBeRunIsSaid(t *testing.T) {
	tools := toolsOf(t, 22)
	const takesFour = "func.func @f(%x: tensor<4xi8>) { return }"
	for want, c := range map[string][]string{
		"divides an i32 by zero": {"func.func @f(%x: i32) -> i32 { %z = arith.subi %x, %x : i32\n%q = arith.divui %x, %z : i32\n" +
			"return %q : i32 }"},
		"!llvm.ptr":          {"func.func @f(%p: !llvm.ptr) { return }"},
		"1 arguments, and 2": {takesFour, "1", "2"},
		"the sizes [3]":      {takesFour, "3xi8=1"},
		"of the type f32":    {takesFour, "4xf32=1"},
		"has 2 numbers":      {takesFour, "4xi8=1 2"},
		"300 does not fit":   {takesFour, "300"},
		"is not a number":    {takesFour, "seven"},
	} {
		_, err := tools.harness(t, c[0], c[1:]...)
		var unfit *harness.UnfitError
		require.ErrorAs(t, err, &unfit, want)
		assert.Contains(t, unfit.Reason, want)
	}
}

func TestAnInputFromNumPy(t *testing.T) {
	tools, path := toolsOf(t, 22), filepath.Join(t.TempDir(), "x.npy")
	file, err := os.Create(path)
	require.NoError(t, err)
	require.NoError(t, npy.Write(file, []int16{4, -5, 6}))
	require.NoError(t, file.Close())
	h, err := tools.harness(t, "func.func @f(%x: tensor<?xi16>) -> tensor<?xi16> { return %x : tensor<?xi16> }", "@"+path)
	require.NoError(t, err)
	assert.Equal(t, "3 4 -5 6", tools.run(t, h.Program(harness.Form{Plain: true, Digits: true})))
}

func TestTheBareFunctionTakesItsInputsBack(t *testing.T) {
	tools := toolsOf(t, 22)
	inputs := []string{"2xf32=0.1 -3", "index=70000"}
	h, err := tools.harness(t, "func.func @f(%x: memref<?xf32>, %n: index) -> index { return %n : index }", inputs...)
	require.NoError(t, err)
	function, spelled, ok := harness.Bare(tools.module(t, h.Program(harness.Form{Plain: true, Digits: true})))
	require.True(t, ok)
	assert.Equal(t, inputs, spelled)
	assert.NotContains(t, function, "main")
	assert.NotContains(t, function, "global")
}

func TestAnyTwoArgumentsMeetInEachPairOfEdgeValues(t *testing.T) {
	tools := toolsOf(t, 22)
	h, err := tools.harness(t, "func.func @ends(%a: i8, %unused: f32, %b: i16) -> (i8, i16) { return %a, %b : i8, i16 }")
	require.NoError(t, err)
	printed := tools.run(t, h.Program(harness.Form{Digits: true})) + " "
	for _, a := range []string{"-128", "127", "0", "-1", "7"} {
		for _, b := range []string{"-32768", "-32767", "32767", "-1", "2", "3"} {
			assert.Contains(t, printed, " "+a+" "+b+" ")
		}
	}
}

func TestAProgramIsUndefinedOnlyIfItIsOnAllInputs(t *testing.T) {
	tools := toolsOf(t, 22)
	for divisor, want := range map[string]bool{"%x": false, "%zero": true} {
		program := "func.func @f(%x: i8) -> i8 {\n%zero = arith.constant 0 : i8\n%q = arith.divui %x, " + divisor +
			" : i8\nreturn %q : i8\n}"
		assert.Equal(t, want, harness.Undefined(t.Context(), tools.module(t, program), 22), divisor)
	}
}
