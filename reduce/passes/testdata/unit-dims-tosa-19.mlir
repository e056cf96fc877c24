// MLIR: 19
// PASS: drop-unit-dims
func.func @main(%a: tensor<1x2x1xi32>) -> tensor<1x1x4xi32> {
  %padding = "tosa.const"() <{value = dense<[[0, 0], [1, 0], [0, 0]]> : tensor<3x2xi64>}> : () -> tensor<3x2xi64>
  %perms = "tosa.const"() <{value = dense<[2, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = tosa.pad %a, %padding : (tensor<1x2x1xi32>, tensor<3x2xi64>) -> tensor<1x3x1xi32>
  %1 = tosa.transpose %0, %perms : (tensor<1x3x1xi32>, tensor<3xi32>) -> tensor<1x1x3xi32>
  %2 = tosa.slice %1 {start = array<i64: 0, 0, 1>, size = array<i64: 1, 1, 2>} : (tensor<1x1x3xi32>) -> tensor<1x1x2xi32>
  %3 = tosa.tile %2 {multiples = array<i64: 1, 1, 2>} : (tensor<1x1x2xi32>) -> tensor<1x1x4xi32>
  %4 = tosa.reshape %3 {new_shape = array<i64: 1, 1, 4>} : (tensor<1x1x4xi32>) -> tensor<1x1x4xi32>
  return %4 : tensor<1x1x4xi32>
}
// RESULT
module {
  func.func @main(%arg0: tensor<2xi32>) -> tensor<4xi32> {
    %0 = "tosa.const"() <{value = dense<[[1, 0]]> : tensor<1x2xi64>}> : () -> tensor<1x2xi64>
    %1 = tosa.pad %arg0, %0 : (tensor<2xi32>, tensor<1x2xi64>) -> tensor<3xi32>
    %2 = "tosa.const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = tosa.transpose %1, %2 : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
    %4 = tosa.slice %3 {size = array<i64: 2>, start = array<i64: 1>} : (tensor<3xi32>) -> tensor<2xi32>
    %5 = tosa.tile %4 {multiples = array<i64: 2>} : (tensor<2xi32>) -> tensor<4xi32>
    %6 = tosa.reshape %5 {new_shape = array<i64: 4>} : (tensor<4xi32>) -> tensor<4xi32>
    return %6 : tensor<4xi32>
  }
}
