package eval_test

import (
	"testing"

	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// No release lowers these ops, so their results are worked out from their documentation.
func TestOpsThatNoRunnerTakes(t *testing.T) {
	const matrix = "%t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>\n"
	flat := func(tensor, lanes string) string {
		return "\n%size = arith.constant dense<[" + lanes + "]> : tensor<1xindex>\n" +
			"%flat = tensor.reshape %r(%size) : (" + tensor + ", tensor<1xindex>) -> tensor<" + lanes + "xi32>\n" +
			"%v = vector.transfer_read %flat[%c0], %i0 : tensor<" + lanes + "xi32>, vector<" + lanes + "xi32>\nvector.print %v : vector<" +
			lanes + "xi32>"
	}
	const packed = "%e = tensor.empty() : tensor<2x2x2xi32>\n%p = linalg.pack %t padding_value(%i9 : i32) outer_dims_perm = [1, " +
		"0] inner_dims_pos = [1] inner_tiles = [2] " +
		"into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>\n"
	assertEndings(t, eval.Options{}, []ending{
		{matrix + packed + "%r = tensor.cast %p : tensor<2x2x2xi32> to tensor<2x2x2xi32>" +
			flat("tensor<2x2x2xi32>", "8"), "( 1, 2, 4, 5, 3, 9, 6, 9 )"},
		{matrix + packed + "%r = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] " +
			"inner_tiles = [2] into %t : tensor<2x2x2xi32> -> tensor<2x3xi32>" + flat("tensor<2x3xi32>", "6"), "( 1, 2, 3, 4, 5, 6 )"},
		{"%t = tensor.splat %i1[%c3] : tensor<?xi32>\n%e = tensor.empty(%c2) : tensor<?x2xi32>\n" +
			"%p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<?xi32> -> tensor<?x2xi32>", "linalg.pack"},
		{matrix + "%at = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>\n" +
			"%r = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>" +
			flat("tensor<2x2xi32>", "4"), "( 3, 6, 1, 4 )"},
		{matrix + "%at = arith.constant dense<[[3]]> : tensor<1x1xindex>\n" +
			"%r = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<1x1xindex>) -> tensor<1x2xi32>", "tensor.gather"},
		{matrix +
			"%at = arith.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xindex>\n%new = arith.constant dense<[7, 8]> : tensor<2xi32>\n" +
			"%r = tensor.scatter %new into %t[%at] scatter_dims([0, 1]) unique : (tensor<2xi32>, tensor<2x3xi32>, " +
			"tensor<2x2xindex>) -> tensor<2x3xi32>" +
			flat("tensor<2x3xi32>", "6"), "( 8, 2, 3, 4, 5, 7 )"},
		{matrix + "%at = arith.constant dense<1> : tensor<2x2xindex>\n%new = arith.constant dense<[7, 8]> : tensor<2xi32>\n" +
			"%r = tensor.scatter %new into %t[%at] scatter_dims([0, 1]) unique : (tensor<2xi32>, tensor<2x3xi32>, " +
			"tensor<2x2xindex>) -> tensor<2x3xi32>", "tensor.scatter"},
		{"%t = arith.constant dense<[[1.0, 5.0], [2.0, 5.0]]> : tensor<2x2xf32>\n" +
			"%r = linalg.softmax dimension(0) ins(%t : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>\n" +
			"%v = vector.transfer_read %r[%c0, %c0], %f0 : tensor<2x2xf32>, vector<2xf32>\nvector.print %v : vector<2xf32>",
			"( 0.268941, 0.5 )"},
		{"%old = tosa.variable_read @state : tensor<1xi32>\n%new = tosa.add %old, %old : (tensor<1xi32>, " +
			"tensor<1xi32>) -> tensor<1xi32>\n" +
			"tosa.variable_write @state, %new : tensor<1xi32>\n%r = tosa.variable_read @state : tensor<1xi32>" + flat("tensor<1xi32>",
			"1") +
			"\n// TOP\ntosa.variable @state = dense<4> : tensor<1xi32>", "( 8 )"},
		{matrix + "%rows = tosa.dim %t {axis = 0 : i32} : (tensor<2x3xi32>) -> !tosa.shape<1>\n%columns = tosa.dim %t {axis = 1 : " +
			"i32} : (tensor<2x3xi32>) -> !tosa.shape<1>\n" +
			"%all = tosa.mul_shape %rows, %columns : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>\n" +
			"%r = tosa.reshape %t, %all : (tensor<2x3xi32>, !tosa.shape<1>) -> tensor<?xi32>" + flat("tensor<?xi32>", "6"),
			"( 1, 2, 3, 4, 5, 6 )"},
		{
			"%z = complex.create %f1, %f0 : complex<f32>\n%x = complex.bitcast %z : complex<f32> to i64\nvector.print %x : i64",
			"1065353216",
		},
		{"%x = math.isnormal %f0 : f32\nvector.print %x : i1\n%y = math.clampf %f7 to [%f1, %f2] : f32\nvector.print %y : f32", "0\n2"},
		{"%x = arith.constant 1.5 : f16\nfunc.call @printF16(%x) : (f16) -> ()\n// TOP\nfunc.func private @printF16(f16)", "func.call"},
		{"%x = arith.constant 15872 : i16\nfunc.call @printF16(%x) : (i16) -> ()\n// TOP\nfunc.func private @printF16(i16)", "1.5"},
		{matrix + "%u = tensor.cast %t : tensor<2x3xi32> to tensor<*xi32>\nfunc.call @printMemrefF64(%u) : (tensor<*xi32>) -> ()" +
			"// TOP\nfunc.func private @printMemrefF64(tensor<*xi32>)", "func.call"},
	})
}
