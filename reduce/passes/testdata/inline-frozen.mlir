// MLIR: 19
// PASS: inline-calls
// KEEP: llvm.freeze
func.func @f(%n: index) {
  %twice = arith.addi %n, %n : index
  vector.print %twice : index
  return
}
func.func @main() {
  %nine = arith.constant 9 : index
  call @f(%nine) : (index) -> ()
  return
}
// RESULT
module {
  func.func @main() {
    %c9_i64 = arith.constant 9 : i64
    %0 = llvm.freeze %c9_i64 : i64
    %1 = arith.index_cast %0 : i64 to index
    %2 = arith.addi %1, %1 : index
    vector.print %2 : index
    return
  }
}
