package repair_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/repair"
)

func TestTheFirstAttemptKeepsWhatFlowsThroughAFault(t *testing.T) {
	const start = `func.func @main() {
		%c0 = arith.constant 0 : index
		%c1 = arith.constant 1 : index
		%c5 = arith.constant 5 : index
		%v = arith.constant 70 : i32
		%m = memref.alloc() : memref<2x4xi32>
		linalg.fill ins(%v : i32) outs(%m : memref<2x4xi32>)
	`
	const load = "\n%x = memref.load %m[%c0, %c0] : memref<2x4xi32>"
	for kept, body := range map[string]string{
		"memref.load":     "%x = memref.load %m[%c0, %c5] : memref<2x4xi32>",
		"affine.load":     "%x = affine.load %m[0, %c5 + 1] : memref<2x4xi32>",
		"scf.parallel":    "scf.parallel (%i) = (%c0) to (%c5) step (%c1) { memref.store %v, %m[%c0, %c0] : memref<2x4xi32> }" + load,
		"affine.parallel": "affine.parallel (%i) = (0) to (5) { affine.store %v, %m[0, 0] : memref<2x4xi32> }" + load,
		"vector.transfer_read": "%r = vector.transfer_read %m[%c0, %c1], %v {in_bounds = [true]} : memref<2x4xi32>, vector<4xi32>\n" +
			"%x = vector.extract %r[0] : i32 from vector<4xi32>",
		"tensor.extract": "%t = tensor.splat %v[%c5] : tensor<?xi32>\n%c = tensor.cast %t : tensor<?xi32> to tensor<9xi32>\n" +
			"%x = tensor.extract %c[%c5] : tensor<9xi32>",
	} {
		t.Run(kept, func(t *testing.T) {
			t.Parallel()
			m, err := mlirtext.Parse("", examples.Opt(t, 22, start+body+"\nvector.print %x : i32\nreturn\n}", "--mlir-print-op-generic"))
			require.NoError(t, err)
			m.Normalize()
			require.Equal(t, eval.Faulty, eval.Run(t.Context(), m, eval.Options{}).Status)
			var first *mlirtext.Module
			for first = range repair.Attempts(t.Context(), m, nil, eval.Options{}) {
				break
			}
			require.NotNil(t, first)
			assert.Equal(t, "70\n", eval.Run(t.Context(), first, eval.Options{}).Output)
			assert.Contains(t, examples.Opt(t, 22, first.String()), kept)
		})
	}
}
