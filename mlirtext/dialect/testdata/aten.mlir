func.func @f(%image: !torch.vtensor<[3,4,9,7],f32>, %kernel: !torch.vtensor<[6,4,3,3],f32>, %bias: !torch.vtensor<[6],f32>, %table: !torch.vtensor<[11,5],f32>, %weight: !torch.vtensor<[8,10],f32>) -> (!torch.vtensor<[3,8],f32>, !torch.vtensor<[3,6,5],f32>) {
  %none = torch.constant.none
  %no = torch.constant.bool false
  %last = torch.constant.int -1
  %c0 = torch.constant.int 0
  %c1 = torch.constant.int 1
  %c2 = torch.constant.int 2
  %c3 = torch.constant.int 3
  %c6 = torch.constant.int 6
  %c12 = torch.constant.int 12
  %ones = torch.prim.ListConstruct %c1, %c1 : (!torch.int, !torch.int) -> !torch.list<int>
  %twos = torch.prim.ListConstruct %c2, %c2 : (!torch.int, !torch.int) -> !torch.list<int>
  %zeros = torch.prim.ListConstruct %c0, %c0 : (!torch.int, !torch.int) -> !torch.list<int>
  %features = torch.aten.convolution %image, %kernel, %bias, %ones, %ones, %ones, %no, %zeros, %c1 : !torch.vtensor<[3,4,9,7],f32>, !torch.vtensor<[6,4,3,3],f32>, !torch.vtensor<[6],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int -> !torch.vtensor<[3,6,9,7],f32>
  %pooled = torch.aten.max_pool2d %features, %twos, %twos, %zeros, %ones, %no : !torch.vtensor<[3,6,9,7],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.bool -> !torch.vtensor<[3,6,4,3],f32>
  %sizes = torch.prim.ListConstruct %c3, %c6, %c12 : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %flat = torch.aten.view %pooled, %sizes : !torch.vtensor<[3,6,4,3],f32>, !torch.list<int> -> !torch.vtensor<[3,6,12],f32>
  %part = torch.aten.slice.Tensor %flat, %last, %c2, %c12, %c2 : !torch.vtensor<[3,6,12],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[3,6,5],f32>
  %row = torch.aten.select.int %part, %c1, %c3 : !torch.vtensor<[3,6,5],f32>, !torch.int, !torch.int -> !torch.vtensor<[3,5],f32>
  %tokens = torch.vtensor.literal(dense<[10, 4, 7]> : tensor<3xsi64>) : !torch.vtensor<[3],si64>
  %embedded = torch.aten.embedding %table, %tokens, %last, %no, %no : !torch.vtensor<[11,5],f32>, !torch.vtensor<[3],si64>, !torch.int, !torch.bool, !torch.bool -> !torch.vtensor<[3,5],f32>
  %both = torch.prim.ListConstruct %row, %embedded : (!torch.vtensor<[3,5],f32>, !torch.vtensor<[3,5],f32>) -> !torch.list<vtensor>
  %joined = torch.aten.cat %both, %c1 : !torch.list<vtensor>, !torch.int -> !torch.vtensor<[3,10],f32>
  %scores = torch.aten.linear %joined, %weight, %none : !torch.vtensor<[3,10],f32>, !torch.vtensor<[8,10],f32>, !torch.none -> !torch.vtensor<[3,8],f32>
  return %scores, %part : !torch.vtensor<[3,8],f32>, !torch.vtensor<[3,6,5],f32>
}
