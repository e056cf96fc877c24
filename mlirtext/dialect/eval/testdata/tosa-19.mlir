// MLIR: 19
%k1 = "tosa.const"() <{value = dense<[[7, -8, 2147483646], [-2147483647, 0, 5]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
%k2 = "tosa.const"() <{value = dense<[[1, 2, {{1|2|tosa.add}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v3 = tosa.add %k1, %k2 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v3_w = arith.extsi %v3 : tensor<2x3xi32> to tensor<2x3xi64>
%v3_u = tensor.cast %v3_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v3_u) : (tensor<*xi64>) -> ()
%k4 = "tosa.const"() <{value = dense<[[0], [{{1|2|tosa.sub}}]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
%v5 = tosa.sub %k1, %k4 : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
%v5_w = arith.extsi %v5 : tensor<2x3xi32> to tensor<2x3xi64>
%v5_u = tensor.cast %v5_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v5_u) : (tensor<*xi64>) -> ()
%k6 = "tosa.const"() <{value = dense<[3, {{-4|-2147483648|tosa.abs}}]> : tensor<2xi32>}> : () -> tensor<2xi32>
%v7 = tosa.abs %k6 : (tensor<2xi32>) -> tensor<2xi32>
%v7_w = arith.extsi %v7 : tensor<2xi32> to tensor<2xi64>
%v7_u = tensor.cast %v7_w : tensor<2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v7_u) : (tensor<*xi64>) -> ()
%k8 = "tosa.const"() <{value = dense<[3, {{-4|-2147483648|tosa.negate}}]> : tensor<2xi32>}> : () -> tensor<2xi32>
%v9 = tosa.negate %k8 : (tensor<2xi32>) -> tensor<2xi32>
%v9_w = arith.extsi %v9 : tensor<2xi32> to tensor<2xi64>
%v9_u = tensor.cast %v9_w : tensor<2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v9_u) : (tensor<*xi64>) -> ()
%k10 = "tosa.const"() <{value = dense<[[2, {{-3|0|tosa.int_div}}, 7]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v11 = tosa.int_div %k1, %k10 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v11_w = arith.extsi %v11 : tensor<2x3xi32> to tensor<2x3xi64>
%v11_u = tensor.cast %v11_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v11_u) : (tensor<*xi64>) -> ()
%k12 = "tosa.const"() <{value = dense<[[1, 2, {{31|32|tosa.logical_left_shift}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v13 = tosa.logical_left_shift %k1, %k12 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v13_w = arith.extsi %v13 : tensor<2x3xi32> to tensor<2x3xi64>
%v13_u = tensor.cast %v13_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v13_u) : (tensor<*xi64>) -> ()
%k14 = "tosa.const"() <{value = dense<[[1, 2, {{31|32|tosa.logical_right_shift}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v15 = tosa.logical_right_shift %k1, %k14 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v15_w = arith.extsi %v15 : tensor<2x3xi32> to tensor<2x3xi64>
%v15_u = tensor.cast %v15_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v15_u) : (tensor<*xi64>) -> ()
%k16 = "tosa.const"() <{value = dense<[[1, 2, {{31|32|tosa.arithmetic_right_shift}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v17 = tosa.arithmetic_right_shift %k1, %k16 {round = true} : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v17_w = arith.extsi %v17 : tensor<2x3xi32> to tensor<2x3xi64>
%v17_u = tensor.cast %v17_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v17_u) : (tensor<*xi64>) -> ()
%k18 = "tosa.const"() <{value = dense<[[3, 5, {{2|9|tosa.mul}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v19 = tosa.mul %k1, %k18 {shift = 2 : i8} : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v19_w = arith.extsi %v19 : tensor<2x3xi32> to tensor<2x3xi64>
%v19_u = tensor.cast %v19_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v19_u) : (tensor<*xi64>) -> ()
%v20 = tosa.clamp %k1 {min_int = -3 : i64, max_int = 6 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
%v20_w = arith.extsi %v20 : tensor<2x3xi32> to tensor<2x3xi64>
%v20_u = tensor.cast %v20_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v20_u) : (tensor<*xi64>) -> ()
%v21 = tosa.greater %k1, %k18 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi1>
%v22 = tosa.clz %k1 : (tensor<2x3xi32>) -> tensor<2x3xi32>
%v23 = tosa.reverse %k1 {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
%v24 = tosa.select %v21, %v22, %v23 : (tensor<2x3xi1>, tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
%v24_w = arith.extsi %v24 : tensor<2x3xi32> to tensor<2x3xi64>
%v24_u = tensor.cast %v24_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v24_u) : (tensor<*xi64>) -> ()
%k25 = "tosa.const"() <{value = dense<[[2147483647, {{-1|1|tosa.reduce_sum}}], [4, 5]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
%v26 = tosa.reduce_sum %k25 {axis = 1 : i32} : (tensor<2x2xi32>) -> tensor<2x1xi32>
%v26_w = arith.extsi %v26 : tensor<2x1xi32> to tensor<2x1xi64>
%v26_u = tensor.cast %v26_w : tensor<2x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%v26_u) : (tensor<*xi64>) -> ()
%v27 = tosa.reduce_min %k1 {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
%v27_w = arith.extsi %v27 : tensor<1x3xi32> to tensor<1x3xi64>
%v27_u = tensor.cast %v27_w : tensor<1x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v27_u) : (tensor<*xi64>) -> ()
%v28 = tosa.argmax %k1 {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2xi32>
%v28_w = arith.extsi %v28 : tensor<2xi32> to tensor<2xi64>
%v28_u = tensor.cast %v28_w : tensor<2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v28_u) : (tensor<*xi64>) -> ()
%v29 = tosa.reshape %k1 {new_shape = array<i64: 1, 3, 2>} : (tensor<2x3xi32>) -> tensor<1x3x2xi32>
%k30 = "tosa.const"() <{value = dense<[[2, {{0|3|tosa.gather}}]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
%v31 = tosa.gather %v29, %k30 : (tensor<1x3x2xi32>, tensor<1x2xi32>) -> tensor<1x2x2xi32>
%v31_w = arith.extsi %v31 : tensor<1x2x2xi32> to tensor<1x2x2xi64>
%v31_u = tensor.cast %v31_w : tensor<1x2x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v31_u) : (tensor<*xi64>) -> ()
%k32 = "tosa.const"() <{value = dense<[[2, {{0|2|tosa.scatter}}]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
%k33 = "tosa.const"() <{value = dense<[[[1, 2], [3, 4]]]> : tensor<1x2x2xi32>}> : () -> tensor<1x2x2xi32>
%v34 = tosa.scatter %v29, %k32, %k33 : (tensor<1x3x2xi32>, tensor<1x2xi32>, tensor<1x2x2xi32>) -> tensor<1x3x2xi32>
%v34_w = arith.extsi %v34 : tensor<1x3x2xi32> to tensor<1x3x2xi64>
%v34_u = tensor.cast %v34_w : tensor<1x3x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v34_u) : (tensor<*xi64>) -> ()
%k35 = "tosa.const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
%v36 = tosa.transpose %k1, %k35 : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<3x2xi32>
%v37 = tosa.concat %v36, %v36 {axis = 1 : i32} : (tensor<3x2xi32>, tensor<3x2xi32>) -> tensor<3x4xi32>
%v37_w = arith.extsi %v37 : tensor<3x4xi32> to tensor<3x4xi64>
%v37_u = tensor.cast %v37_w : tensor<3x4xi64> to tensor<*xi64>
func.call @printMemrefI64(%v37_u) : (tensor<*xi64>) -> ()
%v38 = tosa.slice %v36 {start = array<i64: 1, 0>, size = array<i64: 2, 1>} : (tensor<3x2xi32>) -> tensor<2x1xi32>
%v38_w = arith.extsi %v38 : tensor<2x1xi32> to tensor<2x1xi64>
%v38_u = tensor.cast %v38_w : tensor<2x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%v38_u) : (tensor<*xi64>) -> ()
%k39 = "tosa.const"() <{value = dense<[[[1, 2, 3], [4, 5, {{6|715827882|tosa.matmul}}]]]> : tensor<1x2x3xi32>}> : () -> tensor<1x2x3xi32>
%k40 = "tosa.const"() <{value = dense<[[[1], [2], [3]]]> : tensor<1x3x1xi32>}> : () -> tensor<1x3x1xi32>
%v41 = tosa.matmul %k39, %k40 : (tensor<1x2x3xi32>, tensor<1x3x1xi32>) -> tensor<1x2x1xi32>
%v41_w = arith.extsi %v41 : tensor<1x2x1xi32> to tensor<1x2x1xi64>
%v41_u = tensor.cast %v41_w : tensor<1x2x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%v41_u) : (tensor<*xi64>) -> ()
%k42 = "tosa.const"() <{value = dense<[[[[1, -2], [3, 4], [5, 6]], [[7, 8], [-9, 10], [11, 127]]]]> : tensor<1x2x3x2xi8>}> : () -> tensor<1x2x3x2xi8>
%v43 = tosa.max_pool2d %k42 {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>, kernel = array<i64: 2, 2>} : (tensor<1x2x3x2xi8>) -> tensor<1x2x3x2xi8>
%v43_w = arith.extsi %v43 : tensor<1x2x3x2xi8> to tensor<1x2x3x2xi64>
%v43_u = tensor.cast %v43_w : tensor<1x2x3x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v43_u) : (tensor<*xi64>) -> ()
%k44 = "tosa.const"() <{value = dense<[100, -7, {{3000|2000000000|tosa.rescale}}]> : tensor<3xi32>}> : () -> tensor<3xi32>
%v45 = tosa.rescale %k44 {input_zp = 0 : i32, output_zp = 3 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 31>, scale32 = true, double_round = false, per_channel = false} : (tensor<3xi32>) -> tensor<3xi8>
%v45_w = arith.extsi %v45 : tensor<3xi8> to tensor<3xi64>
%v45_u = tensor.cast %v45_w : tensor<3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v45_u) : (tensor<*xi64>) -> ()
%v46 = tosa.cast %k42 : (tensor<1x2x3x2xi8>) -> tensor<1x2x3x2xf32>
%k47 = "tosa.const"() <{value = dense<[2.5, -3.5, 1.0e9, {{0.4|0x7FC00000|tosa.cast}}]> : tensor<4xf32>}> : () -> tensor<4xf32>
%v48 = tosa.cast %k47 : (tensor<4xf32>) -> tensor<4xi16>
%v48_w = arith.extsi %v48 : tensor<4xi16> to tensor<4xi64>
%v48_u = tensor.cast %v48_w : tensor<4xi64> to tensor<*xi64>
func.call @printMemrefI64(%v48_u) : (tensor<*xi64>) -> ()
// TOP
func.func private @printMemrefI64(tensor<*xi64>)
func.func private @printMemrefF64(tensor<*xf64>)
