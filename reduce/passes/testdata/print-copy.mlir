// MLIR: 22
// PASS: print-earlier
// PASS: fold-operands
// KEEP: tensor.pad
// KEEP: "linalg.
// KEEP: callee = @printMemref
func.func private @printMemrefF32(tensor<*xf32>)
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %t = arith.constant dense<1.0> : tensor<2xf32>
  %padded = tensor.pad %t low[%c1] high[%c0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<2xf32> to tensor<3xf32>
  %filter = arith.constant dense<2.0> : tensor<2xf32>
  %r = linalg.conv_1d ins(%padded, %filter : tensor<3xf32>, tensor<2xf32>) outs(%t : tensor<2xf32>) -> tensor<2xf32>
  %cast = tensor.cast %r : tensor<2xf32> to tensor<*xf32>
  call @printMemrefF32(%cast) : (tensor<*xf32>) -> ()
  return
}
// RESULT
#map = affine_map<(d0) -> (d0)>
module {
  func.func private @printMemrefF32(tensor<*xf32>)
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<1.000000e+00> : tensor<2xf32>
    %padded = tensor.pad %cst_0 low[1] high[0] {
    ^bb0(%arg0: index):
      tensor.yield %cst : f32
    } : tensor<2xf32> to tensor<3xf32>
    %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%padded : tensor<3xf32>) outs(%padded : tensor<3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3xf32>
    %cast = tensor.cast %0 : tensor<3xf32> to tensor<*xf32>
    call @printMemrefF32(%cast) : (tensor<*xf32>) -> ()
    return
  }
}
