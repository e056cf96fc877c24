// MLIR: 22
// PASS: shrink-shapes
// KEEP: array<i64: 1, 0, 0, 0>
func.func @main() -> tensor<100xf32> {
  %image = "tosa.const"() <{values = dense<1.5> : tensor<1x5x7x2xf32>}> : () -> tensor<1x5x7x2xf32>
  %kernel = "tosa.const"() <{values = dense<2.0> : tensor<4x2x3x2xf32>}> : () -> tensor<4x2x3x2xf32>
  %bias = "tosa.const"() <{values = dense<7.0> : tensor<4xf32>}> : () -> tensor<4xf32>
  %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %conv = tosa.conv2d %image, %kernel, %bias, %zp, %zp {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x5x7x2xf32>, tensor<4x2x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x5x4xf32>
  %shape = tosa.const_shape {values = dense<100> : tensor<1xindex>} : () -> !tosa.shape<1>
  %flat = tosa.reshape %conv, %shape : (tensor<1x5x5x4xf32>, !tosa.shape<1>) -> tensor<100xf32>
  return %flat : tensor<100xf32>
}
// RESULT
module {
  func.func @main() -> tensor<2xf32> {
    %0 = "tosa.const"() <{values = dense<1.500000e+00> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %1 = "tosa.const"() <{values = dense<2.000000e+00> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %2 = "tosa.const"() <{values = dense<7.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
    %3 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
    %4 = tosa.conv2d %0, %1, %2, %3, %3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x1x1xf32>
    %5 = tosa.const_shape  {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
    %6 = tosa.reshape %4, %5 : (tensor<1x2x1x1xf32>, !tosa.shape<1>) -> tensor<2xf32>
    return %6 : tensor<2xf32>
  }
}
