package dialect_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

func parse(t *testing.T, text string) *mlirtext.Module {
	t.Helper()
	m, err := mlirtext.Parse("", text)
	require.NoError(t, err)
	m.Normalize()
	return m
}

// find returns the first op of a name.
func find(t *testing.T, m *mlirtext.Module, name string) *mlirtext.Op {
	t.Helper()
	for op := range m.Ops() {
		if op.Name == name {
			return op
		}
	}
	require.FailNow(t, "no such op", name)
	return nil
}

func TestTraits(t *testing.T) {
	for _, c := range []struct {
		text   string
		traits dialect.Trait
		want   bool
	}{
		{`"vector.print"() : () -> ()`, dialect.Prints, true},
		{`"vector.print"() : () -> ()`, dialect.Loads, false},
		{`"vector.print"() : () -> ()`, dialect.Loads | dialect.Prints, true},
		{`"linalg.matmul"() : () -> ()`, dialect.ImpliedBody, true},   // from the dialect's default
		{`"linalg.generic"() : () -> ()`, dialect.ImpliedBody, false}, // its own entry replaces that
		{`"demo.print"() : () -> ()`, ^dialect.Trait(0), false},
		{`func.call @f() : () -> ()`, dialect.Call, true},
		{`vector.print str "hi"`, dialect.Prints, false}, // holds only in generic form
	} {
		assert.Equal(t, c.want, dialect.Is(parse(t, c.text).Body.Ops[0], c.traits), "%s, %b", c.text, c.traits)
	}
	assert.False(t, dialect.Is(nil, dialect.Function))
}

func TestBoilerplate(t *testing.T) {
	for _, name := range []string{
		"module", "return", "func.call", "tosa.const_shape", "scf.yield", "memref.get_global", "tensor.cast", "demo.constant",
	} {
		assert.True(t, dialect.Boilerplate(name), name)
	}
	for _, name := range []string{"tosa.cast", "scf.for", "memref.alloca_scope", "llvm.call", ""} {
		assert.False(t, dialect.Boilerplate(name), name)
	}
}

func TestALastOpInCustomFormNeedNotBeATerminator(t *testing.T) {
	m := parse(t, `func.func @f() {
  affine.for %i = 0 to 2 {
    vector.print %i : index
  }
  func.return
}`)
	last := find(t, m, "vector.print")
	assert.True(t, dialect.EndsBlock(last))
	assert.False(t, dialect.IsTerminator(last))
	assert.True(t, dialect.IsTerminator(find(t, m, "func.return")))
	assert.False(t, dialect.EndsBlock(find(t, m, "func.func")))
}

func TestAStoreThroughAViewWritesItsRoot(t *testing.T) {
	m := parse(t, `%m = "memref.alloc"() : () -> memref<i32>
%view = "memref.cast"(%m) : (memref<i32>) -> memref<i32>
%x = "memref.load"(%view) : (memref<i32>) -> i32
"memref.store"(%x, %view) : (i32, memref<i32>) -> ()`)
	assert.Empty(t, dialect.Writes(find(t, m, "memref.load")))
	written := dialect.Writes(find(t, m, "memref.store"))
	require.Len(t, written, 1)
	assert.Same(t, find(t, m, "memref.alloc"), dialect.Root(written[0]).Def)
}

func TestSetNumberDoesNotEmptyARange(t *testing.T) {
	clamp := parse(t, `"tosa.clamp"() <{max_val = 9 : i32, min_val = 1 : i32}> : () -> ()`).Body.Ops[0]
	assert.False(t, dialect.SetNumber(clamp, "max_val", "0 : i32"))
	assert.Equal(t, "9 : i32", clamp.Attr("max_val"))
	assert.True(t, dialect.SetNumber(clamp, "max_val", "1 : i32"))
	assert.Equal(t, "1 : i32", clamp.Attr("max_val"))
}

func TestFoldMapOperands(t *testing.T) {
	m := parse(t, `%c = "arith.constant"() <{value = 3 : index}> : () -> index
%i = "demo.index"() : () -> index
%r = "affine.min"(%c, %i) <{map = affine_map<(d0, d1) -> (d0 * 2 + 1, d1)>}> : (index, index) -> index`)
	op := find(t, m, "affine.min")
	assert.True(t, dialect.FoldMapOperands(op))
	assert.Equal(t, "affine_map<(d0) -> (7, d0)>", op.Attr("map"))
	require.Len(t, op.Operands, 1)
	assert.Same(t, find(t, m, "demo.index"), op.Operands[0].Def)
	assert.False(t, dialect.FoldMapOperands(op))
}

