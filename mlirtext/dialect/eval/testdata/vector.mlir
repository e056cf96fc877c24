// MLIR: 19 22
%a = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : vector<3x4xi32>
%row = vector.extract %a[1] : vector<4xi32> from vector<3x4xi32>
%one = vector.extract %row[{{%c2|%c4|vector.extract}}] : i32 from vector<4xi32>
%changed = vector.insert %one, %row[{{%c0|%cm2|vector.insert}}] : i32 into vector<4xi32>
%b = vector.insert %changed, %a[2] : vector<4xi32> into vector<3x4xi32>
%turned = vector.transpose %b, [1, 0] : vector<3x4xi32> to vector<4x3xi32>
vector.print %turned : vector<4x3xi32>
%part = vector.extract_strided_slice %a {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<3x4xi32> to vector<2x2xi32>
%c = vector.insert_strided_slice %part, %b {offsets = [0, 2], strides = [1, 1]} : vector<2x2xi32> into vector<3x4xi32>
%mixed = vector.shuffle %row, %changed [4, 3, 0] : vector<4xi32>, vector<4xi32>
%sums = vector.multi_reduction <add>, %c, %mixed [1] : vector<3x4xi32> to vector<3xi32>
vector.print %sums : vector<3xi32>
%outer = vector.outerproduct %sums, %row, %c : vector<3xi32>, vector<4xi32>
%dot = vector.contract {indexing_maps = [affine_map<(x, y) -> (x, y)>, affine_map<(x, y) -> (y)>, affine_map<(x, y) -> (x)>], iterator_types = ["parallel", "reduction"]}
  %outer, %row, %mixed : vector<3x4xi32>, vector<4xi32> into vector<3xi32>
%least = vector.reduction <minsi>, %dot : vector<3xi32> into i32
vector.print %least : i32
%woven = vector.interleave %row, %changed : vector<4xi32> -> vector<8xi32>
%pairs = vector.bitcast %woven : vector<8xi32> to vector<4xi64>
vector.print %pairs : vector<4xi64>
%firstTwo = vector.create_mask %c2 : vector<4xi1>
%firstThree = vector.constant_mask [3] : vector<4xi1>
%some = vector.mask %firstTwo { vector.reduction <add>, %row : vector<4xi32> into i32 } : vector<4xi1> -> i32
vector.print %some : i32

%grid = memref.alloc(%c4, %c6) : memref<?x?xi32>
linalg.fill ins(%im1 : i32) outs(%grid : memref<?x?xi32>)
vector.store %row, %grid[%c0, {{%c2|%c3|vector.store}}] : memref<?x?xi32>, vector<4xi32>
affine.vector_store %changed, %grid[1, {{0|4|affine.vector_store}}] : memref<?x?xi32>, vector<4xi32>
%loaded = vector.load %grid[%c0, {{%c1|%c4|vector.load}}] : memref<?x?xi32>, vector<4xi32>
vector.print %loaded : vector<4xi32>
vector.transfer_write %part, %grid[%c2, %c5] {in_bounds = [true, {{false|true|vector.transfer_write}}]} : vector<2x2xi32>, memref<?x?xi32>
%column = vector.transfer_read %grid[%c1, {{%c5|%c6|vector.transfer_read}}], %i9 {permutation_map = affine_map<(x, y) -> (x)>} : memref<?x?xi32>, vector<4xi32>
vector.print %column : vector<4xi32>
%masked = vector.transfer_read %grid[%c0, %c4], %i0, {{%firstTwo|%firstThree|vector.transfer_read}} {in_bounds = [true]} : memref<?x?xi32>, vector<4xi32>
vector.print %masked : vector<4xi32>
%block = vector.transfer_read %grid[{{%c1|%cm1|vector.transfer_read}}, %c3], %i0 {permutation_map = affine_map<(x, y) -> (y, x)>} : memref<?x?xi32>, vector<4x2xi32>
vector.print %block : vector<4x2xi32>

%line = memref.alloc() : memref<6xi32>
linalg.fill ins(%i0 : i32) outs(%line : memref<6xi32>)
%odd = arith.constant dense<[false, true, false, true]> : vector<4xi1>
vector.maskedstore %line[%c4], {{%firstTwo|%firstThree|vector.maskedstore}}, %row : memref<6xi32>, vector<4xi1>, vector<4xi32>
vector.compressstore %line[{{%c0|%c5|vector.compressstore}}], %odd, %row : memref<6xi32>, vector<4xi1>, vector<4xi32>
%places = arith.constant dense<[2, {{3|2|vector.scatter}}, {{0|6|vector.scatter}}, 99]> : vector<4xindex>
vector.scatter %line[%c0][%places], %firstThree, %loaded : memref<6xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32>
%d = vector.maskedload %line[%c3], {{%firstThree|%odd|vector.maskedload}}, %row : memref<6xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
%e = vector.expandload %line[{{%c1|%c5|vector.expandload}}], %odd, %d : memref<6xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
%f = vector.gather %line[{{%c1|%c3|vector.gather}}][%places], %firstTwo, %e : memref<6xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
vector.print %d : vector<4xi32>
vector.print %e : vector<4xi32>
vector.print %f : vector<4xi32>
