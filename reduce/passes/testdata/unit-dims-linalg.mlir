// MLIR: 22
// PASS: drop-unit-dims
func.func @twice(%x: tensor<1x1x3x1xf32>, %n: index) -> tensor<1x1x3x1xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> tensor<1x1x3x1xf32> {
    %next = arith.addf %sum, %x : tensor<1x1x3x1xf32>
    scf.yield %next : tensor<1x1x3x1xf32>
  }
  return %r : tensor<1x1x3x1xf32>
}
func.func @main(%a: tensor<1x1x2x1xf32>, %b: tensor<1x1xf32>, %out: tensor<1x3x1x1xf32>, %z: f32, %n: index) -> tensor<1x2xf32> {
  %padded = tensor.pad %a low[0, 0, 1, 0] high[0, 0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index, %l: index):
    tensor.yield %z : f32
  } : tensor<1x1x2x1xf32> to tensor<1x1x3x1xf32>
  %doubled = call @twice(%padded, %n) : (tensor<1x1x3x1xf32>, index) -> tensor<1x1x3x1xf32>
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i, j, k, l) -> (i, l, j, k)>, affine_map<(i, j, k, l) -> (0, l)>, affine_map<(i, j, k, l) -> (i, j, k, l)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%doubled, %b : tensor<1x1x3x1xf32>, tensor<1x1xf32>) outs(%out : tensor<1x3x1x1xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> tensor<1x3x1x1xf32>
  %empty = tensor.empty() : tensor<1x1x1x3xf32>
  %turned = linalg.transpose ins(%sum : tensor<1x3x1x1xf32>) outs(%empty : tensor<1x1x1x3xf32>) permutation = [0, 3, 2, 1]
  %part = tensor.extract_slice %turned[0, 0, 0, 1] [1, 1, 1, 2] [1, 1, 1, 1] : tensor<1x1x1x3xf32> to tensor<1x1x1x2xf32>
  %flat = tensor.collapse_shape %part [[0, 1, 2, 3]] : tensor<1x1x1x2xf32> into tensor<2xf32>
  %row = tensor.expand_shape %flat [[0, 1]] output_shape [1, 2] : tensor<2xf32> into tensor<1x2xf32>
  return %row : tensor<1x2xf32>
}
// RESULT
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  func.func @twice(%arg0: tensor<3xf32>, %arg1: index) -> tensor<3xf32> {
    %0 = scf.for %arg2 = %arg1 to %arg1 step %arg1 iter_args(%arg3 = %arg0) -> (tensor<3xf32>) {
      %1 = arith.addf %arg3, %arg0 : tensor<3xf32>
      scf.yield %1 : tensor<3xf32>
    }
    return %0 : tensor<3xf32>
  }
  func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<f32>, %arg2: tensor<3xf32>, %arg3: f32, %arg4: index) -> tensor<2xf32> {
    %padded = tensor.pad %arg0 low[1] high[0] {
    ^bb0(%arg5: index):
      tensor.yield %arg3 : f32
    } : tensor<2xf32> to tensor<3xf32>
    %0 = call @twice(%padded, %arg4) : (tensor<3xf32>, index) -> tensor<3xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel"]} ins(%0, %arg1 : tensor<3xf32>, tensor<f32>) outs(%arg2 : tensor<3xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %3 = arith.addf %in, %in_0 : f32
      linalg.yield %3 : f32
    } -> tensor<3xf32>
    %2 = tensor.empty() : tensor<3xf32>
    %transposed = linalg.transpose ins(%1 : tensor<3xf32>) outs(%2 : tensor<3xf32>) permutation = [0] 
    %extracted_slice = tensor.extract_slice %transposed[1] [2] [1] : tensor<3xf32> to tensor<2xf32>
    %collapsed = tensor.collapse_shape %extracted_slice [[0]] : tensor<2xf32> into tensor<2xf32>
    %expanded = tensor.expand_shape %collapsed [[0]] output_shape [2] : tensor<2xf32> into tensor<2xf32>
    return %expanded : tensor<2xf32>
  }
}
