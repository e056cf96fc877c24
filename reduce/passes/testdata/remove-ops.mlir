// MLIR: 22
// PASS: remove-ops
// KEEP: arith.muli
// KEEP: vector.print
memref.global "private" @g : memref<2xi32> = dense<1>
func.func private @helper() -> i32 {
  %g = memref.get_global @g : memref<2xi32>
  %x = affine.load %g[0] : memref<2xi32>
  return %x : i32
}
func.func @main() {
  %a = arith.constant 3 : i32
  %b = arith.muli %a, %a : i32
  vector.print %b : i32
  %c = call @helper() : () -> i32
  vector.print %c : i32
  return
}
// RESULT
module {
  func.func @main() {
    %c3_i32 = arith.constant 3 : i32
    %0 = arith.muli %c3_i32, %c3_i32 : i32
    vector.print %0 : i32
    return
  }
}