func TestRemovingASlotOfALoop(t *testing.T) {
	m := parse(t, `%n = "demo.index"() : () -> index
%a = "demo.int"() : () -> i32
%b = "demo.float"() : () -> f32
%r:2 = "scf.for"(%n, %n, %n, %a, %b) ({
^bb0(%i: index, %x: i32, %y: f32):
  "scf.yield"(%a, %y) : (i32, f32) -> ()
}) : (index, index, index, i32, f32) -> (i32, f32)`)
	loop := find(t, m, "scf.for")
	slots := dialect.Slots(loop, nil)
	require.Len(t, slots, 2)
	assert.Same(t, find(t, m, "demo.int"), slots[0].StandIn.Def)
	slots[0].Remove()
	text := m.String()
	assert.Contains(t, text, "(index, index, index, f32) -> f32")
	assert.Contains(t, text, ": (f32) -> ()")
	assert.Len(t, loop.Regions[0].Blocks[0].Args, 2)
}

func TestShrinkingFollowsTiesAndDerivesSizes(t *testing.T) {
	m := parse(t, `%a = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
%t = "tosa.transpose"(%a) <{perms = array<i32: 1, 0>}> : (tensor<2x3xi32>) -> tensor<3x2xi32>
%c = "tosa.concat"(%t, %t) <{axis = 0 : i32}> : (tensor<3x2xi32>, tensor<3x2xi32>) -> tensor<6x2xi32>`)
	constant, joined := find(t, m, "tosa.const"), find(t, m, "tosa.concat").Results[0]
	columns := dialect.Dim{Value: constant.Results[0], Index: 1}
	rows := dialect.Dim{Value: constant.Results[0]}
	shapes := dialect.NewShapes(m)
	assert.Equal(t, []dialect.Dim{{Value: joined}, columns, rows}, shapes.Shrinkable())
	assert.True(t, shapes.Derived(dialect.Dim{Value: joined}))
	assert.False(t, shapes.Derived(rows))

	require.True(t, shapes.Shrink(columns, 1, 2))
	assert.False(t, shapes.Shrink(columns, 0, 1), "a class shrinks once")
	require.NoError(t, shapes.Apply())
	assert.Equal(t, "dense<[[2, 3], [5, 6]]> : tensor<2x2xi32>", constant.Attr("values"))
	assert.EqualValues(t, "tensor<4x2xi32>", joined.Type)
}

func TestDropUnitDim(t *testing.T) {
	for user, want := range map[string]mlirtext.Type{"tosa.abs": "tensor<2xi32>", "demo.unknown": "tensor<1x2xi32>"} {
		m := parse(t, fmt.Sprintf(`%%a = "arith.constant"() <{value = dense<[[1, 2]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
%%b = %q(%%a) : (tensor<1x2xi32>) -> tensor<1x2xi32>`, user))
		dropped, err := dialect.DropUnitDim(m, dialect.Dim{Value: m.Body.Ops[0].Results[0]})
		require.NoError(t, err)
		assert.Equal(t, user == "tosa.abs", dropped)
		assert.Equal(t, want, find(t, m, user).Results[0].Type)
	}
}

func TestALoadedVectorKeepsItsUnitDim(t *testing.T) {
	m := parse(t, `%m = "memref.alloca"() : () -> memref<vector<1x2xf32>>
%v = "memref.load"(%m) : (memref<vector<1x2xf32>>) -> vector<1x2xf32>`)
	dropped, err := dialect.DropUnitDim(m, dialect.Dim{Value: find(t, m, "memref.load").Results[0]})
	require.NoError(t, err)
	assert.False(t, dropped)
}

func TestShrinkingAConstantWithoutElements(t *testing.T) {
	m := parse(t, `%a = "arith.constant"() <{value = dense<> : tensor<2x0xi32>}> : () -> tensor<2x0xi32>`)
	constant, shapes := m.Body.Ops[0], dialect.NewShapes(m)
	require.True(t, shapes.Shrink(dialect.Dim{Value: constant.Results[0]}, 0, 1))
	require.NoError(t, shapes.Apply())
	assert.Equal(t, "dense<> : tensor<1x0xi32>", constant.Attr("value"))
}
