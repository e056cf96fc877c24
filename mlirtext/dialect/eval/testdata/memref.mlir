// MLIR: 19 22
%a = memref.alloc(%n, {{%m|%cm1|memref.alloc}}) : memref<?x?xi32>
%other = memref.alloc(%n, %m) : memref<?x?xi32>
scf.for %x = %c0 to %n step %c1 {
  scf.for %y = {{%c0|%c1|memref.alloc}} to %m step %c1 {
    %place = affine.apply affine_map<(x, y) -> (10 * x + y)>(%x, %y)
    %v = arith.index_cast %place : index to i32
    memref.store %v, %a[%x, %y] : memref<?x?xi32>
  }
}
memref.store %im1, %a[%c0, {{%c1|%m|memref.store}}] : memref<?x?xi32>
%rows = memref.dim %a, {{%c0|%c2|memref.dim}} : memref<?x?xi32>
%v = memref.load %a[{{%i|%rows|memref.load}}, {{%c2|%cm1|memref.load}}] : memref<?x?xi32>
vector.print %v : i32
%fixed = memref.cast %a : memref<?x?xi32> to memref<{{$N|2|memref.cast}}x?xi32>
%any = memref.cast %a : memref<?x?xi32> to memref<*xi32>
%ranked = memref.cast %any : memref<*xi32> to memref<{{?x?|?|memref.cast}}xi32>
func.call @printMemrefI32(%any) : (memref<*xi32>) -> ()

%part = memref.subview %a[%c1, {{%c1|%c8|memref.subview}}] [%c2, %c3] [%c1, {{%c2|%c5|memref.subview}}] : memref<?x?xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
%strided = memref.cast %part : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32, strided<[?, {{2|1|memref.cast}}], offset: ?>>
%inPart = memref.load %part[%c1, {{%c2|%c3|memref.load}}] : memref<?x?xi32, strided<[?, ?], offset: ?>>
vector.print %inPart : i32
%copy = memref.alloc(%c2, {{%c3|%c4|memref.copy}}) : memref<?x?xi32>
memref.copy %part, %copy : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32>
%flat = memref.collapse_shape %copy [[0, 1]] : memref<?x?xi32> into memref<?xi32>
%split = memref.expand_shape %flat [[0, 1]] output_shape [{{%c3|%c2|memref.expand_shape}}, 2] : memref<?xi32> into memref<?x2xi32>
%turned = memref.transpose %split (x, y) -> (y, x) : memref<?x2xi32> to memref<2x?xi32, strided<[1, 2]>>
%shown = memref.cast %turned : memref<2x?xi32, strided<[1, 2]>> to memref<*xi32>
func.call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
%row = memref.subview %split[%c1, 0] [1, 2] [1, 1] : memref<?x2xi32> to memref<2xi32, strided<[1], offset: ?>>
%base, %offset, %size, %stride = memref.extract_strided_metadata %row : memref<2xi32, strided<[1], offset: ?>> -> memref<i32>, index, index, index
%again = memref.reinterpret_cast %base to offset: [%offset], sizes: [9], strides: [1] : memref<i32> to memref<9xi32, strided<[1], offset: ?>>
%inAgain = memref.load %again[{{%c3|%c4|memref.load}}] : memref<9xi32, strided<[1], offset: ?>>
vector.print %inAgain : i32

%bytes = memref.alloc() : memref<16xi8>
%words = memref.view %bytes[{{%c4|%c9|memref.view}}][%c2] : memref<16xi8> to memref<?xi32>
memref.store %im2, %words[%c1] : memref<?xi32>
%byte = memref.load %bytes[{{%c8|%c7|memref.alloc}}] : memref<16xi8>
vector.print %byte : i8

%small = memref.alloc() : memref<2xi32>
memref.store %i7, %small[%c1] : memref<2xi32>
%grown = memref.realloc %small : memref<2xi32> to memref<4xi32>
%kept = memref.load {{%grown[%c1] : memref<4xi32>|%small[%c1] : memref<2xi32>|memref.load}}
vector.print %kept : i32
%table = memref.get_global {{@changing|@fixed|memref.store}} : memref<2xi32>
memref.store %i3, %table[%c0] : memref<2xi32>
%onStack = memref.alloca(%n, %m) : memref<?x?xi32>
memref.dealloc {{%other|%onStack|memref.dealloc}} : memref<?x?xi32>
memref.dealloc {{%a|%other|memref.dealloc}} : memref<?x?xi32>
%made = func.call @{{onHeap|onStack|memref.store}}() : () -> memref<i32>
memref.store %i1, %made[] : memref<i32>
// TOP
memref.global "private" @changing : memref<2xi32> = dense<[1, 2]>
memref.global "private" constant @fixed : memref<2xi32> = dense<[1, 2]>
func.func @onHeap() -> memref<i32> {
  %made = memref.alloc() : memref<i32>
  return %made : memref<i32>
}
func.func @onStack() -> memref<i32> {
  %made = memref.alloca() : memref<i32>
  return %made : memref<i32>
}
