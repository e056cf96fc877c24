// MLIR: 22
%yes = arith.constant true
%a = memref.alloc() : memref<i32>
%b = memref.alloc() : memref<i32>
%chosen = arith.select %yes, %a, %b : memref<i32>
memref.store %i3, %chosen[] : memref<i32>
memref.dealloc {{%b|%a|memref.load}} : memref<i32>
%stored = memref.load %a[] : memref<i32>
vector.print %stored : i32
%short = tensor.splat %i1[%c2] : tensor<?xi32>
%long = tensor.splat %i2[%n] : tensor<?xi32>
%whole = arith.select %yes, %long, %short : tensor<?xi32>
%element = tensor.extract %whole[%i] : tensor<?xi32>
vector.print %element : i32
%counter = memref.alloc() : memref<2xi32>
linalg.fill ins(%i0 : i32) outs(%counter : memref<2xi32>)
scf.parallel (%k) = (%c0) to (%n) step (%c1) {
  %old = memref.atomic_rmw addi %i1, %counter[%c0] : (i32, memref<2xi32>) -> i32
  %seen = memref.load %counter[{{%c1|%c0|memref.atomic_rmw}}] : memref<2xi32>
  %own = memref.alloc() : memref<2xi32>
  %last = arith.cmpi eq, %k, %c2 : index
  scf.if %last { memref.dealloc {{%own|%counter|memref.dealloc}} : memref<2xi32> }
}
%start = tensor.splat %i1 : tensor<3xi32>
%shared = scf.forall (%k) in (3) shared_outs(%out = %start) -> tensor<3xi32> {
  %first = tensor.extract %out[{{%k|%c0|scf.forall}}] : tensor<3xi32>
  %second = tensor.extract %out[{{%k|%c2|scf.forall}}] : tensor<3xi32>
  %sum = arith.addi %first, %second : i32
  %one = tensor.splat %sum : tensor<1xi32>
  scf.forall.in_parallel {
    tensor.parallel_insert_slice %one into %out[%k] [1] [1] : tensor<1xi32> into tensor<3xi32>
  }
}
%middle = tensor.extract %shared[%c1] : tensor<3xi32>
vector.print %middle : i32
%view = bufferization.to_tensor %a restrict writable : memref<i32> to tensor<i32>
%spare = memref.alloc() : memref<i32>
%again = bufferization.to_tensor {{%spare|%a|bufferization.to_tensor}} restrict : memref<i32> to tensor<i32>
%floats = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
%greatest = vector.reduction <maximumf>, %floats fastmath<fast> : vector<2xf32> into f32
vector.print %greatest : f32
