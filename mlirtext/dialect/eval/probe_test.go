package eval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

func TestObserveRecordsProbes(t *testing.T) {
	m, err := mlirtext.Parse("", `"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
		%x = "arith.constant"() <{value = -2 : i16}> : () -> i16
		%at = "arith.constant"() <{value = 1 : index}> : () -> index
		%buffer = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xi16>
		"memref.store"(%x, %buffer, %at) : (i16, memref<2xi16>, index) -> ()
		"func.call"(%x) <{callee = @scalar}> : (i16) -> ()
		"func.call"(%buffer) <{callee = @buffer}> : (memref<2xi16>) -> ()
		"func.return"() : () -> ()
	}) : () -> ()`)
	require.NoError(t, err)
	seen, status := eval.Observe(t.Context(), m, eval.Options{}, func(string) bool { return true })
	assert.Equal(t, eval.Clean, status)
	assert.Equal(t, []eval.Sighting{
		{Probe: "scalar", Data: []byte{0xfe, 0xff}}, {Probe: "buffer", Data: []byte{0, 0, 0xfe, 0xff}, Undefined: true},
	}, seen)
}
