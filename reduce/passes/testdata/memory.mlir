// MLIR: 22
// PASS: shrink-shapes
// PASS: drop-unit-dims
// PASS: simplify-affine
// PASS: simplify-constants
// PASS: simplify-types
// PASS: hoist-ops
// KEEP: d0 * 2
memref.global "private" @g : memref<3x8xi16> = dense<-77>
func.func @main() {
  %g = memref.get_global @g : memref<3x8xi16>
  affine.for %i = 0 to 4 {
    %c = arith.constant 1234 : i16
    affine.store %c, %g[2, %i * 2] : memref<3x8xi16>
  }
  return
}
// RESULT
module {
  memref.global "private" @g : memref<1xi32> = dense<0>
  func.func @main() {
    %0 = memref.get_global @g : memref<1xi32>
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg0 = 0 to 0 {
      affine.store %c0_i32, %0[%arg0 * 2] : memref<1xi32>
    }
    return
  }
}
