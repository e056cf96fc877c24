package rewrite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

var tools = Tools{Pool: toolchain.NewPool(0), Timeout: time.Minute}

func commandOf(t *testing.T, release int, flags string) pipeline.Command {
	t.Helper()
	passes, err := pipeline.ParseFlags(flags)
	require.NoError(t, err)
	return pipeline.Command{Stages: []pipeline.Stage{{Tool: filepath.Join(examples.Prefix(t, release), "bin", "mlir-opt"), Passes: passes}}}
}

// mainOf wraps ops, to which @opaque gives its argument back in a way that no pass looks through.
func mainOf(ops string) string {
	return "func.func @opaque(%x: index) -> index {\n return %x : index\n}\nfunc.func @main() {\n" + ops + "\nreturn\n}\n"
}

const castsThereAndBack = `%big = arith.constant 300 : index
%x = func.call @opaque(%big) : (index) -> index
%narrow = arith.index_castui %x : index to i8
%wide = arith.index_castui %narrow : i8 to index
%one = arith.constant 1 : index
%same = arith.muli %wide, %one : index
vector.print %same : index`

const tanhOfALargeNumber = `%x = arith.constant 70.0 : f32
%tanh = math.tanh %x : f32
vector.print %tanh : f32`

const restOfLowering = " -convert-vector-to-llvm -finalize-memref-to-llvm -convert-func-to-llvm -convert-arith-to-llvm " +
	"-convert-spirv-to-llvm -reconcile-unrealized-casts"

func TestWrongCode(t *testing.T) {
	for name, c := range map[string]struct {
		release       int
		ops, flags    string
		want, outputs string
		before, after string
	}{
		"a pattern": {
			22, castsThereAndBack, "-cse -canonicalize",
			"pattern canonicalize IndexCastUIOfIndexCastUI arith.index_castui", "44 300", "to i8", "vector.print %0",
		},
		"a pattern in a named pipeline": {
			22, castsThereAndBack, "-sparsifier",
			"pattern canonicalize IndexCastUIOfIndexCastUI arith.index_castui", "44 300", "to i8", "vector.print %0",
		},
		"a folder that a pattern sets off": {
			19, `%yes = "tosa.const"() <{value = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
%all = tosa.reduce_all %yes {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
%wide = tosa.cast %all : (tensor<1xi1>) -> tensor<1xi32>
%first = arith.constant 0 : index
%element = tensor.extract %wide[%first] : tensor<1xi32>
vector.print %element : i32`, "-tosa-layerwise-constant-fold", "fold tosa-layerwise-constant-fold  tosa.cast", "1 -1", "tosa.cast", "-1",
		},
		"the one of two moves that does harm": {
			22, `%cell = memref.alloc() : memref<index>
%old = arith.constant 5 : index
affine.store %old, %cell[] : memref<index>
affine.for %i = 0 to 2 {
  %harmless = arith.addi %old, %old : index
}
affine.for %i = 0 to 0 {
  %new = arith.muli %old, %old : index
  affine.store %new, %cell[] : memref<index>
}
%seen = affine.load %cell[] : memref<index>
vector.print %seen : index`, "-affine-loop-invariant-code-motion",
			"pass affine-loop-invariant-code-motion  affine.store", "5 25", "affine.store", "affine.store",
		},
		"a late lowering, and not the pass that leads to it": {
			21, tanhOfALargeNumber, "-convert-math-to-spirv" + restOfLowering,
			"pattern convert-spirv-to-llvm TanhPattern spirv.GL.Tanh", "1 nan", "spirv.GL.Tanh", "llvm.fdiv",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found, err := wrongCodeOf(t, c.release, mainOf(c.ops), c.flags).Find(t.Context(), nil)
			require.NoError(t, err)
			require.NotNil(t, found)
			assert.Equal(t, c.want, summaryOf(found.Rewrite))
			assert.Equal(t, c.outputs, strings.Join(strings.Fields(strings.ReplaceAll(found.Was+found.Is, "-nan", "nan")), " "))
			assert.True(t, found.AsWritten && found.FromSource && !found.InBaseline)
			before, after, err := tools.Ops(t.Context(), found.Rewrite)
			require.NoError(t, err)
			assert.Contains(t, before, c.before)
			assert.Contains(t, after, c.after)
			assert.NotContains(t, before, "arith.addi", "what is rewritten without harm is left out")
		})
	}
}

