// MLIR: 22
// PASS: isolate-ops
// KEEP: arith.divsi
// KEEP: arith.muli
func.func @f(%a: i32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %sum = arith.addi %a, %a : i32
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%carried = %sum) -> i32 {
    %difference = arith.subi %carried, %a : i32
    %product = arith.muli %difference, %seven : i32
    %q = arith.divsi %product, %a : i32
    scf.yield %q : i32
  }
  %wide = arith.extsi %last : i32 to i64
  %x = arith.sitofp %wide : i64 to f32
  return %x : f32
}
// RESULT
module {
  func.func @test(%arg0: i32, %arg1: i32) -> i32 {
    %c7_i32 = arith.constant 7 : i32
    %0 = arith.muli %arg0, %c7_i32 : i32
    %1 = arith.divsi %0, %arg1 : i32
    return %1 : i32
  }
}
