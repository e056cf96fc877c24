// MLIR: 19 22
%k = complex.constant [1.5 : f32, -0.25 : f32] : complex<f32>
%z = complex.create %f2, %f3 : complex<f32>
%all = memref.alloc() : memref<19xcomplex<f32>>
affine.for %p = 0 to {{19|18|memref.alloc}} { affine.store %k, %all[%p] : memref<19xcomplex<f32>> }
%r0 = complex.add %k, %z : complex<f32>
affine.store %r0, %all[0] : memref<19xcomplex<f32>>
%r1 = complex.sub %k, %z : complex<f32>
affine.store %r1, %all[1] : memref<19xcomplex<f32>>
%r2 = complex.mul %k, %z : complex<f32>
affine.store %r2, %all[2] : memref<19xcomplex<f32>>
%r3 = complex.div %k, %z : complex<f32>
affine.store %r3, %all[3] : memref<19xcomplex<f32>>
%r4 = complex.pow %k, %z : complex<f32>
affine.store %r4, %all[4] : memref<19xcomplex<f32>>
%r5 = complex.atan2 %k, %z : complex<f32>
affine.store %r5, %all[5] : memref<19xcomplex<f32>>
%r6 = complex.neg %z : complex<f32>
affine.store %r6, %all[6] : memref<19xcomplex<f32>>
%r7 = complex.conj %z : complex<f32>
affine.store %r7, %all[7] : memref<19xcomplex<f32>>
%r8 = complex.exp %z : complex<f32>
affine.store %r8, %all[8] : memref<19xcomplex<f32>>
%r9 = complex.expm1 %k : complex<f32>
affine.store %r9, %all[9] : memref<19xcomplex<f32>>
%r10 = complex.log %z : complex<f32>
affine.store %r10, %all[10] : memref<19xcomplex<f32>>
%r11 = complex.log1p %k : complex<f32>
affine.store %r11, %all[11] : memref<19xcomplex<f32>>
%r12 = complex.sqrt %z : complex<f32>
affine.store %r12, %all[12] : memref<19xcomplex<f32>>
%r13 = complex.rsqrt %z : complex<f32>
affine.store %r13, %all[13] : memref<19xcomplex<f32>>
%r14 = complex.sin %z : complex<f32>
affine.store %r14, %all[14] : memref<19xcomplex<f32>>
%r15 = complex.cos %k : complex<f32>
affine.store %r15, %all[15] : memref<19xcomplex<f32>>
%r16 = complex.tanh %k : complex<f32>
affine.store %r16, %all[16] : memref<19xcomplex<f32>>
%r17 = complex.sign %z : complex<f32>
affine.store %r17, %all[17] : memref<19xcomplex<f32>>
%unranked = memref.cast %all : memref<19xcomplex<f32>> to memref<*xcomplex<f32>>
func.call @printMemrefC32(%unranked) : (memref<*xcomplex<f32>>) -> ()
%size = complex.abs %z : complex<f32>
vector.print %size : f32
%angle = complex.angle %z : complex<f32>
vector.print %angle : f32
%same = complex.eq %z, %r7 : complex<f32>
vector.print %same : i1
%differ = complex.neq %z, %r7 : complex<f32>
vector.print %differ : i1
%table = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f64>>
%entry = tensor.extract %table[{{%c1|%big|tensor.extract}}] : tensor<2xcomplex<f64>>
%imaginary = complex.im %entry : complex<f64>
vector.print %imaginary : f64
// TOP
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
