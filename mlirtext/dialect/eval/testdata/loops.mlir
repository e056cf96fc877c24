// MLIR: 19 22
%grid = memref.alloc() : memref<$Nx$Mxindex>
affine.for %x = 0 to $N {
  affine.for %y = 0 to {{$M|10|affine.store}} {
    %v = affine.apply affine_map<(x, y)[s] -> ((x - y) floordiv s + (y - 5) mod 3 - x ceildiv 2)>(%x, %y)[{{%c2|%cm1|affine.apply}}]
    affine.store %v, %grid[%x, %y] : memref<$Nx$Mxindex>
  }
}
%total = affine.for %y = max affine_map<()[s] -> (1, s)>()[%i] to min affine_map<()[s] -> (s, 7)>()[%m] step 2 iter_args(%sum = %c0) -> index {
  %v = affine.load %grid[{{1|$BIG|affine.load}}, %y] : memref<$Nx$Mxindex>
  %next = affine.if affine_set<(d) : (d - 3 >= 0, d mod 1 == 0)>(%y) -> index {
    %more = arith.addi %sum, %v : index
    affine.yield %more : index
  } else {
    affine.yield %sum : index
  }
  affine.yield %next : index
}
vector.print %total : index
%factorial = affine.parallel (%x) = (0) to ($N) reduce ("muli") -> i32 {
  %v = affine.load %grid[%x, 0] : memref<$Nx$Mxindex>
  affine.store %v, %grid[{{%x|0|affine.store}}, 1] : memref<$Nx$Mxindex>
  %next = arith.addi %x, %c2 : index
  %word = arith.index_cast %next : index to i32
  affine.yield %word : i32
}
vector.print %factorial : i32
%parts:2 = affine.delinearize_index %c7 into (%c4, {{%c3|%c0|affine.delinearize_index}}) : index, index
vector.print %parts#1 : index

%product = scf.for %x = %im2 to %i7 step {{%i3|%im1|scf.for}} iter_args(%p = %i1) -> i32 : i32 {
  %next = arith.muli %p, %x : i32
  scf.yield %next : i32
}
vector.print %product : i32
%count = memref.alloca() : memref<i32>
memref.store %i0, %count[] : memref<i32>
%step = arith.addi %c0, {{%c2|%c0|scf.parallel}} : index
%sum = scf.parallel (%x, %y) = (%c0, %c1) to (%n, %m) step (%c1, %step) init (%c0) -> index {
  %left = arith.subi %y, %c1 : index
  %v = memref.load %grid[%x, %left] : memref<$Nx$Mxindex>
  memref.store %v, %grid[{{%x|%c0|memref.store}}, %y] : memref<$Nx$Mxindex>
  %old = memref.atomic_rmw addi %i2, %count[] : (i32, memref<i32>) -> i32
  scf.reduce(%v : index) {
  ^bb0(%a: index, %b: index):
    %s = arith.addi %a, %b : index
    scf.reduce.return %s : index
  }
}
vector.print %sum : index
%counted = memref.load %count[] : memref<i32>
vector.print %counted : i32
scf.parallel (%x) = (%c1) to (%n) step (%c1) {
  %above = arith.subi %x, {{%c0|%c1|memref.load}} : index
  %v = memref.load %grid[%above, %c0] : memref<$Nx$Mxindex>
  memref.store %v, %grid[%x, %c0] : memref<$Nx$Mxindex>
}

%blank = arith.constant dense<0> : tensor<$Nxindex>
%filled = scf.forall (%x) in ($N) shared_outs(%out = %blank) -> tensor<$Nxindex> {
  %one = tensor.from_elements %x : tensor<1xindex>
  scf.forall.in_parallel {
    tensor.parallel_insert_slice %one into %out[{{%x|%c0|tensor.parallel_insert_slice}}] [1] [1] : tensor<1xindex> into tensor<$Nxindex>
  }
}
%picked = tensor.extract %filled[%i] : tensor<$Nxindex>
%last = scf.while (%x = %picked) : (index) -> index {
  %goes = arith.cmpi slt, %x, %m : index
  scf.condition(%goes) %x : index
} do {
^bb0(%x: index):
  %next = arith.addi %x, %c3 : index
  scf.yield %next : index
}
%chosen = scf.index_switch %c2 -> index
case 1 { scf.yield %c0 : index }
case 2 { scf.yield %last : index }
default { scf.yield %c9 : index }
vector.print %chosen : index
%switched = func.call @branches(%i5) : (i32) -> i32
vector.print %switched : i32
// TOP
func.func @branches(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.switch %x : i32, [default: ^end(%one : i32), 4: ^end(%x : i32), 5: ^twice(%x, %one : i32, i32)]
^twice(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  %same = arith.cmpi eq, %a, %b : i32
  cf.cond_br %same, ^end(%a : i32), ^end(%sum : i32)
^end(%result: i32):
  return %result : i32
}
