// MLIR: 19 22
%least = arith.constant -2147483648 : i32
%most = arith.constant 2147483647 : i32
%width = arith.constant 32 : i32
%a = arith.addi %most, {{%i0|%i1|arith.addi}} overflow<nsw> : i32
%b = arith.subi %i3, {{%i2|%i4|arith.subi}} overflow<nuw> : i32
%c = arith.muli %most, {{%im1|%i2|arith.muli}} overflow<nsw> : i32
%d = arith.shli {{%i3|%most|arith.shli}}, {{%i4|%width|arith.shli}} overflow<nsw> : i32
%e = arith.shrsi %least, {{%i9|%im1|arith.shrsi}} : i32
%f = arith.shrui %least, {{%i9|%width|arith.shrui}} : i32
%g = arith.divsi %least, {{%im2|%im1|arith.divsi}} : i32
%h = arith.divui %im1, {{%i7|%i0|arith.divui}} : i32
%j = arith.floordivsi %i7, {{%im2|%i0|arith.floordivsi}} : i32
%k = arith.ceildivsi %i7, {{%i2|%i0|arith.ceildivsi}} : i32
%l = arith.ceildivui %i7, {{%i3|%i0|arith.ceildivui}} : i32
%o = arith.remsi %im2, {{%i7|%i0|arith.remsi}} : i32
%p = arith.remui %im2, {{%i7|%i0|arith.remui}} : i32
%q = math.ipowi {{%im1|%i0|math.ipowi}}, %im1 : i32
%r = arith.fptoui {{%f3|%fm2|arith.fptoui}} : f32 to i32
%s = math.ctlz %i5 : i32
%t = math.cttz %i0 : i32
%u = math.ctpop %im1 : i32
%v = math.absi %im2 : i32
%w:2 = arith.mulsi_extended %least, %i3 : i32
%x:2 = arith.mului_extended %least, %i3 : i32
%y = arith.maxui %im1, %i3 : i32
%z = arith.minsi %im1, %i3 : i32
%all = vector.from_elements %a, %b, %c, %d, %e, %f, %g, %h, %j, %k, %l, %o, %p, %q, %r, %s, %t, %u, %v, %w#1, %x#1, %y, %z : vector<23xi32>
vector.print %all : vector<23xi32>
%narrow = arith.trunci %all : vector<23xi32> to vector<23xi8>
%wide = arith.extui %narrow : vector<23xi8> to vector<23xi32>
%below = arith.cmpi ult, %wide, %all : vector<23xi32>
%atMost = arith.cmpi sle, %wide, %all : vector<23xi32>
%either = arith.xori %below, %atMost : vector<23xi1>
vector.print %either : vector<23xi1>
%sum:2 = arith.addui_extended %im1, %i2 : i32, i1
vector.print %sum#1 : i1

%quotient = index.divs %n, {{%cm2|%c0|index.divs}}
%c64 = index.sizeof
%shifted = index.shl %quotient, {{%i|%c64|index.shl}}
%order = index.cmp sgt(%shifted, %c0)
vector.print %shifted : index
vector.print %order : i1

%third = arith.divf %f1, {{%f3|%f0|arith.divf}} fastmath<ninf> : f32
%root = math.sqrt {{%f2|%fm2|math.sqrt}} fastmath<nnan> : f32
%half = arith.truncf %third : f32 to f16
%square = arith.mulf %half, %half : f16
%back = arith.extf %square : f16 to f32
%rest = arith.remf %f7, %fm2 : f32
%fromInt = arith.sitofp %most : i32 to f32
%fused = math.fma %third, %f3, %fm1 : f32
%sign = math.copysign %f3, %fm1 : f32
%power = math.powf %f2, %third : f32
%tanh = math.tanh %third : f32
%nan = arith.divf %f0, %f0 : f32
%number = arith.minnumf %f1, %f3 : f32
%greatest = arith.maximumf %nan, %f1 : f32
%floats = vector.from_elements %third, %root, %back, %rest, %fromInt, %fused, %sign, %power, %tanh, %number, %greatest : vector<11xf32>
vector.print %floats : vector<11xf32>
%ones = vector.broadcast %f1 : f32 to vector<11xf32>
%unordered = arith.cmpf ule, %floats, %ones : vector<11xf32>
vector.print %unordered : vector<11xi1>
%bits = arith.bitcast %third : f32 to i32
vector.print %bits : i32
vector.print str "done"
vector.print punctuation <newline>
