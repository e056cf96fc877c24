// prints: 7
func.func @main() {
  %x = arith.constant 7 : i32
  vector.print %x : i32
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %all = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
