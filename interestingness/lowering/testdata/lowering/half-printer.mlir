// prints: [1.5, 1.5]
func.func private @printMemrefF16(tensor<*xf16>)
func.func @main() {
  %t = arith.constant dense<1.5> : tensor<2xf16>
  %u = tensor.cast %t : tensor<2xf16> to tensor<*xf16>
  call @printMemrefF16(%u) : (tensor<*xf16>) -> ()
  return
}
