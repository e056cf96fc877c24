// prints: 2
// releases: 22
func.func @clamp(%x: f32, %low: f32, %high: f32) {
  %y = math.clampf %x to [%low, %high] : f32
  vector.print %y : f32
  return
}
func.func @main() {
  %x = arith.constant 9.0 : f32
  %low = arith.constant 1.0 : f32
  %high = arith.constant 2.0 : f32
  call @clamp(%x, %low, %high) : (f32, f32, f32) -> ()
  return
}
