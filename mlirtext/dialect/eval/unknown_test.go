package eval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// unknowns each give %u, an i32 that the rules know nothing of. The map has what the run then gives as its reason.
var unknowns = map[string]string{
	"%w = arith.sitofp %i1 : i32 to f80\n" +
		"%u = arith.fptosi %w : f80 to i32": "no rules for arith.fptosi on f80",
	"%u = func.call @mystery() : () -> i32\n// TOP\nfunc.func private @mystery() -> i32":                                    "@mystery",
	"%t = func.call @rtclock() : () -> f64\n%u = arith.fptosi %t : f64 to i32\n// TOP\nfunc.func private @rtclock() -> f64": "@rtclock",
	"%m = memref.alloc() : memref<i32>\nfunc.call @fill(%m) : (memref<i32>) -> ()\n%u = memref.load %m[] : memref<i32>\n" +
		"// TOP\nfunc.func private @fill(memref<i32>)": "@fill",
	"%k = llvm.add %i1, %i1 : i32\n%b = arith.trunci %k : i32 to i1\n%u = scf.if %b -> i32 { scf.yield %i1 : " +
		"i32 } else { scf.yield %i2 : i32 }": "llvm.add",
	"%k = llvm.add %i1, %i1 : i32\n%b = arith.trunci %k : i32 to i1\n%u = func.call @pick(%b, %i1) : (i1, i32) -> i32\n// TOP\n" +
		"func.func @pick(%b: i1, %x: i32) -> i32 { cf.cond_br %b, ^a, ^b\n^a: return %x : i32\n^b: return %x : i32 }": "llvm.add",
	"%k = llvm.add %i1, %i1 : i32\n%at = arith.index_cast %k : i32 to index\n%t = tensor.splat %i1[%at] : tensor<?xi32>\n" +
		"%u = tensor.extract %t[%c0] : tensor<?xi32>": "llvm.add",
}

func after(unknown, rest string) string {
	body, top, _ := strings.Cut(unknown, "// TOP")
	return program(body + "\n" + rest + "\n// TOP" + top)
}

func TestWhatIsUnknownStaysLocal(t *testing.T) {
	for unknown, reason := range unknowns {
		results := runAll(t, 22, eval.Options{Samples: true},
			after(unknown, "%q = arith.divsi %i1, %i0 : i32"),
			after(unknown, "vector.print %u : i32\n%nan = arith.divf %f0, %f0 : f32\nvector.print %nan : f32\nvector.print %i3 : i32"))
		assert.Equal(t, eval.Faulty, results[0].Status, "a later fault is found: %s", unknown)

		r := results[1]
		assert.Equal(t, eval.Unknown, r.Status, unknown)
		assert.Contains(t, r.Reason, reason)
		assert.False(t, r.Predicts())
		legality, _ := r.Compare("7\nnan\n3\n", "7\n-nan\n3\n")
		assert.Equal(t, eval.Legal, legality, "an allowed difference stays one: %s", unknown)
		assert.Equal(t, eval.Illegal, r.Judge("7\nnan\n4\n"), "and so does a wrong number: %s", unknown)
		assert.Equal(t, eval.Undecided, r.Judge("7\nnan\n3\n"), unknown)
		assert.True(t, r.Vouches("arith.divf"), unknown)
		assert.False(t, r.Vouches("vector.print"), unknown)
	}
}

func TestAnUnknownFunctionMayPrint(t *testing.T) {
	r := runAll(t, 22, eval.Options{},
		program("vector.print %i1 : i32\nfunc.call @talk() : () -> ()\nvector.print %i2 : i32\nvector.print %i3 : i32\n"+
			"// TOP\nfunc.func private @talk()"))[0]
	assert.Equal(t, eval.Undecided, r.Judge("1\nhello\nworld\n2\n3\n"))
	assert.Equal(t, eval.Illegal, r.Judge("1\nhello\nworld\n2\n4\n"))
	assert.Equal(t, eval.Illegal, r.Judge("0\nhello\n2\n3\n"))
}

func TestAnUnusedClockLeavesAProgramClean(t *testing.T) {
	r := runAll(t, 22, eval.Options{}, program("%t = func.call @rtclock() : () -> f64\n// TOP\nfunc.func private @rtclock() -> f64"))[0]
	assert.Equal(t, eval.Clean, r.Status)
}

func TestARunThatIsTooLongBlamesNothingThatMayBeOpen(t *testing.T) {
	loop := func(flags string) string {
		return program("%end = arith.constant 1000000 : index\n%s = scf.for %k = %c0 to %end step %c1 iter_args(%acc = %f0) -> f32 {\n" +
			"%next = arith.addf %acc, %f1 " + flags + " : f32\nscf.yield %next : f32 }\nvector.print %s : f32")
	}
	results := runAll(t, 22, eval.Options{MaxSteps: 1000}, loop("fastmath<reassoc>"), loop(""))
	for i, want := range []eval.Legality{eval.Undecided, eval.Illegal} {
		assert.Contains(t, results[i].Reason, "1000 steps")
		legality, _ := results[i].Compare("1e+06\n", "5\n")
		assert.Equal(t, want, legality)
	}
}

func TestAPromiseThatCannotBeCheckedIsNamed(t *testing.T) {
	call := func(attributes, second string) string {
		return program("%a = memref.alloc() : memref<i32>\n%b = memref.alloc() : memref<i32>\nfunc.call @f(%a, " + second +
			", %i1) : (memref<i32>, memref<i32>, i32) -> ()\n" +
			"// TOP\nfunc.func @f(%p: memref<i32> {" + attributes +
			"}, %q: memref<i32>, %x: i32) { memref.store %x, %q[] : memref<i32>\nreturn }")
	}
	results := runAll(t, 22, eval.Options{},
		call("llvm.noalias", "%b"), call("llvm.noalias", "%a"), call("llvm.readonly", "%a"), call("llvm.dereferenceable = 8", "%b"),
		program("%m = memref.alloca() : memref<4000000xi64>"))
	require.Equal(t, eval.Clean, results[0].Status)
	for i, want := range []string{"llvm.noalias", "llvm.readonly", "llvm.dereferenceable", "the stack"} {
		assert.Equal(t, eval.Unknown, results[i+1].Status)
		assert.Contains(t, results[i+1].UncheckedPromise, want)
	}
}

func TestIndexHasTheWidthOfTheCommand(t *testing.T) {
	text := program("%big = arith.constant 65536 : index\n%square = arith.muli %big, %big : index\n%x = arith.index_cast %square : " +
		"index to i64\nvector.print %x : i64")
	assert.Equal(t, "0\n", runAll(t, 22, eval.Options{IndexBits: 32}, text)[0].Output)
	either := runAll(t, 22, eval.Options{OtherIndexBits: 32}, text)[0]
	legality, rules := either.Compare("4294967296\n", "0\n")
	assert.Equal(t, eval.Legal, legality)
	assert.Contains(t, rules[0], "width of index")
	assert.Equal(t, eval.Illegal, either.Judge("1\n"))
}
