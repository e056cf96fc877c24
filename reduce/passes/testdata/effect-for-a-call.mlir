// MLIR: 22
// PASS: inline-calls
// KEEP: vector.print
func.func @nothing() {
  return
}
func.func @f(%c: i1) {
  scf.if %c {
    func.call @nothing() : () -> ()
  }
  return
}
// RESULT
module {
  func.func @f(%arg0: i1) {
    scf.if %arg0 {
      vector.print
    }
    return
  }
}
