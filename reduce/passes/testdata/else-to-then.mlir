// MLIR: 22
// PASS: inline-regions
// KEEP: scf.if
// KEEP: vector.print
func.func @main(%c: i1) {
  scf.if %c {
  } else {
    vector.print %c : i1
  }
  return
}
// RESULT
module {
  func.func @main(%arg0: i1) {
    scf.if %arg0 {
      vector.print %arg0 : i1
    }
    return
  }
}
