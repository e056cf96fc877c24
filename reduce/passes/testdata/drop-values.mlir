// MLIR: 19
// PASS: drop-values
// KEEP: arith.muli
func.func @f(%n: index, %unused: f32) -> (index, index) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %n, %b = %n) -> (index, index) {
    %sum = arith.addi %a, %i : index
    %product = arith.muli %b, %i : index
    scf.yield %sum, %product : index, index
  }
  return %r#0, %r#1 : index, index
}
func.func @main() {
  %x = arith.constant 5 : index
  %f = arith.constant 2.0 : f32
  %y:2 = call @f(%x, %f) : (index, f32) -> (index, index)
  vector.print %y#1 : index
  return
}
// RESULT
module {
  func.func @f() -> index {
    %c5 = arith.constant 5 : index
    %0 = scf.for %arg0 = %c5 to %c5 step %c5 iter_args(%arg1 = %c5) -> (index) {
      %1 = arith.muli %arg1, %arg0 : index
      scf.yield %1 : index
    }
    return %0 : index
  }
  func.func @main() {
    %0 = call @f() : () -> index
    vector.print %0 : index
    return
  }
}
