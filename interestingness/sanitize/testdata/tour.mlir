// A defined program that uses the runner's libraries and the less common ops.

func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dF64(memref<?xf64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefInd(memref<*xindex>)
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @putchar(i32) -> i32
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
llvm.func @aligned_alloc(i64, i64) -> !llvm.ptr

memref.global "private" constant @bytes : memref<2xi8> = dense<[65, 66]>
memref.global "private" constant @shorts : memref<i16> = dense<-3>
memref.global "private" constant @halves : memref<3xf16> = dense<[0.1, 0xFE00, 0x7C00]>
memref.global "private" constant @brains : memref<1x2xbf16> = dense<-0.3>
memref.global "private" constant @doubles : memref<7xf64> = dense<[1.0e-5, 0.0001, 100000.0, 999999.5, 1234567.0, -0.0, 1.0e100]>
memref.global "private" constant @indices : memref<2x1xindex> = dense<[[-1], [2]]>
memref.global "private" constant @pairs : memref<2xcomplex<f32>> = dense<[(1.0, -2.5), (0.0, 3.0)]>
memref.global "private" @cube : memref<2x3x2xi32> = dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, -12]]]>
llvm.mlir.global internal constant @format("%d|%5ld|%-4u|%08.2f|%x|%c|%g|%e|%s%%\0A\00")
llvm.mlir.global internal @table() : !llvm.struct<(i8, ptr)> {
  %blank = llvm.mlir.undef : !llvm.struct<(i8, ptr)>
  %f = llvm.mlir.addressof @factorial : !llvm.ptr
  %entry = llvm.insertvalue %f, %blank[1] : !llvm.struct<(i8, ptr)>
  llvm.return %entry : !llvm.struct<(i8, ptr)>
}

llvm.func @factorial(%n: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.switch %n : i32, ^recurse [0: ^done(%one : i32), -5: ^done(%n : i32)]
^recurse:
  %less = llvm.sub %n, %one : i32
  %rest = llvm.call @factorial(%less) : (i32) -> i32
  %product = llvm.mul %n, %rest : i32
  llvm.br ^done(%product : i32)
^done(%result: i32):
  llvm.return %result : i32
}

func.func @memrefs() {
  %0 = memref.get_global @bytes : memref<2xi8>
  %1 = memref.cast %0 : memref<2xi8> to memref<*xi8>
  call @printMemrefI8(%1) : (memref<*xi8>) -> ()
  %2 = memref.get_global @shorts : memref<i16>
  %3 = memref.cast %2 : memref<i16> to memref<*xi16>
  call @printMemrefI16(%3) : (memref<*xi16>) -> ()
  %4 = memref.get_global @halves : memref<3xf16>
  %5 = memref.cast %4 : memref<3xf16> to memref<*xf16>
  call @printMemrefF16(%5) : (memref<*xf16>) -> ()
  %6 = memref.get_global @brains : memref<1x2xbf16>
  %7 = memref.cast %6 : memref<1x2xbf16> to memref<*xbf16>
  call @printMemrefBF16(%7) : (memref<*xbf16>) -> ()
  %8 = memref.get_global @doubles : memref<7xf64>
  %9 = memref.cast %8 : memref<7xf64> to memref<?xf64>
  call @printMemref1dF64(%9) : (memref<?xf64>) -> ()
  %10 = memref.get_global @indices : memref<2x1xindex>
  %11 = memref.cast %10 : memref<2x1xindex> to memref<*xindex>
  call @printMemrefInd(%11) : (memref<*xindex>) -> ()
  %12 = memref.get_global @pairs : memref<2xcomplex<f32>>
  %13 = memref.cast %12 : memref<2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%13) : (memref<*xcomplex<f32>>) -> ()

  %cube = memref.get_global @cube : memref<2x3x2xi32>
  %from = memref.subview %cube[0, 0, 0][2, 2, 1][1, 2, 1] : memref<2x3x2xi32> to memref<2x2x1xi32, strided<[6, 4, 1]>>
  %to = memref.subview %cube[0, 1, 1][2, 2, 1][1, 1, 1] : memref<2x3x2xi32> to memref<2x2x1xi32, strided<[6, 2, 1], offset: 3>>
  memref.copy %from, %to : memref<2x2x1xi32, strided<[6, 4, 1]>> to memref<2x2x1xi32, strided<[6, 2, 1], offset: 3>>
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %old = memref.atomic_rmw addi %five, %cube[%c0, %c0, %c0] : (i32, memref<2x3x2xi32>) -> i32
  %14 = memref.cast %cube : memref<2x3x2xi32> to memref<*xi32>
  call @printMemrefI32(%14) : (memref<*xi32>) -> ()
  %15 = memref.cast %to : memref<2x2x1xi32, strided<[6, 2, 1], offset: 3>> to memref<*xi32>
  call @printMemrefI32(%15) : (memref<*xi32>) -> ()
  return
}

