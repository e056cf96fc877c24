// MLIR: 22
// PASS: reuse-values
// PASS: forward-operands
// PASS: simplify-constants
// PASS: drop-attributes
// KEEP: arith.divsi
func.func @main() attributes {remark = "optional"} {
  %a = arith.constant 900 : i32
  %b = arith.constant 900 : i32
  %sum = arith.addi %a, %b overflow<nsw> : i32
  %c = arith.constant -17 : i32
  %q = arith.divsi %sum, %c : i32
  vector.print %q : i32
  return
}
// RESULT
module {
  func.func @main() {
    %c1_i32 = arith.constant 1 : i32
    %0 = arith.divsi %c1_i32, %c1_i32 : i32
    vector.print %0 : i32
    return
  }
}
