// prints: 5
func.func @size(%t: tensor<1xcomplex<f32>>) {
  %i = arith.constant 0 : index
  %z = tensor.extract %t[%i] : tensor<1xcomplex<f32>>
  %w = complex.conj %z : complex<f32>
  %e = complex.pow %w, %w : complex<f32>
  %x = complex.abs %w : complex<f32>
  %p = ub.poison : i32
  vector.print %x : f32
  return
}
func.func @main() {
  %t = arith.constant dense<(3.0, 4.0)> : tensor<1xcomplex<f32>>
  call @size(%t) : (tensor<1xcomplex<f32>>) -> ()
  return
}
