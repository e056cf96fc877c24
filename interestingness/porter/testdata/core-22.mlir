// The ops of other dialects whose form has changed, as MLIR 22 spells them.
func.func private @printMemrefI32(tensor<*xi32> {bufferization.access = "read"})
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %five = arith.constant 5 : i32
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %q = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %shuffled = vector.shuffle %v, %v [3, 4] : vector<4xi32>, vector<4xi32>
  vector.print %shuffled : vector<2xi32>
  %mask = vector.constant_mask [3] : vector<4xi1>
  vector.print %mask : vector<4xi1>
  %total = vector.multi_reduction <add>, %v, %five [0] : vector<4xi32> to i32
  vector.print %total : i32
  %row, %column = affine.delinearize_index %c7 into (3, %c3) : index, index
  vector.print %row : index
  vector.print %column : index
  %cell = memref.alloc() : memref<2xi32>
  %aligned = memref.assume_alignment %cell, 4 : memref<2xi32>
  memref.store %five, %aligned[%c1] : memref<2xi32>
  %six = arith.constant 6 : i32
  %before = memref.atomic_rmw ori %six, %aligned[%c1] : (i32, memref<2xi32>) -> i32
  %after = memref.load %aligned[%c1] : memref<2xi32>
  vector.print %after : i32
  %buffer = bufferization.to_buffer %q : tensor<2x2xi32> to memref<2x2xi32>
  %corner = memref.load %buffer[%c1, %c1] : memref<2x2xi32>
  vector.print %corner : i32
  %product = linalg.matmul ins(%q, %q : tensor<2x2xi32>, tensor<2x2xi32>) outs(%q : tensor<2x2xi32>) -> tensor<2x2xi32>
  %product_any = tensor.cast %product : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%product_any) : (tensor<*xi32>) -> ()
  %turned = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%q, %q : tensor<2x2xi32>, tensor<2x2xi32>) outs(%q : tensor<2x2xi32>) -> tensor<2x2xi32>
  %turned_any = tensor.cast %turned : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%turned_any) : (tensor<*xi32>) -> ()
  %empty = tensor.empty() : tensor<2x2xi32>
  %mapped = linalg.map { arith.muli } ins(%q, %q : tensor<2x2xi32>, tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>)
  %mapped_any = tensor.cast %mapped : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%mapped_any) : (tensor<*xi32>) -> ()
  return
}
