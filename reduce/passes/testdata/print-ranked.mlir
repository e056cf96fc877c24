// MLIR: 22
// PASS: print-ranked
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefF32(memref<*xf32>)
func.func @main(%row: tensor<2xi32>, %ints: tensor<2x2xi32>, %floats: memref<2x2xf32>) {
  %0 = tensor.cast %row : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%0) : (tensor<*xi32>) -> ()
  %1 = tensor.cast %ints : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%1) : (tensor<*xi32>) -> ()
  %2 = memref.cast %floats : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%2) : (memref<*xf32>) -> ()
  return
}
// RESULT
module {
  func.func private @printMemref2dF32(memref<2x2xf32>) attributes {llvm.emit_c_interface}
  func.func private @printMemref1dI32(tensor<2xi32>) attributes {llvm.emit_c_interface}
  func.func private @printMemrefI32(tensor<*xi32>)
  func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2x2xi32>, %arg2: memref<2x2xf32>) {
    call @printMemref1dI32(%arg0) : (tensor<2xi32>) -> ()
    %cast = tensor.cast %arg1 : tensor<2x2xi32> to tensor<*xi32>
    call @printMemrefI32(%cast) : (tensor<*xi32>) -> ()
    call @printMemref2dF32(%arg2) : (memref<2x2xf32>) -> ()
    return
  }
}
