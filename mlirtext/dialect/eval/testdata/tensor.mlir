// MLIR: 19 22
%a = tensor.generate %n, {{%m|%cm2|tensor.generate}} {
^bb0(%x: index, %y: index):
  %place = affine.apply affine_map<(x, y) -> (10 * x + y)>(%x, %y)
  %v = arith.index_cast %place : index to i32
  tensor.yield %v : i32
} : tensor<?x?xi32>
%b = tensor.insert %im1 into %a[%i, {{%c1|%m|tensor.insert}}] : tensor<?x?xi32>
%v = tensor.extract %b[{{%i|%big|tensor.extract}}, %c1] : tensor<?x?xi32>
vector.print %v : i32
%fixed = tensor.cast %b : tensor<?x?xi32> to tensor<{{$N|1|tensor.cast}}x?xi32>
%part = tensor.extract_slice %b[%c1, %c1] [{{%c2|%big|tensor.extract_slice}}, %c3] [%c1, %c2] : tensor<?x?xi32> to tensor<?x?xi32>
%c = tensor.insert_slice %part into %a[%c0, {{%c2|%c7|tensor.insert_slice}}] [%c2, {{%c3|%c2|tensor.insert_slice}}] [%c1, %c1] : tensor<?x?xi32> into tensor<?x?xi32>
func.call @show(%c) : (tensor<?x?xi32>) -> ()
%flat = tensor.collapse_shape %part [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
%split = tensor.expand_shape %flat [[0, 1]] output_shape [{{%c3|%c4|tensor.expand_shape}}, 2] : tensor<?xi32> into tensor<?x2xi32>
%shape = tensor.from_elements %c3, {{%c2|%c3|tensor.reshape}} : tensor<2xindex>
%tall = tensor.reshape %flat(%shape) : (tensor<?xi32>, tensor<2xindex>) -> tensor<?x?xi32>
%padded = tensor.pad %tall low[1, %c0] high[0, %c2] {
^bb0(%x: index, %y: index):
  tensor.yield %i9 : i32
} : tensor<?x?xi32> to tensor<?x?xi32>
func.call @show(%padded) : (tensor<?x?xi32>) -> ()
%doubled = arith.addi %part, {{%part|%tall|arith.addi}} : tensor<?x?xi32>

%empty = tensor.empty(%c2, %c2) : tensor<?x?xi32>
%zeros = linalg.fill ins(%i0 : i32) outs(%empty : tensor<?x?xi32>) -> tensor<?x?xi32>
%product = linalg.matmul ins(%doubled, {{%tall|%part|linalg.matmul}} : tensor<?x?xi32>, tensor<?x?xi32>) outs({{%zeros|%empty|tensor.empty}} : tensor<?x?xi32>) -> tensor<?x?xi32>
func.call @show(%product) : (tensor<?x?xi32>) -> ()
%turned = linalg.transpose ins({{%part|%tall|linalg.transpose}} : tensor<?x?xi32>) outs(%tall : tensor<?x?xi32>) permutation = [1, 0]
%mapped = linalg.map { arith.subi } ins(%turned, {{%tall|%part|linalg.map}} : tensor<?x?xi32>, tensor<?x?xi32>) outs(%tall : tensor<?x?xi32>)
%fresh = bufferization.alloc_tensor(%c3) : tensor<?xi32>
%start = linalg.fill ins(%i1 : i32) outs(%fresh : tensor<?xi32>) -> tensor<?xi32>
%sums = linalg.reduce { arith.addi } ins(%mapped : tensor<?x?xi32>) outs({{%start|%fresh|bufferization.alloc_tensor}} : tensor<?xi32>) dimensions = [1]
%spread = linalg.broadcast ins({{%sums|%flat|linalg.broadcast}} : tensor<?xi32>) outs(%part : tensor<?x?xi32>) dimensions = [0]
%divisors = linalg.fill ins({{%i3|%i0|linalg.div}} : i32) outs(%part : tensor<?x?xi32>) -> tensor<?x?xi32>
%quotient = linalg.div ins(%part, %divisors : tensor<?x?xi32>, tensor<?x?xi32>) outs(%part : tensor<?x?xi32>) -> tensor<?x?xi32>
func.call @show(%spread) : (tensor<?x?xi32>) -> ()
func.call @show(%quotient) : (tensor<?x?xi32>) -> ()
%window = linalg.conv_2d ins({{%padded|%part|linalg.conv_2d}}, %tall : tensor<?x?xi32>, tensor<?x?xi32>) outs(%product : tensor<?x?xi32>) -> tensor<?x?xi32>
func.call @show(%window) : (tensor<?x?xi32>) -> ()
%weighed = linalg.generic {
  indexing_maps = [affine_map<(x, y) -> (x, y)>, affine_map<(x, y) -> (x)>], iterator_types = ["parallel", "{{reduction|parallel|linalg.generic}}"]
} ins(%tall : tensor<?x?xi32>) outs(%sums : tensor<?xi32>) {
^bb0(%in: i32, %out: i32):
  %y = linalg.index 1 : index
  %weight = arith.index_cast %y : index to i32
  %term = arith.muli %in, %weight : i32
  %sum = arith.addi %out, %term : i32
  linalg.yield %sum : i32
} -> tensor<?xi32>
%placed = bufferization.materialize_in_destination %weighed in {{%start|%flat|bufferization.materialize_in_destination}} : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
%end = tensor.extract %placed[%c2] : tensor<?xi32>
vector.print %end : i32
// TOP
func.func private @printMemrefI64(tensor<*xi64>)
func.func @show(%t: tensor<?x?xi32>) {
  %wide = arith.extsi %t : tensor<?x?xi32> to tensor<?x?xi64>
  %any = tensor.cast %wide : tensor<?x?xi64> to tensor<*xi64>
  call @printMemrefI64(%any) : (tensor<*xi64>) -> ()
  return
}
