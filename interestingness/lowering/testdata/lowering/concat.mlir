// prints: 4
// releases: 21 22
// otherwise names: tensor.concat
func.func @main() {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<[3, 4]> : tensor<2xi32>
  %c = tensor.concat dim(0) %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %i = arith.constant 3 : index
  %x = tensor.extract %c[%i] : tensor<4xi32>
  vector.print %x : i32
  return
}