func.func @scalars(%zero: f32, %h: f16, %b: bf16, %lane: i32) {
  vector.print %h : f16
  vector.print %b : bf16
  vector.print str "text"
  %computed = arith.divf %zero, %zero : f32
  vector.print %computed : f32
  %literal = llvm.mlir.constant(0.0 : f32) : f32
  %folded = llvm.fdiv %literal, %literal : f32
  vector.print %folded : f32

  %bits = arith.constant dense<[true, false, false, true, true, false, true, false, false, true]> : vector<10xi1>
  %slot = llvm.alloca %lane x vector<10xi1> : (i32) -> !llvm.ptr
  llvm.store %bits, %slot : vector<10xi1>, !llvm.ptr
  %byte = llvm.load %slot : !llvm.ptr -> i8
  vector.print %byte : i8
  %back = llvm.load %slot : !llvm.ptr -> vector<10xi1>
  vector.print %back : vector<10xi1>

  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %w = llvm.insertelement %lane, %v[%lane : i32] : vector<4xi32>
  %s = vector.shuffle %v, %w [3, 3, 2, 5, 6, 0, 7, 1] : vector<4xi32>, vector<4xi32>
  %part = llvm.intr.vector.extract %s[4] : vector<4xi32> from vector<8xi32>
  %whole = llvm.intr.vector.insert %part, %s[0] : vector<4xi32> into vector<8xi32>
  vector.print %whole : vector<8xi32>
  return
}

func.func @libc(%n: i32, %l: i64, %x: f64) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %char = arith.constant 65 : i32
  %size = arith.constant 16 : i64
  %small = llvm.call @calloc(%size, %size) : (i64, i64) -> !llvm.ptr
  %text = llvm.call @realloc(%small, %size) : (!llvm.ptr, i64) -> !llvm.ptr
  %letter = arith.constant 122 : i8
  %three = arith.constant 3 : i64
  "llvm.intr.memset"(%text, %letter, %three) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %count = llvm.call @printf(%format, %n, %l, %char, %x, %n, %char, %x, %x, %text) vararg(!llvm.func<i32 (ptr, ...)>)
    : (!llvm.ptr, i32, i64, i32, f64, i32, i32, f64, f64, !llvm.ptr) -> i32
  %put = llvm.call @putchar(%char) : (i32) -> i32
  vector.print %count : i32

  %aligned = llvm.call @aligned_alloc(%size, %size) : (i64, i64) -> !llvm.ptr
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %field = llvm.getelementptr %table[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
  %f = llvm.load %field : !llvm.ptr -> !llvm.ptr
  %five = arith.constant 5 : i32
  %product = llvm.call %f(%five) : !llvm.ptr, (i32) -> i32
  llvm.store %product, %aligned : i32, !llvm.ptr
  %missed = llvm.cmpxchg %aligned, %five, %n acq_rel monotonic : !llvm.ptr, i32
  %swapped = llvm.cmpxchg %aligned, %product, %char acq_rel monotonic : !llvm.ptr, i32
  %was = llvm.extractvalue %swapped[0] : !llvm.struct<(i32, i1)>
  %is = llvm.load %aligned : !llvm.ptr -> i32
  vector.print %was : i32
  vector.print %is : i32
  return
}

func.func @main() -> f32 {
  call @memrefs() : () -> ()
  %zero = arith.constant 0.0 : f32
  %h = arith.constant 0.333 : f16
  %b = arith.constant -1.0e20 : bf16
  %two = arith.constant 2 : i32
  call @scalars(%zero, %h, %b, %two) : (f32, f16, bf16, i32) -> ()
  %n = arith.constant -7 : i32
  %l = arith.constant 42 : i64
  %x = arith.constant -1.005 : f64
  call @libc(%n, %l, %x) : (i32, i64, f64) -> ()

  // The loop swaps its arguments, and prints more than stdout buffers.
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 2001 : index
  %last:2 = scf.for %i = %c0 to %end step %c1 iter_args(%p = %n, %q = %two) -> (i32, i32) {
    vector.print %p : i32
    scf.yield %q, %p : i32, i32
  }
  %result = arith.sitofp %last#1 : i32 to f32
  return %result : f32
}
