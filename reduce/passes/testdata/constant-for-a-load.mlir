// MLIR: 22
// PASS: constant-values
// KEEP: memref.store
func.func @main(%from: memref<i32>, %to: memref<i32>) {
  %x = memref.load %from[] : memref<i32>
  memref.store %x, %to[] : memref<i32>
  return
}
// RESULT
module {
  func.func @main(%arg0: memref<i32>, %arg1: memref<i32>) {
    %c0_i32 = arith.constant 0 : i32
    memref.store %c0_i32, %arg1[] : memref<i32>
    return
  }
}
