// MLIR: 22
// PASS: pairs
// KEEP: dense<7>
memref.global "private" @g : memref<4xi32> = dense<0>
func.func @main() {
  %g = memref.get_global @g : memref<4xi32>
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 2 {
    affine.store %one, %g[%i] : memref<4xi32>
  }
  return
}
// RESULT
module {
  memref.global "private" @g : memref<4xindex> = dense<7>
  func.func @main() {
    %0 = memref.get_global @g : memref<4xindex>
    affine.for %arg0 = 0 to 2 {
      affine.store %arg0, %0[%arg0] : memref<4xindex>
    }
    return
  }
}
