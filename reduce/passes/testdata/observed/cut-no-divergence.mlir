// Probes can hide a bug, so there are cuts even where the sides agree.
// PASS: cut
// KEEP: arith.muli
// SEEN: %sum = 7 : i32
// SEEN: %product = 35 : i32
// SEEN: %difference = 33 : i32
// SEEN: %quotient = 4 : i32
// SEEN: %total = 39 : i32
"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %two = "arith.constant"() <{value = 2 : i32}> : () -> i32
    %five = "arith.constant"() <{value = 5 : i32}> : () -> i32
    %sum = "arith.addi"(%two, %five) : (i32, i32) -> i32
    %product = "arith.muli"(%sum, %five) : (i32, i32) -> i32
    %difference = "arith.subi"(%product, %two) : (i32, i32) -> i32
    %quotient = "arith.divsi"(%difference, %sum) : (i32, i32) -> i32
    %total = "arith.addi"(%quotient, %product) : (i32, i32) -> i32
    "vector.print"(%total) : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
// RESULT
"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %0 = "arith.constant"() <{value = 2 : i32}> : () -> i32
    %1 = "arith.constant"() <{value = 5 : i32}> : () -> i32
    %2 = "arith.addi"(%0, %1) : (i32, i32) -> i32
    %3 = "arith.muli"(%2, %1) : (i32, i32) -> i32
    "vector.print"(%3) <{punctuation = #vector.punctuation<newline>}> : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
