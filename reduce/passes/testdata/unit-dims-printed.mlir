// MLIR: 22
// PASS: drop-unit-dims
// PASS: print-ranked
// PASS: drop-attributes
func.func private @printMemrefI32(tensor<*xi32>)
func.func @main(%printed: tensor<1x1xi32>, %buffer: memref<1x1xi32>, %i: index) -> i32 {
  %cast = tensor.cast %printed : tensor<1x1xi32> to tensor<*xi32>
  call @printMemrefI32(%cast) : (tensor<*xi32>) -> ()
  %x = memref.load %buffer[%i, %i] : memref<1x1xi32>
  return %x : i32
}
// RESULT
module {
  func.func private @printMemref1dI32(tensor<1xi32>) attributes {llvm.emit_c_interface}
  func.func @main(%arg0: tensor<1xi32>, %arg1: memref<i32>, %arg2: index) -> i32 {
    call @printMemref1dI32(%arg0) : (tensor<1xi32>) -> ()
    %0 = memref.load %arg1[] : memref<i32>
    return %0 : i32
  }
}
