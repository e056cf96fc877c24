// prints: ( 1, 3, 6 )
// releases: 19 22
// otherwise names: vector.scan
func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %zero = arith.constant dense<0> : vector<i32>
  %r:2 = vector.scan <add>, %v, %zero {inclusive = true, reduction_dim = 0 : i64} : vector<3xi32>, vector<i32>
  vector.print %r#0 : vector<3xi32>
  return
}
