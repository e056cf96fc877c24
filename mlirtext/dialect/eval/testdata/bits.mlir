// MLIR: 19 22
%slot = memref.alloca() : memref<i32>
%fresh = memref.load %slot[] : memref<i32>
%upper = arith.constant -256 : i32
%kept = arith.andi %fresh, %upper : i32
%set = arith.ori %kept, %i5 : i32
%moved = arith.shli %set, %i4 : i32
%back = arith.shrui %moved, {{%i4|%i5|memref.alloca}} : i32
%sum = arith.addi %back, %i1 : i32
%low = arith.trunci %sum : i32 to i8
vector.print %low : i8
%any = arith.cmpi ne, {{%set|%kept|memref.alloca}}, %i0 : i32
vector.print %any : i1
%bytes = memref.alloc() : memref<4xi8>
memref.store %low, %bytes[{{%c0|%c1|memref.alloc}}] : memref<4xi8>
%words = memref.view %bytes[%c0][] : memref<4xi8> to memref<i32>
%word = memref.load %words[] : memref<i32>
%lanes = vector.broadcast %word : i32 to vector<1xi32>
%parts = vector.bitcast %lanes : vector<1xi32> to vector<4xi8>
%part = vector.extract %parts[0] : i8 from vector<4xi8>
vector.print %part : i8
