// prints: 2
// releases: 22
func.func @round_trip(%a: tensor<2x2xi32>) {
  %e = tensor.empty() : tensor<1x1x2x2xi32>
  %p = linalg.pack %a inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %e : tensor<2x2xi32> -> tensor<1x1x2x2xi32>
  %f = tensor.empty() : tensor<2x2xi32>
  %u = linalg.unpack %p inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %f : tensor<1x1x2x2xi32> -> tensor<2x2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = tensor.extract %u[%c1, %c0] : tensor<2x2xi32>
  vector.print %x : i32
  return
}
func.func @main() {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  call @round_trip(%a) : (tensor<2x2xi32>) -> ()
  return
}
