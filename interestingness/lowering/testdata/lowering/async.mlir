// prints: 10
func.func @main() {
  %five = arith.constant 5 : i32
  %token, %value = async.execute -> !async.value<i32> {
    %sum = arith.addi %five, %five : i32
    async.yield %sum : i32
  }
  %x = async.await %value : !async.value<i32>
  vector.print %x : i32
  return
}
