// MLIR: 19
// PASS: print-earlier
// PASS: drop-values
// PASS: remove-ops
// KEEP: linalg.map
// KEEP: vector.print
// KEEP: 8 : i64
func.func @main() {
  %new = arith.constant 8 : i64
  %cell = memref.alloca() : memref<i64>
  %t = arith.constant dense<1> : tensor<2xi64>
  %u = linalg.map ins(%t, %t : tensor<2xi64>, tensor<2xi64>) outs(%t : tensor<2xi64>) (%p: i64, %q: i64) {
    memref.store %new, %cell[] : memref<i64>
    linalg.yield %new : i64
  }
  %got = memref.load %cell[] : memref<i64>
  vector.print %got : i64
  return
}
// RESULT
module {
  func.func @main() {
    %c8_i64 = arith.constant 8 : i64
    %cst = arith.constant dense<1> : tensor<2xi64>
    %mapped = linalg.map outs(%cst : tensor<2xi64>)
      () {
        vector.print %c8_i64 : i64
        linalg.yield %c8_i64 : i64
      }
    return
  }
}
