// MLIR: 22
// PASS: simplify-constants
// KEEP: dense_resource<needed>
// KEEP: 7
func.func @f() -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %0 = arith.constant dense_resource<needed> : tensor<2xi8>
  %1 = arith.constant dense_resource<plain> : tensor<2xi8>
  %2 = arith.constant dense_resource<__elided__> : tensor<2xi8>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
}
{-# dialect_resources: { builtin: { needed: "0x010000000305", plain: "0x010000000207" } } #-}
// RESULT
module {
  func.func @f() -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
    %cst = arith.constant dense_resource<needed> : tensor<2xi8>
    %cst_0 = arith.constant dense<7> : tensor<2xi8>
    %cst_1 = arith.constant dense<0> : tensor<2xi8>
    return %cst, %cst_0, %cst_1 : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
  }
}

{-#
  dialect_resources: {
    builtin: {
      needed: "0x010000000000"
    }
  }
#-}
