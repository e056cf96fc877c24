// MLIR: 19
// PASS: inline-calls
// KEEP: llvm.freeze
func.func @f(%n: i32) {
  %twice = arith.addi %n, %n : i32
  vector.print %twice : i32
  return
}
func.func @main() {
  %nine = arith.constant 9 : i32
  call @f(%nine) : (i32) -> ()
  return
}
// RESULT
module {
  func.func @main() {
    %c9_i32 = arith.constant 9 : i32
    %0 = llvm.freeze %c9_i32 : i32
    %1 = arith.addi %0, %0 : i32
    vector.print %1 : i32
    return
  }
}
