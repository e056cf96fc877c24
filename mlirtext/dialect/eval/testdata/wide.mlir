// MLIR: 19 22
%a = arith.constant -123456789012345678901234567890 : i128
%b = arith.constant 98765432109876543210 : i128
%zero = arith.constant 0 : i128
%by = arith.constant 70 : i128
%width = arith.constant 128 : i128
%r0 = arith.addi %a, %b : i128
func.call @show(%r0) : (i128) -> ()
%r1 = arith.subi %a, %b : i128
func.call @show(%r1) : (i128) -> ()
%r2 = arith.muli %a, %b {{|overflow<nsw>|arith.muli}} : i128
func.call @show(%r2) : (i128) -> ()
%r3 = arith.andi %a, %b : i128
func.call @show(%r3) : (i128) -> ()
%r4 = arith.ori %a, %b : i128
func.call @show(%r4) : (i128) -> ()
%r5 = arith.xori %a, %b : i128
func.call @show(%r5) : (i128) -> ()
%r6 = arith.maxsi %a, %b : i128
func.call @show(%r6) : (i128) -> ()
%r7 = arith.maxui %a, %b : i128
func.call @show(%r7) : (i128) -> ()
%r8 = arith.minsi %a, %b : i128
func.call @show(%r8) : (i128) -> ()
%r9 = arith.minui %a, %b : i128
func.call @show(%r9) : (i128) -> ()
%r10 = arith.divsi %a, {{%b|%zero|arith.divsi}} : i128
func.call @show(%r10) : (i128) -> ()
%r11 = arith.divui %a, %b : i128
func.call @show(%r11) : (i128) -> ()
%r12 = arith.remsi %a, %b : i128
func.call @show(%r12) : (i128) -> ()
%r13 = arith.remui %a, %b : i128
func.call @show(%r13) : (i128) -> ()
%r14 = arith.floordivsi %a, %b : i128
func.call @show(%r14) : (i128) -> ()
%r15 = arith.ceildivui %a, %b : i128
func.call @show(%r15) : (i128) -> ()
%r16 = arith.shli %a, {{%by|%width|arith.shli}} : i128
func.call @show(%r16) : (i128) -> ()
%r17 = arith.shrui %a, %by : i128
func.call @show(%r17) : (i128) -> ()
%r18 = arith.shrsi %a, %by : i128
func.call @show(%r18) : (i128) -> ()
%r19 = math.absi %a : i128
func.call @show(%r19) : (i128) -> ()
%r20 = math.ctlz %b : i128
func.call @show(%r20) : (i128) -> ()
%r21 = math.cttz %zero : i128
func.call @show(%r21) : (i128) -> ()
%r22 = math.ctpop %a : i128
func.call @show(%r22) : (i128) -> ()
%low, %high = arith.mulsi_extended %a, %b : i128
func.call @show(%high) : (i128) -> ()
%sum, %carry = arith.addui_extended %a, %a : i128, i1
vector.print %carry : i1
%below = arith.cmpi slt, %a, %b : i128
vector.print %below : i1
%odd = arith.extsi %im2 : i32 to i77
%grown = arith.extui %odd : i77 to i128
func.call @show(%grown) : (i128) -> ()
%float = arith.sitofp %a : i128 to f64
%back = arith.fptosi %float : f64 to i128
func.call @show(%back) : (i128) -> ()
%lanes = vector.broadcast %a : i128 to vector<3xi128>
%total = vector.reduction <add>, %lanes : vector<3xi128> into i128
%slot = memref.alloca() : memref<2xi128>
memref.store %total, %slot[{{%c1|%big|memref.store}}] : memref<2xi128>
%loaded = memref.load %slot[%c1] : memref<2xi128>
func.call @show(%loaded) : (i128) -> ()
// TOP
func.func @show(%x: i128) {
  %half = arith.constant 64 : i128
  %upper = arith.shrui %x, %half : i128
  %low = arith.trunci %x : i128 to i64
  %high = arith.trunci %upper : i128 to i64
  vector.print %low : i64
  vector.print %high : i64
  return
}
