// MLIR: 22
// PASS: fold-branches
// PASS: use-arguments
// PASS: return-earlier
// KEEP: "arith.addi"
// KEEP: "cf.cond_br"
// KEEP: "arith.muli"
func.func @f(%a: i32, %b: i32, %c: i1) {
  %sum = arith.addi %a, %b : i32
  %product = arith.muli %sum, %sum : i32
  cf.cond_br %c, ^use, ^skip
^use:
  vector.print %product : i32
  return
^skip:
  return
}
// RESULT
module {
  func.func @f(%arg0: i32, %arg1: i1) -> i32 {
    %0 = arith.addi %arg0, %arg0 : i32
    %1 = arith.muli %0, %0 : i32
    cf.cond_br %arg1, ^bb1, ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb0
    return %1 : i32
  }
}
