// MLIR: 22
// PASS: inline-regions
// PASS: fold-branches
// PASS: inline-calls
// KEEP: arith.muli
func.func @f(%c: i1, %x: index) -> index {
  cf.cond_br %c, ^a, ^b(%x : index)
^a:
  %r = scf.for %i = %x to %x step %x iter_args(%acc = %x) -> index {
    %v = scf.if %c -> index {
      scf.yield %i : index
    } else {
      %m = arith.muli %acc, %i : index
      scf.yield %m : index
    }
    scf.yield %v : index
  }
  cf.br ^b(%r : index)
^b(%out: index):
  return %out : index
}
func.func @main() {
  %true = arith.constant true
  %x = arith.constant 5 : index
  %y = call @f(%true, %x) : (i1, index) -> index
  vector.print %y : index
  return
}
// RESULT
module {
  func.func @main() {
    %0 = index.sizeof
    %1 = arith.muli %0, %0 : index
    vector.print %1 : index
    return
  }
}
