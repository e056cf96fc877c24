// MLIR: 22
// PASS: pairs
memref.global "private" @g : memref<f32> = dense<3.0>
func.func @main() {
  %g = memref.get_global @g : memref<f32>
  %one = arith.constant 1.0 : f32
  %old = memref.load %g[] : memref<f32>
  %new = arith.subf %old, %one : f32
  memref.store %new, %g[] : memref<f32>
  return
}
// RESULT
module {
  memref.global "private" @g : memref<f32> = dense<3.000000e+00>
  func.func @main() {
    %0 = memref.get_global @g : memref<f32>
    %1 = memref.load %0[] : memref<f32>
    %2 = arith.addf %1, %1 : f32
    memref.store %2, %0[] : memref<f32>
    return
  }
}
