// The shape of a lowered tensor program. The benchmarks replace SIZE.

func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %a = memref.alloc() {alignment = 64} : memref<SIZExSIZExf32>
  %b = memref.alloc() {alignment = 64} : memref<SIZExSIZExf32>
  %c = memref.alloc() {alignment = 64} : memref<SIZExSIZExf32>
  %half = arith.constant 0.5 : f32
  linalg.fill ins(%half : f32) outs(%a : memref<SIZExSIZExf32>)
  linalg.add ins(%a, %a : memref<SIZExSIZExf32>, memref<SIZExSIZExf32>) outs(%b : memref<SIZExSIZExf32>)
  linalg.fill ins(%half : f32) outs(%c : memref<SIZExSIZExf32>)
  linalg.matmul ins(%a, %b : memref<SIZExSIZExf32>, memref<SIZExSIZExf32>) outs(%c : memref<SIZExSIZExf32>)
  %corner = memref.subview %c[0, 0][2, 2][1, 1] : memref<SIZExSIZExf32> to memref<2x2xf32, strided<[SIZE, 1]>>
  %any = memref.cast %corner : memref<2x2xf32, strided<[SIZE, 1]>> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
