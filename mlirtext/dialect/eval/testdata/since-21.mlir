// MLIR: 21 22
%whole = affine.linearize_index disjoint [%c1, {{%i|%big|affine.linearize_index}}] by (2, %n) : index
%parts:2 = affine.delinearize_index %whole into ({{2|1|affine.delinearize_index}}, %n) : index, index
vector.print %parts#1 : index
%wide = arith.constant {{100|200|arith.trunci}} : i32
%narrow = arith.trunci %wide overflow<nsw> : i32 to i8
vector.print %narrow : i8
%row = arith.constant dense<[1, 2]> : vector<2xi32>
%mixed = vector.shuffle %row, %row [3, {{0|-1|vector.shuffle}}] : vector<2xi32>, vector<2xi32>
vector.print %mixed : vector<2xi32>
%frozen = llvm.freeze %i3 : i32
vector.print %frozen : i32
%none = ub.poison : i32
vector.print {{%i1|%none|ub.poison}} : i32
%a = tensor.splat %i1[%c2, %n] : tensor<?x?xi32>
%b = tensor.splat %i2[%c1, {{%n|%m|tensor.concat}}] : tensor<?x?xi32>
%both = tensor.concat dim(0) %a, %b : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
%last = tensor.extract %both[%c2, %i] : tensor<?x?xi32>
vector.print %last : i32