// wrongCodeOf returns a case in which a variant with some flags is known to fail.
func wrongCodeOf(t *testing.T, release int, program, flags string) WrongCode {
	t.Helper()
	variant := commandOf(t, release, flags)
	baseline := pipeline.Command{Stages: []pipeline.Stage{variant.Stages[0].Bare()}}
	variant.Stages = append(variant.Stages, pipeline.Stage{Runner: true, Args: []string{"-entry-point-result=void"}})
	return WrongCode{
		Tools: tools, Program: examples.Opt(t, release, program, "--mlir-print-op-generic"),
		Baseline: Side{Command: baseline}, Variant: Side{Command: variant, Ran: true, Fails: true},
	}
}

func summaryOf(r Rewrite) string {
	return fmt.Sprint(r.Kind, " ", r.Pass.Name, " ", r.Pattern, " ", r.Op)
}

func TestNoRewriteIsBlamedIfNoneChangesTheProgram(t *testing.T) {
	found, err := wrongCodeOf(t, 22, mainOf(tanhOfALargeNumber), "-cse -convert-math-to-libm"+restOfLowering).Find(t.Context(), nil)
	require.NoError(t, err)
	assert.Nil(t, found)
}

func TestAStepOfASchedule(t *testing.T) {
	const program = `func.func @main() {
  %row = arith.constant dense<-3> : tensor<3xi32>
  %least = arith.constant dense<-9> : tensor<i32>
  %max = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%row : tensor<3xi32>) outs(%least : tensor<i32>) {
  ^bb0(%x: i32, %best: i32):
    %better = arith.maxsi %x, %best : i32
    linalg.yield %better : i32
  } -> tensor<i32>
  %element = tensor.extract %max[] : tensor<i32>
  vector.print %element : i32
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %padded, %pad, %copy = transform.structured.pad %tiled {padding_values = [0 : i32, 0 : i32], padding_dimensions = [0], copy_back_op = "none"}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    transform.yield
  }
}`
	found, err := wrongCodeOf(t, 22, program, "-transform-interpreter").Find(t.Context(), nil)
	require.NoError(t, err)
	require.NotNil(t, found)
	assert.Equal(t, "pass transform-interpreter  transform.structured.pad", summaryOf(found.Rewrite))
	assert.True(t, found.Scheduled)
	_, after, err := tools.Ops(t.Context(), found.Rewrite)
	require.NoError(t, err)
	assert.Contains(t, after, "tensor.pad")
	assert.Equal(t, 1, strings.Count(after, "linalg.generic"), "the later steps are left out")
}

func TestFailures(t *testing.T) {
	const almostAMatmul = `func.func @f(%a: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    linalg.yield %sum : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}`
	for name, c := range map[string]struct {
		release                    int
		program, flag, want, after string
	}{
		"a pattern, on a release that buffers its log": {
			19, almostAMatmul, "-linalg-specialize-generic-ops",
			"pattern linalg-specialize-generic-ops linalg::LinalgSpecializationPattern linalg.generic", "",
		},
		"a folder": {
			20, mainOf(`%zero = "tosa.const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
%six = "tosa.const"() <{value = dense<6> : tensor<i32>}> : () -> tensor<i32>
%quotient = tosa.int_div %six, %zero : (tensor<i32>, tensor<i32>) -> tensor<i32>`),
			"-tosa-to-arith", "fold tosa-to-arith  tosa.int_div", "",
		},
		"not the pattern that meets what the pass has broken": {
			22, `func.func private @effect()
func.func @main() {
  %yes = arith.constant true
  cf.cond_br %yes, ^taken, ^dead
^taken:
  return
^dead:
  %no = arith.constant false
  scf.if %no {
    func.call @effect() : () -> ()
  }
  return
}`, "-remove-dead-values", "pass remove-dead-values  scf.if", "",
		},
		"invalid IR": {
			22, `func.func @f(%end: i32, %step: i32) {
  scf.for %i = %step to %end step %step : i32 {
    vector.print %i : i32
  }
  return
}`, "-scf-for-loop-peeling", "pattern scf-for-loop-peeling ForLoopPeelingPattern scf.for", "affine.apply",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found, err := Failure{
				tools, examples.Opt(t, c.release, c.program, "--mlir-print-op-generic"), commandOf(t, c.release, c.flag),
			}.Find(t.Context())
			require.NoError(t, err)
			require.NotNil(t, found)
			assert.Equal(t, c.want, summaryOf(*found))
			before, after, err := tools.Ops(t.Context(), *found)
			require.NoError(t, err)
			assert.Contains(t, before, found.Op)
			assert.Contains(t, after, c.after)
			assert.Equal(t, c.after == "", after == "")
		})
	}
}

