// MLIR: 22
%image = "tosa.const"() <{values = dense<[[[[1.5], [-2.25], [0.3]], [[4.0], [0.7], [9.0]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
%pixels = "tosa.const"() <{values = dense<[[[[1], [-2], [30]], [[4], [7], [-90]]]]> : tensor<1x2x3x1xi8>}> : () -> tensor<1x2x3x1xi8>
%scale = tosa.const_shape {values = dense<[4, 2, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
%offset = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
%border = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
%near = tosa.resize %image, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (tensor<1x2x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x7x1xf32>
%smooth = tosa.resize %image, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x2x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x7x1xf32>
// MLIR 22 rounds a negative position of integers towards zero, where the specification rounds down.
%none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
%more = tosa.const_shape {values = dense<[2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
%fixed = tosa.resize %pixels, %scale, %none, %more {mode = BILINEAR} : (tensor<1x2x3x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x7x1xi32>
%u1 = tensor.cast %near : tensor<1x4x7x1xf32> to tensor<*xf32>
func.call @printMemrefF32(%u1) : (tensor<*xf32>) -> ()
%u2 = tensor.cast %smooth : tensor<1x4x7x1xf32> to tensor<*xf32>
func.call @printMemrefF32(%u2) : (tensor<*xf32>) -> ()
%fixed_w = arith.extsi %fixed : tensor<1x4x7x1xi32> to tensor<1x4x7x1xi64>
%u3 = tensor.cast %fixed_w : tensor<1x4x7x1xi64> to tensor<*xi64>
func.call @printMemrefI64(%u3) : (tensor<*xi64>) -> ()
%weights = "tosa.const"() <{values = dense<[[[[0.5], [1.1]], [[-3.0], [2.0]]], [[[1.0], [0.0]], [[0.2], [7.0]]]]> : tensor<2x2x2x1xf32>}> : () -> tensor<2x2x2x1xf32>
%bias = "tosa.const"() <{values = dense<[0.1, -1.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
%zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
%spread = tosa.transpose_conv2d %image, %weights, %bias, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 1, 0, 0>, stride = array<i64: 2, 1>} : (tensor<1x2x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x4x2xf32>
%u4 = tensor.cast %spread : tensor<1x5x4x2xf32> to tensor<*xf32>
func.call @printMemrefF32(%u4) : (tensor<*xf32>) -> ()
%signal = "tosa.const"() <{values = dense<[[[1.0, 2.5, -3.0, 0.25], [0.5, 0.0, 8.0, -1.0]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
%phase = "tosa.const"() <{values = dense<[[[0.0, 1.0, 2.0, 3.0], [-1.5, 4.0, 0.1, 6.0]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
%re, %im = tosa.fft2d %signal, %phase {inverse = true} : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
%u5 = tensor.cast %re : tensor<1x2x4xf32> to tensor<*xf32>
func.call @printMemrefF32(%u5) : (tensor<*xf32>) -> ()
%u6 = tensor.cast %im : tensor<1x2x4xf32> to tensor<*xf32>
func.call @printMemrefF32(%u6) : (tensor<*xf32>) -> ()
%half_re, %half_im = tosa.rfft2d %signal : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
%u7 = tensor.cast %half_re : tensor<1x2x3xf32> to tensor<*xf32>
func.call @printMemrefF32(%u7) : (tensor<*xf32>) -> ()
%u8 = tensor.cast %half_im : tensor<1x2x3xf32> to tensor<*xf32>
func.call @printMemrefF32(%u8) : (tensor<*xf32>) -> ()
%multiplier = arith.constant 1518500250 : i32
%shift = arith.constant {{33|63|tosa.apply_scale}} : i8
%value = arith.constant -12345 : i32
%scaled = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
vector.print %scaled : i32
// TOP
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI64(tensor<*xi64>)
