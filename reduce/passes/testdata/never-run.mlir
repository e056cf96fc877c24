// MLIR: 22
// PASS: return-earlier
// PASS: use-arguments
// KEEP: arith.divsi
func.func @f(%a: i32) -> f32 {
  %sum = arith.addi %a, %a : i32
  %product = arith.muli %sum, %a : i32
  %q = arith.divsi %product, %a : i32
  %wide = arith.extsi %q : i32 to i64
  %x = arith.sitofp %wide : i64 to f32
  return %x : f32
}
// RESULT
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.divsi %arg0, %arg0 : i32
    return %0 : i32
  }
}