func TestSame(t *testing.T) {
	of := func(text string) Rewrite {
		parts := strings.Split(text, "/")
		return Rewrite{Kind: Kind(parts[0]), Pass: pipeline.Pass{Name: parts[1]}, Pattern: parts[2], Op: parts[3]}
	}
	for pair, want := range map[[2]string]bool{
		{"fold/p//t.a", "fold/q//t.a"}:         true,
		{"fold/p//t.a", "fold/p//t.b"}:         false,
		{"pattern/p/A/t.a", "pattern/q/A/t.b"}: true,
		{"pattern/p/A/t.a", "pattern/p/B/t.a"}: false,
		{"pattern/p//t.a", "pattern/p//t.b"}:   false,
		{"pattern/p/A/t.a", "fold/p//t.a"}:     false,
		{"pattern/p/A/t.a", "pass/p//"}:        true,
		{"pass/p//t.a", "pass/q//t.a"}:         false,
	} {
		assert.Equal(t, want, of(pair[0]).Same(of(pair[1])), pair)
		assert.Equal(t, want, of(pair[1]).Same(of(pair[0])), pair)
	}
}

func TestComparingWithAFolderNeedsThatFolderAloneToDoTheHarm(t *testing.T) {
	// On MLIR 21 the folder of tosa.cast makes -1 of true. It only gets a constant once tosa.greater has been folded.
	const cast = `%one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
%zero = "tosa.const"() <{values = dense<0> : tensor<i32>}> : () -> tensor<i32>
%true = tosa.greater %one, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
%wide = tosa.cast %true : (tensor<i1>) -> tensor<i32>
%number = tensor.extract %wide[] : tensor<i32>
vector.print %number : i32`
	c := wrongCodeOf(t, 21, mainOf(cast), "-tosa-layerwise-constant-fold")
	for _, op := range []string{"tosa.cast", "tosa.greater", "tosa.add"} {
		found, err := c.Find(t.Context(), &Rewrite{Kind: Fold, Op: op})
		require.NoError(t, err)
		require.NotNil(t, found)
		assert.Equal(t, "fold tosa-layerwise-constant-fold  tosa.cast", summaryOf(found.Rewrite), op)
	}
}

func TestAPipelineThatBreaksOffKeepsItsWholePasses(t *testing.T) {
	assert.Equal(t, "builtin.module(a, func.func(b{x=(1,2)}) )", wholePasses("builtin.module(a,\n func.func(b{x=(1,2)})\n)\nmodule {\n}"))
	assert.Equal(t, "builtin.module(a,func.func(b))", wholePasses("builtin.module(a,func.func(b,c{x=PLEASE submit, a bug report"))
}

func TestComparingWithAPatternDoesNotTellItsAttemptsApart(t *testing.T) {
	const emptyLoop = "scf.for %i = %zero to %zero step %one {\n vector.print %i : index\n}\n"
	program := mainOf(`%one = arith.constant 1 : index
%two = arith.constant 2 : index
%zero = func.call @opaque(%two) : (index) -> index
` + strings.Repeat(emptyLoop, 32))
	runs := func(like *Rewrite) (Rewrite, int) {
		c := wrongCodeOf(t, 22, program, "-scf-for-loop-peeling=peel-front=true")
		c.Pool = toolchain.NewPool(0)
		found, err := c.Find(t.Context(), like)
		require.NoError(t, err)
		require.NotNil(t, found)
		usage := c.Pool.Usage()
		return found.Rewrite, usage[slices.IndexFunc(usage, func(u toolchain.Usage) bool { return u.Label == "finding the rewrite" })].Runs
	}
	exact, many := runs(nil)
	rough, few := runs(&exact)
	assert.Equal(t, summaryOf(exact), summaryOf(rough))
	assert.Less(t, 2*few, many)
}
