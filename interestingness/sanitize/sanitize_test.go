package sanitize_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

func tour(tb testing.TB, release int) string {
	return opt(tb, release, readFile(tb, "testdata", "tour.mlir"), lowering...)
}

func TestOutputIsTheRunners(t *testing.T) {
	for release := oldest; release <= newest; release++ {
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			t.Parallel()
			lowered := tour(t, release)
			result := interpret(t, lowered, sanitize.Options{PrintResult: true})
			requireClean(t, result)
			assert.Equal(t, runNatively(t, release, lowered, "f32"), result.Output)
		})
	}
}

func TestRunsShareAModuleAndLeaveItUnchanged(t *testing.T) {
	module := parse(t, tour(t, newest))
	before, want := module.String(), sanitize.Run(t.Context(), module, sanitize.Options{})
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { assert.Equal(t, want, sanitize.Run(t.Context(), module, sanitize.Options{})) })
	}
	runs.Wait()
	assert.Equal(t, before, module.String())
}

func TestStepBudgetIsExact(t *testing.T) {
	module := parse(t, tour(t, newest))
	steps := sanitize.Run(t.Context(), module, sanitize.Options{}).Steps
	requireClean(t, sanitize.Run(t.Context(), module, sanitize.Options{MaxSteps: steps}))
	assert.True(t, sanitize.Run(t.Context(), module, sanitize.Options{MaxSteps: steps - 1}).OutOfSteps)
}

func TestCancelledRunIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result := sanitize.Run(ctx, parse(t, tour(t, newest)), sanitize.Options{})
	assert.Equal(t, sanitize.Result{Reason: "the run was stopped: context canceled"}, result)
}

func TestEndlessOutputIsCutOff(t *testing.T) {
	result := runBody(t, `cf.br ^loop; ^loop: vector.print %big : f32; vector.print %least : i32; cf.br ^loop; ^after:`, sanitize.Options{})
	assert.True(t, result.OutOfSteps)
	assert.Contains(t, result.Reason, "prints more than")
}

func TestPositionIsTheFirstInALocation(t *testing.T) {
	for location, want := range map[string]mlirtext.Position{
		`"a.mlir":3:4`:                             {Line: 3, Column: 4},
		`fused["name", "a.mlir":5:6, "b":7:8]`:     {Line: 5, Column: 6},
		`callsite("f"("a.mlir":9:1) at "b":20:30)`: {Line: 9, Column: 1},
		`unknown`: {},
	} {
		result := runBody(t, "%x = arith.divui %one, %zero : i32 loc("+location+")"+printX, sanitize.Options{})
		assert.Equal(t, &sanitize.Fault{Kind: sanitize.Division, Op: "llvm.udiv", What: "divides an i32 by zero", At: want}, result.Fault)
	}
}

func TestProbes(t *testing.T) {
	const declarations = `
		func.func private @flag(i1)
		func.func private @wide(i128)
		func.func private @lanes(vector<2x1xi32>)
		func.func private @buffer(memref<2xi32, strided<[2], offset: 1>>)
	`
	const view = "memref<2xi32, strided<[2], offset: 1>>"
	source := declarations + program(t, badShift+`call @flag(%true) : (i1) -> ()
		%w = arith.extsi %minus : i32 to i128; call @wide(%w) : (i128) -> ()
		%ones = vector.broadcast %one : i32 to vector<2x1xi32>; %v = vector.insert %p, %ones[0, 0] : i32 into vector<2x1xi32>
		call @lanes(%v) : (vector<2x1xi32>) -> ()
		%odd = memref.subview %fresh[1][2][2] : memref<4xi32> to `+view+`
		memref.store %n31, %odd[%c1] : `+view+"; call @buffer(%odd) : ("+view+`) -> ()
		memref.store %n32, %odd[%c0] : `+view+"; call @buffer(%odd) : ("+view+`) -> ()
		memref.dealloc %fresh : memref<4xi32>; call @buffer(%odd) : (`+view+`) -> ()
		cf.br ^loop; ^loop: call @flag(%false) : (i1) -> (); cf.br ^loop; ^after:`)
	result := interpret(t, opt(t, newest, source, lowering...), sanitize.Options{MaxSteps: 3_000_000, Probes: map[string]sanitize.Probe{
		"flag": {ElementBytes: 1}, "wide": {ElementBytes: 16},
		"lanes": {ElementBytes: 4}, "buffer": {Memref: true, Rank: 1, ElementBytes: 4},
	}})
	require.True(t, result.OutOfSteps, result.Reason)
	require.Equal(t, 1<<20, len(result.Events))
	assert.Equal(t, []sanitize.Event{
		{Probe: "flag", Data: []byte{1}},
		{Probe: "wide", Data: slices.Repeat([]byte{0xff}, 16)},
		{Probe: "lanes", Data: []byte{0, 0, 0, 0, 1, 0, 0, 0}, Undefined: true},
		{Probe: "buffer", Data: []byte{0, 0, 0, 0, 31, 0, 0, 0}, Undefined: true},
		{Probe: "buffer", Data: []byte{32, 0, 0, 0, 31, 0, 0, 0}},
		{Probe: "buffer", Data: make([]byte, 8), Undefined: true},
		{Probe: "flag", Data: []byte{0}},
	}, result.Events[:7])
}

