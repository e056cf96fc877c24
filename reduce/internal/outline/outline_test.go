package outline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
)

// fillsAView stores through a buffer and through a view of it. Its ops are a constant, and then those at the places 1 to 4.
const fillsAView = `"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %x = "arith.constant"() <{value = 1 : i32}> : () -> i32
    %m = "memref.alloc"() : () -> memref<i32>
    %v = "memref.cast"(%m) : (memref<i32>) -> memref<i32>
    "memref.store"(%x, %m) : (i32, memref<i32>) -> ()
    "memref.store"(%x, %v) : (i32, memref<i32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
`

func TestAFunctionNeverTakesOneBufferTwice(t *testing.T) {
	m, err := mlirtext.Parse("", fillsAView)
	require.NoError(t, err)
	plan := Plans(m)[0]
	assert.Equal(t, []Move{{4, afterCall}, {3, afterCall}, {1, beforeCall}}, plan.Moves())

	plan = plan.With(Move{1, beforeCall})
	function, standsAlone := plan.Outline("f").Function()
	require.True(t, standsAlone)
	assert.Contains(t, function, "function_type = (memref<i32>) -> ()")
	assert.Contains(t, function, "arith.constant")
	assert.NotContains(t, function, "memref.alloc")

	_, standsAlone = plan.With(Move{2, beforeCall}).Outline("f").Function()
	assert.False(t, standsAlone, "a pass may take two arguments not to alias")
}
