// prints: 3
#tiles = affine_map<(i, j) -> (i floordiv 2, j, i mod 2)>
func.func @main() {
  %x = arith.constant 3 : i32
  %m = memref.alloc() : memref<4x3xi32, #tiles>
  affine.store %x, %m[3, 1] : memref<4x3xi32, #tiles>
  %y = affine.load %m[3, 1] : memref<4x3xi32, #tiles>
  vector.print %y : i32
  return
}
