// prints: 4 0
func.func @main() {
  %x = arith.constant 4 : i32
  %yes = arith.constant true
  %a = memref.alloc() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  %b = bufferization.clone %a : memref<i32> to memref<i32>
  %c = memref.alloc() : memref<i32>
  %owned = bufferization.dealloc (%a, %c : memref<i32>, memref<i32>) if (%yes, %yes) retain (%b : memref<i32>)
  %y = memref.load %b[] : memref<i32>
  vector.print %y : i32
  vector.print %owned : i1
  return
}
