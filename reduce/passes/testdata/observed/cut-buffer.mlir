// A buffer becomes a global with what it held before the loop, and the element that differs is printed.
// PASS: cut
// FIRST: 1
// SEEN: %buffer = undefined dense<[0, 0]> : tensor<2xi32>
// SEEN: %buffer = undefined dense<[3, 0]> : tensor<2xi32>
// SEEN: %buffer = undefined dense<[3, 0]> : tensor<2xi32>
// SEEN: %buffer = dense<[3, 9]> : tensor<2xi32>
// SEEN: %buffer = dense<[3, 9]> : tensor<2xi32>
// SEEN: %buffer = dense<[9, 81]> : tensor<2xi32> | dense<[9, 9]> : tensor<2xi32>
// SEEN: %buffer = dense<[9, 81]> : tensor<2xi32> | dense<[9, 9]> : tensor<2xi32>
// SEEN: %nine = 9 : i32
// SEEN: %last = 81 : i32 | 9 : i32
"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %three = "arith.constant"() <{value = 3 : i32}> : () -> i32
    %nine = "arith.muli"(%three, %three) : (i32, i32) -> i32
    %buffer = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xi32>
    "affine.store"(%three, %buffer) <{map = affine_map<() -> (0)>}> : (i32, memref<2xi32>) -> ()
    "affine.store"(%nine, %buffer) <{map = affine_map<() -> (1)>}> : (i32, memref<2xi32>) -> ()
    "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (2)>}> ({
    ^bb0(%i: index):
      %element = "affine.load"(%buffer, %i) <{map = affine_map<(d0) -> (d0)>}> : (memref<2xi32>, index) -> i32
      %square = "arith.muli"(%element, %element) : (i32, i32) -> i32
      "affine.store"(%square, %buffer, %i) <{map = affine_map<(d0) -> (d0)>}> : (i32, memref<2xi32>, index) -> ()
      "affine.yield"() : () -> ()
    }) : () -> ()
    %last = "affine.load"(%buffer) <{map = affine_map<() -> (1)>}> : (memref<2xi32>) -> i32
    "vector.print"(%last) : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
// RESULT
"builtin.module"() ({
  "memref.global"() <{initial_value = dense<[3, 9]> : tensor<2xi32>, sym_name = "g", sym_visibility = "private", type = memref<2xi32>}> : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %0 = "memref.get_global"() <{name = @g}> : () -> memref<2xi32>
    "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (2)>}> ({
    ^bb1(%2: index):
      %3 = "affine.load"(%0, %2) <{map = affine_map<(d0) -> (d0)>}> : (memref<2xi32>, index) -> i32
      %4 = "arith.muli"(%3, %3) : (i32, i32) -> i32
      "affine.store"(%4, %0, %2) <{map = affine_map<(d0) -> (d0)>}> : (i32, memref<2xi32>, index) -> ()
      "affine.yield"() : () -> ()
    }) : () -> ()
    %5 = "affine.load"(%0) <{map = affine_map<() -> (1)>}> : (memref<2xi32>) -> i32
    "vector.print"(%5) <{punctuation = #vector.punctuation<newline>}> : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
