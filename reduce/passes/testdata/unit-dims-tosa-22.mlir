// MLIR: 22
// PASS: drop-unit-dims
func.func @main(%a: tensor<1x2x1xi32>) -> tensor<1x3x1xi32> {
  %padding = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 0]> : tensor<6xindex>} : () -> !tosa.shape<6>
  %shape = tosa.const_shape {values = dense<[1, 3, 1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.pad %a, %padding, %zero : (tensor<1x2x1xi32>, !tosa.shape<6>, tensor<1xi32>) -> tensor<1x3x1xi32>
  %1 = tosa.transpose %0 {perms = array<i32: 2, 0, 1>} : (tensor<1x3x1xi32>) -> tensor<1x1x3xi32>
  %2 = tosa.mul %1, %1, %shift : (tensor<1x1x3xi32>, tensor<1x1x3xi32>, tensor<1xi8>) -> tensor<1x1x3xi32>
  %3 = tosa.reshape %2, %shape : (tensor<1x1x3xi32>, !tosa.shape<3>) -> tensor<1x3x1xi32>
  return %3 : tensor<1x3x1xi32>
}
// RESULT
module {
  func.func @main(%arg0: tensor<2xi32>) -> tensor<3xi32> {
    %0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = tosa.const_shape  {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %3 = tosa.pad %arg0, %2, %0 : (tensor<2xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<3xi32>
    %4 = tosa.transpose %3 {perms = array<i32: 0>} : (tensor<3xi32>) -> tensor<3xi32>
    %5 = tosa.mul %4, %4, %1 : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
    %6 = tosa.const_shape  {values = dense<3> : tensor<1xindex>} : () -> !tosa.shape<1>
    %7 = tosa.reshape %5, %6 : (tensor<3xi32>, !tosa.shape<1>) -> tensor<3xi32>
    return %7 : tensor<3xi32>
  }
}
