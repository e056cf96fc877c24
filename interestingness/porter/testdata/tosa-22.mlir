// Each TOSA op whose form has changed up to MLIR 22, as that release spells it.
func.func private @printMemrefI32(tensor<*xi32> {bufferization.access = "read"})
func.func private @printMemrefF32(tensor<*xf32> {bufferization.access = "read"})
func.func @main() {
  %m = "tosa.const"() <{values = dense<[[1, -2, 3], [40, 5, -60]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %f = "tosa.const"() <{values = dense<[[1.5, -2.0, 3.0], [4.0, 0.5, -6.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %image = "tosa.const"() <{values = dense<[[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]], [[7.0], [8.0], [9.0]]]]> : tensor<1x3x3x1xf32>}> : () -> tensor<1x3x3x1xf32>
  %kernel = "tosa.const"() <{values = dense<[[[[1.0], [-1.0]], [[2.0], [0.5]]]]> : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %bias = "tosa.const"() <{values = dense<0.25> : tensor<1xf32>}> : () -> tensor<1xf32>
  %bytes = "tosa.const"() <{values = dense<[[[1, -7], [30, 4]]]> : tensor<1x2x2xi8>}> : () -> tensor<1x2x2xi8>
  %two = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %minus = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %thirty = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %nine = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %factor = "tosa.const"() <{values = dense<1610612736> : tensor<1xi32>}> : () -> tensor<1xi32>
  %padding = tosa.const_shape {values = dense<[1, 0, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %twice = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %six = tosa.const_shape {values = dense<[6]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %start = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %scale = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %product = tosa.mul %m, %m, %two : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<1xi8>) -> tensor<2x3xi32>
  %product_any = tensor.cast %product : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%product_any) : (tensor<*xi32>) -> ()
  %quotient = tosa.intdiv %product, %m : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %quotient_any = tensor.cast %quotient : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%quotient_any) : (tensor<*xi32>) -> ()
  %padded = tosa.pad %m, %padding, %nine : (tensor<2x3xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<3x5xi32>
  %padded_any = tensor.cast %padded : tensor<3x5xi32> to tensor<*xi32>
  call @printMemrefI32(%padded_any) : (tensor<*xi32>) -> ()
  %tiled = tosa.tile %m, %twice : (tensor<2x3xi32>, !tosa.shape<2>) -> tensor<4x3xi32>
  %tiled_any = tensor.cast %tiled : tensor<4x3xi32> to tensor<*xi32>
  call @printMemrefI32(%tiled_any) : (tensor<*xi32>) -> ()
  %turned = tosa.transpose %m {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %turned_any = tensor.cast %turned : tensor<3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%turned_any) : (tensor<*xi32>) -> ()
  %flat = tosa.reshape %m, %six : (tensor<2x3xi32>, !tosa.shape<1>) -> tensor<6xi32>
  %flat_any = tensor.cast %flat : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%flat_any) : (tensor<*xi32>) -> ()
  %part = tosa.slice %m, %start, %size : (tensor<2x3xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi32>
  %part_any = tensor.cast %part : tensor<1x2xi32> to tensor<*xi32>
  call @printMemrefI32(%part_any) : (tensor<*xi32>) -> ()
  %folded = tosa.reduce_product %f {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %folded_any = tensor.cast %folded : tensor<2x1xf32> to tensor<*xf32>
  call @printMemrefF32(%folded_any) : (tensor<*xf32>) -> ()
  %bounded = tosa.clamp %bytes {min_val = -3 : i8, max_val = 20 : i8} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  %bounded_wide = tosa.cast %bounded : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %bounded_wide_any = tensor.cast %bounded_wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%bounded_wide_any) : (tensor<*xi32>) -> ()
  %unit = tosa.clamp %f {min_val = -1.0 : f32, max_val = 2.5 : f32, nan_mode = PROPAGATE} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %unit_any = tensor.cast %unit : tensor<2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%unit_any) : (tensor<*xf32>) -> ()
  %convolved = tosa.conv2d %image, %kernel, %bias, %zero, %zero {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %convolved_any = tensor.cast %convolved : tensor<1x2x2x1xf32> to tensor<*xf32>
  call @printMemrefF32(%convolved_any) : (tensor<*xf32>) -> ()
  %pooled = tosa.avg_pool2d %image, %zero, %zero {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %pooled_any = tensor.cast %pooled : tensor<1x2x2x1xf32> to tensor<*xf32>
  call @printMemrefF32(%pooled_any) : (tensor<*xf32>) -> ()
  %matrix = tosa.matmul %bytes, %bytes, %two, %minus : (tensor<1x2x2xi8>, tensor<1x2x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32>
  %matrix_any = tensor.cast %matrix : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%matrix_any) : (tensor<*xi32>) -> ()
  %negated = tosa.negate %bytes, %two, %minus : (tensor<1x2x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi8>
  %negated_wide = tosa.cast %negated : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %negated_wide_any = tensor.cast %negated_wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%negated_wide_any) : (tensor<*xi32>) -> ()
  %scaled = tosa.rescale %bytes, %factor, %thirty, %two, %minus {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x2x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi8>
  %scaled_wide = tosa.cast %scaled : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %scaled_wide_any = tensor.cast %scaled_wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%scaled_wide_any) : (tensor<*xi32>) -> ()
  %resized = tosa.resize %image, %scale, %none, %none {mode = BILINEAR} : (tensor<1x3x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x1xf32>
  %resized_any = tensor.cast %resized : tensor<1x5x5x1xf32> to tensor<*xf32>
  call @printMemrefF32(%resized_any) : (tensor<*xf32>) -> ()
  return
}
