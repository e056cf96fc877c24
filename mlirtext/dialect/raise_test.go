package dialect

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
)

func TestRaiseKeepsOpsThatPromiseMore(t *testing.T) {
	m, err := mlirtext.Parse("", `%0 = "llvm.mlir.constant"() <{value = 1 : i64}> : () -> i64
%1 = "llvm.add"(%0, %0) <{overflowFlags = #llvm.overflow<none>}> : (i64, i64) -> i64
%2 = "llvm.add"(%0, %0) <{overflowFlags = 1 : i32}> : (i64, i64) -> i64
%3 = "llvm.or"(%0, %0) <{isDisjoint}> : (i64, i64) -> i64
"func.return"() : () -> ()
`)
	require.NoError(t, err)
	assert.False(t, IsLowered(m))
	Raise(m)
	var names []string
	for o := range m.Ops() {
		names = append(names, o.Name)
	}
	assert.Equal(t, []string{"arith.constant", "arith.addi", "llvm.add", "llvm.or", "func.return"}, names)
	assert.False(t, m.Body.Ops[1].HasAttr("overflowFlags"))
}
