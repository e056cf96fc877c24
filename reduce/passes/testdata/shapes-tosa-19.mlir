// MLIR: 19
// PASS: shrink-shapes
// KEEP: 6.0
func.func @main() -> tensor<2x4xf32> {
  %a = "tosa.const"() <{value = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %b = tosa.concat %a, %a {axis = 0 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %c = tosa.reshape %b {new_shape = array<i64: 2, 6>} : (tensor<4x3xf32>) -> tensor<2x6xf32>
  %d = tosa.slice %c {start = array<i64: 0, 2>, size = array<i64: 2, 4>} : (tensor<2x6xf32>) -> tensor<2x4xf32>
  return %d : tensor<2x4xf32>
}
// RESULT
module {
  func.func @main() -> tensor<1x1xf32> {
    %0 = "tosa.const"() <{value = dense<6.000000e+00> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %1 = tosa.concat %0, %0 {axis = 0 : i32} : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<2x1xf32>
    %2 = tosa.reshape %1 {new_shape = array<i64: 1, 2>} : (tensor<2x1xf32>) -> tensor<1x2xf32>
    %3 = tosa.slice %2 {size = array<i64: 1, 1>, start = array<i64: 0, 0>} : (tensor<1x2xf32>) -> tensor<1x1xf32>
    return %3 : tensor<1x1xf32>
  }
}
