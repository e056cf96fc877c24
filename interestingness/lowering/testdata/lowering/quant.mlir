// prints: 2
// releases: 20 21 22
!q = !quant.uniform<i8:f32, 2.0>
func.func @round(%x: f32) {
  %q = quant.qcast %x : f32 to !q
  %y = quant.dcast %q : !q to f32
  vector.print %y : f32
  return
}
func.func @main() {
  %x = arith.constant 2.0 : f32
  call @round(%x) : (f32) -> ()
  return
}
