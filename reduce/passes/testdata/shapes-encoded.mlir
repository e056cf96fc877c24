// MLIR: 22
// PASS: shrink-shapes
// KEEP: sparse_tensor.convert
#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%dense: tensor<32x48xf32>) -> tensor<32x48xf32, #rows> {
  %sparse = sparse_tensor.convert %dense : tensor<32x48xf32> to tensor<32x48xf32, #rows>
  return %sparse : tensor<32x48xf32, #rows>
}
// RESULT
#sparse = #sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>
module {
  func.func @f(%arg0: tensor<1x1xf32>) -> tensor<1x1xf32, #sparse> {
    %0 = sparse_tensor.convert %arg0 : tensor<1x1xf32> to tensor<1x1xf32, #sparse>
    return %0 : tensor<1x1xf32, #sparse>
  }
}
