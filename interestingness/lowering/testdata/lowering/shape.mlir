// prints: 6 3
func.func @count(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>) {
  %s = shape.shape_of %a : tensor<?x?xi8> -> tensor<2xindex>
  %t = shape.shape_of %b : tensor<?x?xi8> -> tensor<2xindex>
  %n = shape.num_elements %s : tensor<2xindex> -> index
  vector.print %n : index
  %w = shape.cstr_broadcastable %s, %t : tensor<2xindex>, tensor<2xindex>
  %e = shape.assuming %w -> index {
    %c1 = arith.constant 1 : index
    %both = shape.broadcast %s, %t : tensor<2xindex>, tensor<2xindex> -> tensor<2xindex>
    %e = shape.get_extent %both, %c1 : tensor<2xindex>, index -> index
    shape.assuming_yield %e : index
  }
  vector.print %e : index
  return
}
func.func @main() {
  %t = arith.constant dense<1> : tensor<2x3xi8>
  %d = tensor.cast %t : tensor<2x3xi8> to tensor<?x?xi8>
  call @count(%d, %d) : (tensor<?x?xi8>, tensor<?x?xi8>) -> ()
  return
}
