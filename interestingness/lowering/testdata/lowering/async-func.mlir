// prints: 5
async.func @five() -> !async.value<i32> {
  %x = arith.constant 5 : i32
  return %x : i32
}
func.func @main() {
  %value = async.call @five() : () -> !async.value<i32>
  %x = async.await %value : !async.value<i32>
  vector.print %x : i32
  return
}
