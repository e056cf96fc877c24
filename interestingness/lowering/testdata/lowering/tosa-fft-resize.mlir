// prints: 10
// releases: 22
func.func @main() {
  %image = "tosa.const"() <{values = dense<[[[[1.0], [2.0]], [[3.0], [4.0]]]]> : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %scale = tosa.const_shape {values = dense<[2, 2, 2, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zeros = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.const_shape {values = dense<[1, 2, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %same = tosa.resize %image, %scale, %zeros, %zeros {mode = BILINEAR} : (tensor<1x2x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x2x1xf32>
  %plane = tosa.reshape %same, %flat : (tensor<1x2x2x1xf32>, !tosa.shape<3>) -> tensor<1x2x2xf32>
  %re, %im = tosa.rfft2d %plane : (tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  %re2, %im2 = tosa.fft2d %re, %im {inverse = true} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  %i = arith.constant 0 : index
  %x = tensor.extract %re[%i, %i, %i] : tensor<1x2x2xf32>
  vector.print %x : f32
  return
}
