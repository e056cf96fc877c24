// prints: 7
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %t = arith.constant dense<7> : tensor<2xi32>
    %sum = arith.ori %t, %t : tensor<2xi32>
    %i = arith.constant 1 : index
    %x = tensor.extract %sum[%i] : tensor<2xi32>
    vector.print %x : i32
    return
  }
  transform.named_sequence @helper(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @helper failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
  module @library attributes {transform.with_named_sequence} {
    transform.named_sequence @unused(%root: !transform.any_op {transform.readonly}) {
      transform.yield
    }
  }
}
