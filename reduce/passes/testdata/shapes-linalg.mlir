// MLIR: 21
// PASS: shrink-shapes
func.func @main(%a: tensor<4x6xf32>, %b: tensor<6x8xf32>, %v: vector<2x6xf32>) -> (tensor<12xf32>, f32) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x8xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x8xf32>) -> tensor<4x8xf32>
  %c = linalg.matmul ins(%a, %b : tensor<4x6xf32>, tensor<6x8xf32>) outs(%init : tensor<4x8xf32>) -> tensor<4x8xf32>
  %s = tensor.extract_slice %c[1, 2] [3, 4] [1, 1] : tensor<4x8xf32> to tensor<3x4xf32>
  %flat = tensor.collapse_shape %s [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %t = vector.transpose %v, [1, 0] : vector<2x6xf32> to vector<6x2xf32>
  %e = vector.extract %t[5, 1] : f32 from vector<6x2xf32>
  return %flat, %e : tensor<12xf32>, f32
}
// RESULT
module {
  func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: vector<1x1xf32>) -> (tensor<1xf32>, f32) {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<1x1xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<1x1xf32>) -> tensor<1x1xf32>
    %2 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1x1xf32>) outs(%1 : tensor<1x1xf32>) -> tensor<1x1xf32>
    %extracted_slice = tensor.extract_slice %2[0, 0] [1, 1] [1, 1] : tensor<1x1xf32> to tensor<1x1xf32>
    %collapsed = tensor.collapse_shape %extracted_slice [[0, 1]] : tensor<1x1xf32> into tensor<1xf32>
    %3 = vector.transpose %arg2, [1, 0] : vector<1x1xf32> to vector<1x1xf32>
    %4 = vector.extract %3[0, 0] : f32 from vector<1x1xf32>
    return %collapsed, %4 : tensor<1xf32>, f32
  }
}
