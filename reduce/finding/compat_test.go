package finding_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/finding"
)

func TestTheReleasedStepsStillWork(t *testing.T) {
	example, pool := examples.Load(t, "llvm-90238"), toolchain.NewPool(2)
	toolchains, err := toolchain.Find(t.Context(), pool, []string{example.Prefix})
	require.NoError(t, err)
	request := finding.Request{Name: "in.mlir", Program: example.Text(t), Flags: []pipeline.Pass{{Name: "canonicalize"}}}
	f, err := finding.Reproduce(t.Context(), request, finding.Options{Pool: pool, Toolchains: toolchains})
	require.NoError(t, err)
	require.True(t, f.Reproduced())
	require.NoError(t, f.Reduce(t.Context()))
	assert.Contains(t, f.Program, "constant 65536")
	require.NoError(t, f.Explain(t.Context()))
	assert.Equal(t, []string{"-canonicalize"}, f.Explanation.Suspects)
}

func TestTheReleasedStepsKnowIREE(t *testing.T) {
	pool := toolchain.NewPool(2)
	toolchains, err := toolchain.Find(t.Context(), pool, []string{examples.IREE(t, "3.4.0")})
	require.NoError(t, err)
	request := finding.Request{Name: "in.mlir", Program: "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}\n"}
	f, err := finding.Reproduce(t.Context(), request, finding.Options{Pool: pool, Toolchains: toolchains})
	require.NoError(t, err)
	assert.Contains(t, f.Reason, "run as written")
}
