func.func @f(%image: !torch.vtensor<[3,4,9,7],f32>, %kernel: !torch.vtensor<[6,4,3,3],f32>, %table: !torch.vtensor<[11,5],f32>, %weight: !torch.vtensor<[10,8],f32>) -> !torch.vtensor<[8,3],f32> attributes {torch.onnx_meta.opset_version = 18 : si64} {
  %features = torch.operator "onnx.Conv"(%image, %kernel) {torch.onnx.kernel_shape = [3 : si64, 3 : si64], torch.onnx.pads = [1 : si64, 1 : si64, 1 : si64, 1 : si64]} : (!torch.vtensor<[3,4,9,7],f32>, !torch.vtensor<[6,4,3,3],f32>) -> !torch.vtensor<[3,6,9,7],f32>
  %pooled = torch.operator "onnx.MaxPool"(%features) {torch.onnx.kernel_shape = [2 : si64, 2 : si64], torch.onnx.strides = [2 : si64, 2 : si64]} : (!torch.vtensor<[3,6,9,7],f32>) -> !torch.vtensor<[3,6,4,3],f32>
  %sizes = torch.operator "onnx.Constant"() {torch.onnx.value = dense<[3, 6, 12]> : tensor<3xsi64>} : () -> !torch.vtensor<[3],si64>
  %flat = torch.operator "onnx.Reshape"(%pooled, %sizes) : (!torch.vtensor<[3,6,4,3],f32>, !torch.vtensor<[3],si64>) -> !torch.vtensor<[3,6,12],f32>
  %one = torch.operator "onnx.Constant"() {torch.onnx.value = dense<1> : tensor<1xsi64>} : () -> !torch.vtensor<[1],si64>
  %six = torch.operator "onnx.Constant"() {torch.onnx.value = dense<6> : tensor<1xsi64>} : () -> !torch.vtensor<[1],si64>
  %mean = torch.operator "onnx.ReduceSum"(%flat, %one) {torch.onnx.keepdims = 0 : si64} : (!torch.vtensor<[3,6,12],f32>, !torch.vtensor<[1],si64>) -> !torch.vtensor<[3,12],f32>
  %part = torch.operator "onnx.Slice"(%mean, %one, %six, %one) : (!torch.vtensor<[3,12],f32>, !torch.vtensor<[1],si64>, !torch.vtensor<[1],si64>, !torch.vtensor<[1],si64>) -> !torch.vtensor<[3,5],f32>
  %tokens = torch.operator "onnx.Constant"() {torch.onnx.value = dense<[10, 4, 7]> : tensor<3xsi64>} : () -> !torch.vtensor<[3],si64>
  %embedded = torch.operator "onnx.Gather"(%table, %tokens) : (!torch.vtensor<[11,5],f32>, !torch.vtensor<[3],si64>) -> !torch.vtensor<[3,5],f32>
  %joined = torch.operator "onnx.Concat"(%part, %embedded) {torch.onnx.axis = -1 : si64} : (!torch.vtensor<[3,5],f32>, !torch.vtensor<[3,5],f32>) -> !torch.vtensor<[3,10],f32>
  %scores = torch.operator "onnx.MatMul"(%joined, %weight) : (!torch.vtensor<[3,10],f32>, !torch.vtensor<[10,8],f32>) -> !torch.vtensor<[3,8],f32>
  %turned = torch.operator "onnx.Transpose"(%scores) {torch.onnx.perm = [1 : si64, 0 : si64]} : (!torch.vtensor<[3,8],f32>) -> !torch.vtensor<[8,3],f32>
  return %turned : !torch.vtensor<[8,3],f32>
}
