// prints: 64 8 4 200 ( 8, 8 )
memref.global "private" @numbers : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" @bytes : memref<1xui8> = dense<200>
func.func @double(%t: tensor<?xi32>) -> tensor<?xi32> {
  %sum = arith.addi %t, %t : tensor<?xi32>
  return %sum : tensor<?xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bits = index.sizeof
  vector.print %bits : index
  %g = memref.get_global @numbers : memref<4xi32>
  %m = memref.alloc() : memref<4xi32>
  memref.copy %g, %m : memref<4xi32> to memref<4xi32>
  %odd = memref.subview %m[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  %view = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<4xi32> to memref<2xi32>
  %any = memref.cast %view : memref<2xi32> to memref<?xi32>
  %n = memref.dim %any, %c0 : memref<?xi32>
  %four = memref.load %odd[%c1] : memref<2xi32, strided<[2], offset: 1>>
  memref.store %four, %any[%c0] : memref<?xi32>
  %t = "bufferization.to_tensor"(%view) <{restrict}> : (memref<2xi32>) -> tensor<2xi32>
  %d = tensor.cast %t : tensor<2xi32> to tensor<?xi32>
  %r = call @double(%d) : (tensor<?xi32>) -> tensor<?xi32>
  %eight = tensor.extract %r[%c0] : tensor<?xi32>
  %filled = tensor.generate %n {
  ^bb0(%i: index):
    %x = tensor.extract %r[%i] : tensor<?xi32>
    tensor.yield %x : i32
  } : tensor<?xi32>
  %size = tensor.dim %filled, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %size step %c1 {
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %x = tensor.extract %filled[%i] : tensor<?xi32>
      vector.print %x : i32
    }
  }
  %bytes = memref.get_global @bytes : memref<1xui8>
  %unsigned = memref.load %bytes[%c0] : memref<1xui8>
  %signless = builtin.unrealized_conversion_cast %unsigned : ui8 to i8
  %wide = arith.extui %signless : i8 to i64
  vector.print %wide : i64
  %v = vector.from_elements %eight, %four : vector<2xi32>
  %first = vector.extract %v[0] : i32 from vector<2xi32>
  %pair = vector.from_elements %first, %first : vector<2xi32>
  vector.print %pair : vector<2xi32>
  return
}
