// MLIR: 22
// PASS: shrink-shapes
// KEEP: pad = array<i64: 1, 0, 0, 0>
func.func @main(%in: tensor<1x2x1x1xf32>, %weights: tensor<1x3x1x1xf32>, %bias: tensor<1xf32>, %row: tensor<6xf32>, %filter: tensor<3xf32>, %out: tensor<4xf32>)
    -> (tensor<1x1x1x1xf32>, tensor<4xf32>) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.conv2d %in, %weights, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x2x1x1xf32>, tensor<1x3x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  %1 = linalg.conv_1d ins(%row, %filter : tensor<6xf32>, tensor<3xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %0, %1 : tensor<1x1x1x1xf32>, tensor<4xf32>
}
// RESULT
module {
  func.func @main(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>, %arg2: tensor<1xf32>, %arg3: tensor<1xf32>, %arg4: tensor<1xf32>, %arg5: tensor<1xf32>) -> (tensor<1x2x1x1xf32>, tensor<1xf32>) {
    %0 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
    %1 = tosa.conv2d %arg0, %arg1, %arg2, %0, %0 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x1x1xf32>
    %2 = linalg.conv_1d ins(%arg3, %arg4 : tensor<1xf32>, tensor<1xf32>) outs(%arg5 : tensor<1xf32>) -> tensor<1xf32>
    return %1, %2 : tensor<1x2x1x1xf32>, tensor<1xf32>
  }
}
