// MLIR: 22
%aligned = memref.alloc() {alignment = {{64|16|memref.assume_alignment}}} : memref<32xi32>
%assumed = memref.assume_alignment %aligned, 64 : memref<32xi32>
%lanes = arith.constant dense<3> : vector<4xi32>
vector.store %lanes, %assumed[{{%c4|%c2|vector.store}}] {alignment = 16} : memref<32xi32>, vector<4xi32>
%plain = memref.alloc() : memref<4xi32>
memref.store %i1, %plain[%c0] {alignment = {{16|32|memref.store}}} : memref<4xi32>
%other = memref.alloc() : memref<4xi32>
%first, %second = memref.distinct_objects %plain, {{%other|%plain|memref.distinct_objects}} : memref<4xi32>, memref<4xi32>
%bad = ub.poison : i32
%callee = func.constant @copy : (memref<4xi32>, memref<4xi32>, i32) -> ()
func.call_indirect %callee(%first, %second, {{%i1|%bad|ub.poison}}) : (memref<4xi32>, memref<4xi32>, i32) -> ()
%copied = memref.load %other[%c0] : memref<4xi32>
vector.print %copied : i32
%kept = scf.for %k = %c0 to %c2 step %c1 iter_args(%carried = %plain) -> memref<4xi32> {
  %local = memref.alloca() : memref<4xi32>
  memref.store %i2, %local[%c0] : memref<4xi32>
  scf.yield {{%carried|%local|memref.load}} : memref<4xi32>
}
%last = memref.load %kept[%c0] : memref<4xi32>
vector.print %last : i32
// TOP
func.func @copy(%from: memref<4xi32> {llvm.noalias}, %to: memref<4xi32> {llvm.noalias}, %more: i32 {llvm.noundef}) {
  %x = affine.load %from[0] : memref<4xi32>
  affine.store %x, %to[0] : memref<4xi32>
  return
}
