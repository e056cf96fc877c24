// MLIR: 22
// PASS: shrink-shapes
// KEEP: 77
// KEEP: 88
// KEEP: "vector.shuffle"
func.func @f(%v: vector<4xi32>) -> (tensor<2x3xi32>, vector<3xi32>, vector<3xi32>) {
  %a = arith.constant 11 : i32
  %b = arith.constant 22 : i32
  %c = arith.constant 77 : i32
  %d = arith.constant 88 : i32
  %0 = tensor.from_elements %a, %b, %a, %b, %c, %a : tensor<2x3xi32>
  %1 = vector.from_elements %a, %b, %d : vector<3xi32>
  %2 = vector.shuffle %v, %v [5, 0, 2] : vector<4xi32>, vector<4xi32>
  return %0, %1, %2 : tensor<2x3xi32>, vector<3xi32>, vector<3xi32>
}
// RESULT
module {
  func.func @f(%arg0: vector<4xi32>) -> (tensor<1x1xi32>, vector<1xi32>, vector<1xi32>) {
    %c77_i32 = arith.constant 77 : i32
    %c88_i32 = arith.constant 88 : i32
    %from_elements = tensor.from_elements %c77_i32 : tensor<1x1xi32>
    %0 = vector.from_elements %c88_i32 : vector<1xi32>
    %1 = vector.shuffle %arg0, %arg0 [0] : vector<4xi32>, vector<4xi32>
    return %from_elements, %0, %1 : tensor<1x1xi32>, vector<1xi32>, vector<1xi32>
  }
}
