func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @rtclock() -> f64
func.func private @missing()
llvm.func @exit(i32)
memref.global "private" constant @fixed : memref<2xi32> = dense<[1, 2]>
memref.global "private" @variable : memref<2xi32> = dense<[1, 2]>
memref.global "private" @blank : memref<2xi32> = uninitialized

// @main passes these in, so that no pass can fold them.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %minus = arith.constant -1 : i32
  %n31 = arith.constant 31 : i32
  %n32 = arith.constant 32 : i32
  %least = arith.constant -2147483648 : i32
  %true = arith.constant true
  %false = arith.constant false
  %big = arith.constant 3.0e9 : f32
  call @test(%c0, %c1, %c4, %zero, %one, %minus, %n31, %n32, %least, %true, %false, %big)
    : (index, index, index, i32, i32, i32, i32, i32, i32, i1, i1, f32) -> ()
  return
}

func.func @onStack() -> memref<i32> {
  %m = memref.alloca() : memref<i32>
  return %m : memref<i32>
}

func.func @onHeap() -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  return %m : memref<i32>
}

func.func @forever() {
  call @forever() : () -> ()
  return
}

func.func @test(%c0: index, %c1: index, %c4: index, %zero: i32, %one: i32, %minus: i32, %n31: i32, %n32: i32,
                %least: i32, %true: i1, %false: i1, %big: f32) {
  // Four zeros, and four elements that were never written.
  %full = memref.alloc() {alignment = 64} : memref<4xi32>
  %zeros = vector.broadcast %zero : i32 to vector<4xi32>
  vector.store %zeros, %full[%c0] : memref<4xi32>, vector<4xi32>
  %fresh = memref.alloc() : memref<4xi32>