func TestMalformedModulesAreUnknown(t *testing.T) {
	inMain := func(ops string) string { return `"llvm.func"() <{sym_name = "main"}> ({` + ops + `}) : () -> ()` }
	const leave = ` "llvm.return"() : () -> ()`
	for _, text := range []string{
		"",
		"llvm.func @main() { llvm.return }",
		inMain(""),
		inMain("^empty:"),
		inMain("^entry(%x: i32):" + leave),
		inMain(`%0 = "llvm.mlir.zero"() : () -> i32`),
		inMain(`%0 = "llvm.add"() : () -> i32` + leave),
		inMain(`%0 = "llvm.add"(%0, %0) : (i32, i32) -> i32` + leave),
		inMain(`%0 = "llvm.mlir.constant"() : () -> i32` + leave),
		inMain(`%0 = "llvm.mlir.zero"() : () -> !llvm.array<2000000000 x array<2000000000 x i64>>` + leave),
		inMain(`"llvm.call"() <{callee = @nobody}> : () -> ()` + leave),
		inMain(`"llvm.br"() : () -> ()`),
	} {
		result := interpret(t, text, sanitize.Options{})
		assert.Equal(t, sanitize.Unknown, result.Status, text)
		assert.NotContains(t, result.Reason, "the interpreter failed", text)
	}
	assert.Equal(t, sanitize.Unknown, sanitize.Run(t.Context(), nil, sanitize.Options{}).Status)
}

// mutate gives an op the name, an operand, a type or the attributes of another, or takes something away.
func mutate(rng *rand.Rand, ops []*mlirtext.Op) {
	op, other := ops[rng.IntN(len(ops))], ops[rng.IntN(len(ops))]
	switch choice := rng.IntN(7); {
	case choice == 0:
		op.Name = other.Name
	case choice == 1:
		op.Properties = other.Properties
	case choice == 2:
		op.Successors = other.Successors
	case choice == 3 && len(op.Operands) > 0:
		op.Operands = op.Operands[1:]
	case choice == 4 && len(op.Results) > 0 && len(other.Results) > 0:
		op.Results[0].Type = other.Results[0].Type
	case choice == 5 && len(op.Properties) > 0:
		attr := op.Properties[rng.IntN(len(op.Properties))]
		op.SetAttr(attr.Name, strings.NewReplacer("0", "-9", "1", "99999999999", "2", "0").Replace(attr.Value))
	case len(op.Operands) > 0:
		if scope := slices.Collect(op.Scope()); len(scope) > 0 {
			op.Operands[rng.IntN(len(op.Operands))] = scope[rng.IntN(len(scope))]
		}
	}
}

// Run recovers from any panic, so this asks for more: that it has none to recover from.
func FuzzMutatedModules(f *testing.F) {
	original := parse(f, tour(f, newest))
	for seed := range uint64(20) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for range 50 {
			module := original.Clone()
			mutate(rng, slices.Collect(module.Ops()))
			result := sanitize.Run(t.Context(), module, sanitize.Options{MaxSteps: 10_000})
			require.NotContains(t, result.Reason, "the interpreter failed")
			require.Equal(t, result.Status == sanitize.Faulty, result.Fault != nil)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	for _, size := range []string{"2", "128"} {
		source := strings.ReplaceAll(readFile(b, "testdata", "matmul.mlir"), "SIZE", size)
		module := parse(b, opt(b, newest, source, append([]string{"-convert-linalg-to-loops"}, lowering...)...))
		b.Run("size="+size, func(b *testing.B) {
			var result sanitize.Result
			for b.Loop() {
				result = sanitize.Run(b.Context(), module, sanitize.Options{})
			}
			requireClean(b, result)
			b.ReportMetric(float64(module.CountOps()), "ops")
			b.ReportMetric(float64(result.Steps)*float64(b.N)/b.Elapsed().Seconds()/1e6, "Msteps/s")
		})
	}
}
