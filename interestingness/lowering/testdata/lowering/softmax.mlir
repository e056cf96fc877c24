// releases:
// otherwise names: linalg.softmax
func.func @main() {
  %a = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %e = tensor.empty() : tensor<2xf32>
  %s = linalg.softmax dimension(0) ins(%a : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %i = arith.constant 1 : index
  %x = tensor.extract %s[%i] : tensor<2xf32>
  vector.print %x : f32
  return
}
