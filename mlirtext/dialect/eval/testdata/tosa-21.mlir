// MLIR: 21 22
%k1 = "tosa.const"() <{values = dense<[[7, -8, 2147483646], [-2147483647, 0, 5]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
%k2 = "tosa.const"() <{values = dense<[[1, 2, {{1|2|tosa.add}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v3 = tosa.add %k1, %k2 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v3_w = arith.extsi %v3 : tensor<2x3xi32> to tensor<2x3xi64>
%v3_u = tensor.cast %v3_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v3_u) : (tensor<*xi64>) -> ()
%k4 = "tosa.const"() <{values = dense<[[0], [{{1|2|tosa.sub}}]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
%v5 = tosa.sub %k1, %k4 : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
%v5_w = arith.extsi %v5 : tensor<2x3xi32> to tensor<2x3xi64>
%v5_u = tensor.cast %v5_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v5_u) : (tensor<*xi64>) -> ()
%k6 = "tosa.const"() <{values = dense<[3, {{-4|-2147483648|tosa.abs}}]> : tensor<2xi32>}> : () -> tensor<2xi32>
%v7 = tosa.abs %k6 : (tensor<2xi32>) -> tensor<2xi32>
%v7_w = arith.extsi %v7 : tensor<2xi32> to tensor<2xi64>
%v7_u = tensor.cast %v7_w : tensor<2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v7_u) : (tensor<*xi64>) -> ()
%k8 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
%k9 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
%k10 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
%k11 = "tosa.const"() <{values = dense<[3, {{-4|-2147483648|tosa.negate}}]> : tensor<2xi32>}> : () -> tensor<2xi32>
%v12 = tosa.negate %k11, %k8, %k8 : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%v12_w = arith.extsi %v12 : tensor<2xi32> to tensor<2xi64>
%v12_u = tensor.cast %v12_w : tensor<2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v12_u) : (tensor<*xi64>) -> ()
%k13 = "tosa.const"() <{values = dense<[[2, {{-3|0|tosa.intdiv}}, 7]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v14 = tosa.intdiv %k1, %k13 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v14_w = arith.extsi %v14 : tensor<2x3xi32> to tensor<2x3xi64>
%v14_u = tensor.cast %v14_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v14_u) : (tensor<*xi64>) -> ()
%k15 = "tosa.const"() <{values = dense<[[1, 2, {{31|32|tosa.logical_left_shift}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v16 = tosa.logical_left_shift %k1, %k15 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v16_w = arith.extsi %v16 : tensor<2x3xi32> to tensor<2x3xi64>
%v16_u = tensor.cast %v16_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v16_u) : (tensor<*xi64>) -> ()
%k17 = "tosa.const"() <{values = dense<[[1, 2, {{31|32|tosa.logical_right_shift}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v18 = tosa.logical_right_shift %k1, %k17 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v18_w = arith.extsi %v18 : tensor<2x3xi32> to tensor<2x3xi64>
%v18_u = tensor.cast %v18_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v18_u) : (tensor<*xi64>) -> ()
%k19 = "tosa.const"() <{values = dense<[[1, 2, {{31|32|tosa.arithmetic_right_shift}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%v20 = tosa.arithmetic_right_shift %k1, %k19 {round = true} : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
%v20_w = arith.extsi %v20 : tensor<2x3xi32> to tensor<2x3xi64>
%v20_u = tensor.cast %v20_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v20_u) : (tensor<*xi64>) -> ()
%k21 = "tosa.const"() <{values = dense<[[3, 5, {{2|9|tosa.mul}}]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
%k22 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
%v23 = tosa.mul %k1, %k21, %k22 : (tensor<2x3xi32>, tensor<1x3xi32>, tensor<1xi8>) -> tensor<2x3xi32>
%v23_w = arith.extsi %v23 : tensor<2x3xi32> to tensor<2x3xi64>
%v23_u = tensor.cast %v23_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v23_u) : (tensor<*xi64>) -> ()
%v24 = tosa.clamp %k1 {min_val = -3 : i32, max_val = 6 : i32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
%v24_w = arith.extsi %v24 : tensor<2x3xi32> to tensor<2x3xi64>
%v24_u = tensor.cast %v24_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v24_u) : (tensor<*xi64>) -> ()
%v25 = tosa.greater %k1, %k21 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi1>
%v26 = tosa.clz %k1 : (tensor<2x3xi32>) -> tensor<2x3xi32>
%v27 = tosa.reverse %k1 {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
%v28 = tosa.select %v25, %v26, %v27 : (tensor<2x3xi1>, tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
%v28_w = arith.extsi %v28 : tensor<2x3xi32> to tensor<2x3xi64>
%v28_u = tensor.cast %v28_w : tensor<2x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v28_u) : (tensor<*xi64>) -> ()
%k29 = "tosa.const"() <{values = dense<[[2147483647, {{-1|1|tosa.reduce_sum}}], [4, 5]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
%v30 = tosa.reduce_sum %k29 {axis = 1 : i32} : (tensor<2x2xi32>) -> tensor<2x1xi32>
%v30_w = arith.extsi %v30 : tensor<2x1xi32> to tensor<2x1xi64>
%v30_u = tensor.cast %v30_w : tensor<2x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%v30_u) : (tensor<*xi64>) -> ()
%v31 = tosa.reduce_min %k1 {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
%v31_w = arith.extsi %v31 : tensor<1x3xi32> to tensor<1x3xi64>
%v31_u = tensor.cast %v31_w : tensor<1x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v31_u) : (tensor<*xi64>) -> ()
%v32 = tosa.argmax %k1 {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2xi32>
%v32_w = arith.extsi %v32 : tensor<2xi32> to tensor<2xi64>
%v32_u = tensor.cast %v32_w : tensor<2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v32_u) : (tensor<*xi64>) -> ()
%k33 = tosa.const_shape {values = dense<[1, 3, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
%v34 = tosa.reshape %k1, %k33 : (tensor<2x3xi32>, !tosa.shape<3>) -> tensor<1x3x2xi32>
%k35 = "tosa.const"() <{values = dense<[[2, {{0|3|tosa.gather}}]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
%v36 = tosa.gather %v34, %k35 : (tensor<1x3x2xi32>, tensor<1x2xi32>) -> tensor<1x2x2xi32>
%v36_w = arith.extsi %v36 : tensor<1x2x2xi32> to tensor<1x2x2xi64>
%v36_u = tensor.cast %v36_w : tensor<1x2x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v36_u) : (tensor<*xi64>) -> ()
%k37 = "tosa.const"() <{values = dense<[[2, {{0|2|tosa.scatter}}]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
%k38 = "tosa.const"() <{values = dense<[[[1, 2], [3, 4]]]> : tensor<1x2x2xi32>}> : () -> tensor<1x2x2xi32>
%v39 = tosa.scatter %v34, %k37, %k38 : (tensor<1x3x2xi32>, tensor<1x2xi32>, tensor<1x2x2xi32>) -> tensor<1x3x2xi32>
%v39_w = arith.extsi %v39 : tensor<1x3x2xi32> to tensor<1x3x2xi64>
%v39_u = tensor.cast %v39_w : tensor<1x3x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v39_u) : (tensor<*xi64>) -> ()
%v40 = tosa.transpose %k1 {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
%v41 = tosa.concat %v40, %v40 {axis = 1 : i32} : (tensor<3x2xi32>, tensor<3x2xi32>) -> tensor<3x4xi32>
%v41_w = arith.extsi %v41 : tensor<3x4xi32> to tensor<3x4xi64>
%v41_u = tensor.cast %v41_w : tensor<3x4xi64> to tensor<*xi64>
func.call @printMemrefI64(%v41_u) : (tensor<*xi64>) -> ()
%k42 = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
%k43 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
%v44 = tosa.slice %v40, %k42, %k43 : (tensor<3x2xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x1xi32>
%k45 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
%v46 = tosa.tile %v44, %k45 : (tensor<2x1xi32>, !tosa.shape<2>) -> tensor<4x2xi32>
%v46_w = arith.extsi %v46 : tensor<4x2xi32> to tensor<4x2xi64>
%v46_u = tensor.cast %v46_w : tensor<4x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v46_u) : (tensor<*xi64>) -> ()
%k47 = tosa.const_shape {values = dense<[1, 0, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
%k48 = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
%v49 = tosa.pad %v44, %k47, %k48 : (tensor<2x1xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<3x3xi32>
%v49_w = arith.extsi %v49 : tensor<3x3xi32> to tensor<3x3xi64>
%v49_u = tensor.cast %v49_w : tensor<3x3xi64> to tensor<*xi64>
func.call @printMemrefI64(%v49_u) : (tensor<*xi64>) -> ()
%k50 = "tosa.const"() <{values = dense<[[[[1, -2], [3, 4], [5, 6]], [[7, 8], [-9, 10], [11, 127]]]]> : tensor<1x2x3x2xi8>}> : () -> tensor<1x2x3x2xi8>
%k51 = "tosa.const"() <{values = dense<[[[1, 2, 3], [-4, 5, 6]]]> : tensor<1x2x3xi8>}> : () -> tensor<1x2x3xi8>
%k52 = "tosa.const"() <{values = dense<[[[1], [2], [3]]]> : tensor<1x3x1xi8>}> : () -> tensor<1x3x1xi8>
%k53 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
%v54 = tosa.matmul %k51, %k52, %k53, %k9 : (tensor<1x2x3xi8>, tensor<1x3x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1xi32>
%v54_w = arith.extsi %v54 : tensor<1x2x1xi32> to tensor<1x2x1xi64>
%v54_u = tensor.cast %v54_w : tensor<1x2x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%v54_u) : (tensor<*xi64>) -> ()
%k55 = "tosa.const"() <{values = dense<[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]> : tensor<1x2x2x2xi8>}> : () -> tensor<1x2x2x2xi8>
%k56 = "tosa.const"() <{values = dense<{{5|2147483647|tosa.conv2d}}> : tensor<1xi32>}> : () -> tensor<1xi32>
%v57 = tosa.conv2d %k50, %k55, %k56, %k9, %k9 {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32} : (tensor<1x2x3x2xi8>, tensor<1x2x2x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x3x1xi32>
%v57_w = arith.extsi %v57 : tensor<1x2x3x1xi32> to tensor<1x2x3x1xi64>
%v57_u = tensor.cast %v57_w : tensor<1x2x3x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%v57_u) : (tensor<*xi64>) -> ()
%v58 = tosa.avg_pool2d %k50, %k9, %k9 {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>, kernel = array<i64: 2, 2>, acc_type = i32} : (tensor<1x2x3x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x3x2xi8>
%v58_w = arith.extsi %v58 : tensor<1x2x3x2xi8> to tensor<1x2x3x2xi64>
%v58_u = tensor.cast %v58_w : tensor<1x2x3x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v58_u) : (tensor<*xi64>) -> ()
%v59 = tosa.max_pool2d %k50 {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>, kernel = array<i64: 2, 2>} : (tensor<1x2x3x2xi8>) -> tensor<1x2x3x2xi8>
%v59_w = arith.extsi %v59 : tensor<1x2x3x2xi8> to tensor<1x2x3x2xi64>
%v59_u = tensor.cast %v59_w : tensor<1x2x3x2xi64> to tensor<*xi64>
func.call @printMemrefI64(%v59_u) : (tensor<*xi64>) -> ()
%v61 = tosa.cast %k50 : (tensor<1x2x3x2xi8>) -> tensor<1x2x3x2xf32>
%k62 = "tosa.const"() <{values = dense<[[[[0.1, 0.2], [0.3, 0.4]], [[0.5, 0.6], [0.7, 0.8]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
%k63 = "tosa.const"() <{values = dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
%v64 = tosa.depthwise_conv2d %v61, %k62, %k63, %k10, %k10 {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x2x3x2xf32>, tensor<1x2x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
%v64_w = arith.extf %v64 : tensor<1x3x3x4xf32> to tensor<1x3x3x4xf64>
%v64_u = tensor.cast %v64_w : tensor<1x3x3x4xf64> to tensor<*xf64>
func.call @printMemrefF64(%v64_u) : (tensor<*xf64>) -> ()
%v65 = tosa.sigmoid %v64 : (tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32>
%v65_w = arith.extf %v65 : tensor<1x3x3x4xf32> to tensor<1x3x3x4xf64>
%v65_u = tensor.cast %v65_w : tensor<1x3x3x4xf64> to tensor<*xf64>
func.call @printMemrefF64(%v65_u) : (tensor<*xf64>) -> ()
%k66 = "tosa.const"() <{values = dense<[2.5, -3.5, 1.0e9, {{0.4|0x7FC00000|tosa.cast}}]> : tensor<4xf32>}> : () -> tensor<4xf32>
%v67 = tosa.cast %k66 : (tensor<4xf32>) -> tensor<4xi16>
%v67_w = arith.extsi %v67 : tensor<4xi16> to tensor<4xi64>
%v67_u = tensor.cast %v67_w : tensor<4xi64> to tensor<*xi64>
func.call @printMemrefI64(%v67_u) : (tensor<*xi64>) -> ()
// TOP
func.func private @printMemrefI64(tensor<*xi64>)
func.func private @printMemrefF64(tensor<*xf64>)
