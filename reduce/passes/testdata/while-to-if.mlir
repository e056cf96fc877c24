// MLIR: 22
// PASS: inline-regions
// KEEP: "scf.
// KEEP: vector.print
func.func @f(%start: i32) -> i32 {
  %r = scf.while (%x = %start) : (i32) -> i32 {
    %go = arith.trunci %x : i32 to i1
    scf.condition(%go) %x : i32
  } do {
  ^bb0(%y: i32):
    vector.print %y : i32
    scf.yield %y : i32
  }
  return %r : i32
}
// RESULT
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.trunci %arg0 : i32 to i1
    scf.if %0 {
      vector.print %arg0 : i32
    }
    return %arg0 : i32
  }
}
