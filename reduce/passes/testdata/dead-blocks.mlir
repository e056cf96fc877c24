// MLIR: 22
// PASS: fold-branches
// KEEP: "needed"
// KEEP: "cf.cond_br"
// KEEP: "left"
"builtin.module"() ({
  "func.func"() <{function_type = (i1) -> (), sym_name = "f"}> ({
  ^bb0(%c: i1):
    "cf.cond_br"(%c)[^left, ^through] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^left:
    "vector.print"() <{stringLiteral = "left"}> : () -> ()
    "cf.br"()[^through] : () -> ()
  ^through:
    "cf.br"()[^end] : () -> ()
  ^needed:
    "vector.print"() <{stringLiteral = "needed"}> : () -> ()
    "cf.br"()[^end] : () -> ()
  ^stray:
    "vector.print"() <{stringLiteral = "stray"}> : () -> ()
    "cf.br"()[^left] : () -> ()
  ^end:
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
// RESULT
module {
  func.func @f(%arg0: i1) {
    cf.cond_br %arg0, ^bb1, ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb0
    vector.print str "left"
    return
  ^bb2:  // no predecessors
    vector.print str "needed"
    return
  }
}
