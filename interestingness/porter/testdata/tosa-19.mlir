// Each TOSA op whose form has changed since MLIR 19, as that release spells it.
func.func private @printMemrefI32(tensor<*xi32> {bufferization.access = "read"})
func.func private @printMemrefF32(tensor<*xf32> {bufferization.access = "read"})
func.func @main() {
  %m = "tosa.const"() <{value = dense<[[1, -2, 3], [40, 5, -60]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %f = "tosa.const"() <{value = dense<[[1.5, -2.0, 3.0], [4.0, 0.5, -6.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %image = "tosa.const"() <{value = dense<[[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]], [[7.0], [8.0], [9.0]]]]> : tensor<1x3x3x1xf32>}> : () -> tensor<1x3x3x1xf32>
  %kernel = "tosa.const"() <{value = dense<[[[[1.0], [-1.0]], [[2.0], [0.5]]]]> : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %bias = "tosa.const"() <{value = dense<0.25> : tensor<1xf32>}> : () -> tensor<1xf32>
  %bytes = "tosa.const"() <{value = dense<[[[1, -7], [30, 4]]]> : tensor<1x2x2xi8>}> : () -> tensor<1x2x2xi8>
  %row = "tosa.const"() <{value = dense<[2, 3, 7]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %perms = "tosa.const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %padding = "tosa.const"() <{value = dense<[[1, 0], [0, 2]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %nine = "tosa.const"() <{value = dense<9> : tensor<i32>}> : () -> tensor<i32>
  %sum = tosa.add %m, %row : (tensor<2x3xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  %sum_any = tensor.cast %sum : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%sum_any) : (tensor<*xi32>) -> ()
  %product = tosa.mul %m, %m {shift = 2 : i8} : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %product_any = tensor.cast %product : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%product_any) : (tensor<*xi32>) -> ()
  %quotient = tosa.int_div %product, %m : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %quotient_any = tensor.cast %quotient : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%quotient_any) : (tensor<*xi32>) -> ()
  %padded = tosa.pad %m, %padding, %nine : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<i32>) -> tensor<3x5xi32>
  %padded_any = tensor.cast %padded : tensor<3x5xi32> to tensor<*xi32>
  call @printMemrefI32(%padded_any) : (tensor<*xi32>) -> ()
  %zeros = tosa.pad %f, %padding : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<3x5xf32>
  %zeros_any = tensor.cast %zeros : tensor<3x5xf32> to tensor<*xf32>
  call @printMemrefF32(%zeros_any) : (tensor<*xf32>) -> ()
  %tiled = tosa.tile %m {multiples = array<i64: 2, 1>} : (tensor<2x3xi32>) -> tensor<4x3xi32>
  %tiled_any = tensor.cast %tiled : tensor<4x3xi32> to tensor<*xi32>
  call @printMemrefI32(%tiled_any) : (tensor<*xi32>) -> ()
  %turned = tosa.transpose %m, %perms : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  %turned_any = tensor.cast %turned : tensor<3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%turned_any) : (tensor<*xi32>) -> ()
  %flat = tosa.reshape %m {new_shape = array<i64: 6>} : (tensor<2x3xi32>) -> tensor<6xi32>
  %flat_any = tensor.cast %flat : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%flat_any) : (tensor<*xi32>) -> ()
  %part = tosa.slice %m {start = array<i64: 1, 1>, size = array<i64: 1, 2>} : (tensor<2x3xi32>) -> tensor<1x2xi32>
  %part_any = tensor.cast %part : tensor<1x2xi32> to tensor<*xi32>
  call @printMemrefI32(%part_any) : (tensor<*xi32>) -> ()
  %folded = tosa.reduce_prod %f {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %folded_any = tensor.cast %folded : tensor<2x1xf32> to tensor<*xf32>
  call @printMemrefF32(%folded_any) : (tensor<*xf32>) -> ()
  %bounded = tosa.clamp %bytes {min_int = -3 : i64, max_int = 1000 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  %bounded_wide = tosa.cast %bounded : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %bounded_wide_any = tensor.cast %bounded_wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%bounded_wide_any) : (tensor<*xi32>) -> ()
  %unit = tosa.clamp %f {min_int = 0 : i64, max_int = 0 : i64, min_fp = -1.0 : f32, max_fp = 2.5 : f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %unit_any = tensor.cast %unit : tensor<2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%unit_any) : (tensor<*xf32>) -> ()
  %convolved = tosa.conv2d %image, %kernel, %bias {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %convolved_any = tensor.cast %convolved : tensor<1x2x2x1xf32> to tensor<*xf32>
  call @printMemrefF32(%convolved_any) : (tensor<*xf32>) -> ()
  %pooled = tosa.avg_pool2d %image {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32>
  %pooled_any = tensor.cast %pooled : tensor<1x2x2x1xf32> to tensor<*xf32>
  call @printMemrefF32(%pooled_any) : (tensor<*xf32>) -> ()
  %matrix = tosa.matmul %bytes, %bytes {quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = -2>} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %matrix_any = tensor.cast %matrix : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%matrix_any) : (tensor<*xi32>) -> ()
  %negated = tosa.negate %bytes {quantization_info = #tosa.unary_quant<input_zp = 2, output_zp = 5>} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  %negated_wide = tosa.cast %negated : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %negated_wide_any = tensor.cast %negated_wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%negated_wide_any) : (tensor<*xi32>) -> ()
  %scaled = tosa.rescale %bytes {input_zp = 3 : i32, output_zp = -1 : i32, multiplier = array<i32: 1610612736>, shift = array<i8: 30>, scale32 = true, double_round = false, per_channel = false} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  %scaled_wide = tosa.cast %scaled : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %scaled_wide_any = tensor.cast %scaled_wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%scaled_wide_any) : (tensor<*xi32>) -> ()
  %resized = tosa.resize %image {scale = array<i64: 2, 1, 2, 1>, offset = array<i64: 0, 0>, border = array<i64: 0, 0>, mode = "BILINEAR"} : (tensor<1x3x3x1xf32>) -> tensor<1x5x5x1xf32>
  %resized_any = tensor.cast %resized : tensor<1x5x5x1xf32> to tensor<*xf32>
  call @printMemrefF32(%resized_any) : (tensor<*xf32>) -> ()
  %dense = tosa.fully_connected %f, %f, %bias : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xf32>) -> tensor<2x2xf32>
  %dense_any = tensor.cast %dense : tensor<2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%dense_any) : (tensor<*xf32>) -> ()
  return
}
