// MLIR: 22
// PASS: inline-calls
// KEEP: llvm.freeze
func.func @hidden() -> f32 {
  %zero = arith.constant -0.0 : f32
  return %zero : f32
}
func.func @main() {
  %zero = call @hidden() : () -> f32
  vector.print %zero : f32
  return
}
// RESULT
module {
  func.func @main() {
    %cst = arith.constant -0.000000e+00 : f32
    %0 = llvm.freeze %cst : f32
    vector.print %0 : f32
    return
  }
}
