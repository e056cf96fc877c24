// MLIR: 19
// PASS: inline-calls
// KEEP: llvm.freeze
func.func @f(%x: i32) -> f32 {
  %y = arith.xori %x, %x : i32
  vector.print %y : i32
  %zero = arith.constant -0.0 : f32
  return %zero : f32
}
func.func @main() {
  %eight = arith.constant 8 : i32
  %zero = call @f(%eight) : (i32) -> f32
  vector.print %zero : f32
  return
}
// RESULT
module {
  func.func @main() {
    %c8_i32 = arith.constant 8 : i32
    %0 = llvm.freeze %c8_i32 : i32
    %1 = arith.xori %0, %0 : i32
    vector.print %1 : i32
    %cst = arith.constant -0.000000e+00 : f32
    %2 = llvm.freeze %cst : f32
    vector.print %2 : f32
    return
  }
}
