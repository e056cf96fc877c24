package torch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/torch"
)

const program = `"func.func"() <{function_type = (!torch.vtensor<[2,?],i1>) -> !torch.vtensor<[],ui8>, sym_name = "f"}> ({
^bb0(%x: !torch.vtensor<[2,?],i1>):
  %k = "torch.operator"() <{name = "onnx.Constant"}> {torch.onnx.value = dense<-1> : tensor<3xsi64>} : () -> !torch.vtensor<[3],si64>
  %y = "torch.operator"(%x, %k) <{name = "onnx.Any"}> : (!torch.vtensor<[2,?],i1>, !torch.vtensor<[3],si64>) -> !torch.vtensor<[],ui8>
  "func.return"(%y) : (!torch.vtensor<[],ui8>) -> ()
}) : () -> ()
`

func TestAProgramComesBackAsItWas(t *testing.T) {
	m, err := mlirtext.Parse("", program)
	require.NoError(t, err)
	m.Normalize()
	before := m.String()

	require.True(t, torch.ToBuiltin(m))
	assert.Contains(t, m.String(), "dense<-1> : tensor<3xi64>} : () -> tensor<3xi64>")
	assert.Regexp(t, `"torch.onnx.Any"\(.*\(tensor<2x\?xi1>, tensor<3xi64>\) -> tensor<ui8>`, m.String())
	assert.False(t, torch.ToBuiltin(m), "builtin tensors could not be told from Torch's afterwards")

	torch.FromBuiltin(m)
	assert.Equal(t, before, m.String())
}
