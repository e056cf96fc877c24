// MLIR: 22
// PASS: print-earlier
// KEEP: arith.muli
func.func @main() {
  %n = arith.constant 4 : index
  %total = scf.for %i = %n to %n step %n iter_args(%acc = %n) -> index {
    %product = arith.muli %i, %i : index
    %sum = arith.addi %acc, %product : index
    scf.yield %sum : index
  }
  %narrow = arith.index_cast %total : index to i8
  vector.print %narrow : i8
  return
}
// RESULT
module {
  func.func @main() {
    %c4 = arith.constant 4 : index
    scf.for %arg0 = %c4 to %c4 step %c4 {
      %0 = arith.muli %arg0, %arg0 : index
      vector.print %0 : index
    }
    return
  }
}
