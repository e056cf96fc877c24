// MLIR: 21
// PASS: fold-operands
func.func @main(%t: tensor<8xi32>, %m: memref<4xi32>, %n: index) -> tensor<8xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %part = tensor.extract_slice %t[%c1] [2] [%c2] : tensor<8xi32> to tensor<2xi32>
  %whole = tensor.insert_slice %part into %t[%n] [2] [%c1] : tensor<2xi32> into tensor<8xi32>
  %x = memref.load %m[%c2] : memref<4xi32>
  memref.store %x, %m[%c1] : memref<4xi32>
  // This constant has to stay, so the store does too.
  memref.store %x, %m[%c3] : memref<4xi32>
  affine.for %i = %c1 to affine_map<()[s] -> (s * 3)>()[%c2] {
    vector.print %c3 : index
  }
  return %whole : tensor<8xi32>
}
// RESULT
module {
  func.func @main(%arg0: tensor<8xi32>, %arg1: memref<4xi32>, %arg2: index) -> tensor<8xi32> {
    %c3 = arith.constant 3 : index
    %extracted_slice = tensor.extract_slice %arg0[1] [2] [2] : tensor<8xi32> to tensor<2xi32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[%arg2] [2] [1] : tensor<2xi32> into tensor<8xi32>
    %0 = affine.load %arg1[2] : memref<4xi32>
    affine.store %0, %arg1[1] : memref<4xi32>
    memref.store %0, %arg1[%c3] : memref<4xi32>
    affine.for %arg3 = 1 to 6 {
      vector.print %c3 : index
    }
    return %inserted_slice : tensor<8xi32>
  }
}
