// MLIR: 22
// PASS: drop-values
// KEEP: callee = @use
// KEEP: arith.negf
#id = affine_map<(i) -> (i)>
func.func private @use(tensor<2xf32>)
func.func @main(%t: tensor<2xf32>, %ints: tensor<2xi32>) {
  %r:2 = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel"]} ins(%t : tensor<2xf32>) outs(%ints, %t : tensor<2xi32>, tensor<2xf32>) {
  ^bb0(%x: f32, %i: i32, %y: f32):
    %n = arith.fptosi %x : f32 to i32
    %m = arith.negf %y : f32
    linalg.yield %n, %m : i32, f32
  } -> (tensor<2xi32>, tensor<2xf32>)
  call @use(%r#1) : (tensor<2xf32>) -> ()
  return
}
// RESULT
#map = affine_map<(d0) -> (d0)>
module {
  func.func private @use(tensor<2xf32>)
  func.func @main(%arg0: tensor<2xf32>) {
    %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<2xf32>) {
    ^bb0(%out: f32):
      %1 = arith.negf %out : f32
      linalg.yield %1 : f32
    } -> tensor<2xf32>
    call @use(%0) : (tensor<2xf32>) -> ()
    return
  }
}
