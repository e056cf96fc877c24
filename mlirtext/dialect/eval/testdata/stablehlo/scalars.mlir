module @jit_scalars attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<6xf32>, %arg1: tensor<6xi32>) -> (tensor<14x6xf32> {jax.result_info = "result[0]"}, tensor<17x6xi32> {jax.result_info = "result[1]"}) {
    %0 = stablehlo.convert %arg1 : (tensor<6xi32>) -> tensor<6xui8>
    %1 = stablehlo.sign %arg0 : tensor<6xf32>
    %2 = stablehlo.floor %arg0 : tensor<6xf32>
    %3 = stablehlo.ceil %arg0 : tensor<6xf32>
    %cst = stablehlo.constant dense<3.000000e+00> : tensor<f32>
    %4 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %5 = stablehlo.multiply %4, %arg0 : tensor<6xf32>
    %6 = call @rint(%5) : (tensor<6xf32>) -> tensor<6xf32>
    %7 = stablehlo.round_nearest_afz %arg0 : tensor<6xf32>
    %cst_0 = stablehlo.constant dense<-5.000000e-01> : tensor<f32>
    %cst_1 = stablehlo.constant dense<0.699999988> : tensor<f32>
    %8 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %9 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %10 = stablehlo.clamp %8, %arg0, %9 : tensor<6xf32>
    %11 = stablehlo.abs %arg0 : tensor<6xf32>
    %12 = stablehlo.sqrt %11 : tensor<6xf32>
    %13 = stablehlo.cbrt %arg0 : tensor<6xf32>
    %14 = stablehlo.exponential_minus_one %arg0 : tensor<6xf32>
    %15 = stablehlo.abs %arg0 : tensor<6xf32>
    %16 = stablehlo.log_plus_one %15 : tensor<6xf32>
    %cst_2 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %17 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %18 = stablehlo.add %arg0, %17 : tensor<6xf32>
    %19 = stablehlo.atan2 %arg0, %18 : tensor<6xf32>
    %cst_3 = stablehlo.constant dense<7.000000e+00> : tensor<f32>
    %20 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %21 = stablehlo.multiply %20, %arg0 : tensor<6xf32>
    %cst_4 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
    %22 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %23 = stablehlo.remainder %21, %22 : tensor<6xf32>
    %24 = stablehlo.convert %arg1 : (tensor<6xi32>) -> tensor<6xf32>
    %25 = stablehlo.convert %arg0 : (tensor<6xf32>) -> tensor<6xf16>
    %c = stablehlo.constant dense<5> : tensor<i32>
    %26 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %27 = stablehlo.divide %arg1, %26 : tensor<6xi32>
    %c_5 = stablehlo.constant dense<-5> : tensor<i32>
    %28 = stablehlo.broadcast_in_dim %c_5, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %29 = stablehlo.remainder %arg1, %28 : tensor<6xi32>
    %c_6 = stablehlo.constant dense<63> : tensor<i32>
    %30 = stablehlo.broadcast_in_dim %c_6, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %31 = stablehlo.and %arg1, %30 : tensor<6xi32>
    %32 = stablehlo.shift_left %arg1, %31 : tensor<6xi32>
    %c_7 = stablehlo.constant dense<63> : tensor<i32>
    %33 = stablehlo.broadcast_in_dim %c_7, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %34 = stablehlo.and %arg1, %33 : tensor<6xi32>
    %35 = stablehlo.shift_right_arithmetic %arg1, %34 : tensor<6xi32>
    %c_8 = stablehlo.constant dense<3> : tensor<i32>
    %36 = stablehlo.broadcast_in_dim %c_8, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %37 = stablehlo.shift_right_logical %arg1, %36 : tensor<6xi32>
    %38 = stablehlo.not %arg1 : tensor<6xi32>
    %c_9 = stablehlo.constant dense<5> : tensor<i32>
    %39 = stablehlo.broadcast_in_dim %c_9, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %40 = stablehlo.xor %38, %39 : tensor<6xi32>
    %c_10 = stablehlo.constant dense<2> : tensor<i32>
    %41 = stablehlo.broadcast_in_dim %c_10, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %42 = stablehlo.or %40, %41 : tensor<6xi32>
    %43 = stablehlo.abs %arg1 : tensor<6xi32>
    %44 = stablehlo.sign %arg1 : tensor<6xi32>
    %45 = stablehlo.popcnt %arg1 : tensor<6xi32>
    %46 = stablehlo.count_leading_zeros %arg1 : tensor<6xi32>
    %c_11 = stablehlo.constant dense<7> : tensor<ui8>
    %47 = stablehlo.broadcast_in_dim %c_11, dims = [] : (tensor<ui8>) -> tensor<6xui8>
    %48 = stablehlo.maximum %0, %47 : tensor<6xui8>
    %c_12 = stablehlo.constant dense<100> : tensor<ui8>
    %49 = stablehlo.broadcast_in_dim %c_12, dims = [] : (tensor<ui8>) -> tensor<6xui8>
    %50 = stablehlo.compare GT, %0, %49, UNSIGNED : (tensor<6xui8>, tensor<6xui8>) -> tensor<6xi1>
    %c_13 = stablehlo.constant dense<3> : tensor<i32>
    %51 = call @floor_divide(%0, %c_13) : (tensor<6xui8>, tensor<i32>) -> tensor<6xui8>
    %cst_14 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %52 = stablehlo.broadcast_in_dim %cst_14, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %53 = stablehlo.compare LT, %arg0, %52, FLOAT : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
    %54 = stablehlo.is_finite %arg0 : (tensor<6xf32>) -> tensor<6xi1>
    %cst_15 = stablehlo.constant dense<9.000000e+00> : tensor<f32>
    %55 = stablehlo.broadcast_in_dim %cst_15, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %56 = stablehlo.multiply %55, %arg0 : tensor<6xf32>
    %57 = stablehlo.slice %arg1 [0:1] : (tensor<6xi32>) -> tensor<1xi32>
    %58 = stablehlo.reshape %57 : (tensor<1xi32>) -> tensor<i32>
    %c_16 = stablehlo.constant dense<3> : tensor<i32>
    %59 = stablehlo.and %58, %c_16 : tensor<i32>
    %c_17 = stablehlo.constant dense<0> : tensor<i32>
    %60:3 = stablehlo.while(%iterArg = %c_17, %iterArg_18 = %59, %iterArg_19 = %arg1) : tensor<i32>, tensor<i32>, tensor<6xi32>
    cond {
      %103 = stablehlo.compare LT, %iterArg, %iterArg_18, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %103 : tensor<i1>
    } do {
      %c_20 = stablehlo.constant dense<1> : tensor<i32>
      %103 = stablehlo.add %iterArg, %c_20 : tensor<i32>
      %c_21 = stablehlo.constant dense<3> : tensor<i32>
      %104 = stablehlo.broadcast_in_dim %c_21, dims = [] : (tensor<i32>) -> tensor<6xi32>
      %105 = stablehlo.multiply %iterArg_19, %104 : tensor<6xi32>
      %106 = stablehlo.convert %iterArg : tensor<i32>
      %107 = stablehlo.broadcast_in_dim %106, dims = [] : (tensor<i32>) -> tensor<6xi32>
      %108 = stablehlo.add %105, %107 : tensor<6xi32>
      stablehlo.return %103, %iterArg_18, %108 : tensor<i32>, tensor<i32>, tensor<6xi32>
    }
    %61 = stablehlo.convert %25 : (tensor<6xf16>) -> tensor<6xf32>
    %62 = stablehlo.broadcast_in_dim %1, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %63 = stablehlo.broadcast_in_dim %2, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %64 = stablehlo.broadcast_in_dim %3, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %65 = stablehlo.broadcast_in_dim %6, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %66 = stablehlo.broadcast_in_dim %7, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %67 = stablehlo.broadcast_in_dim %10, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %68 = stablehlo.broadcast_in_dim %12, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %69 = stablehlo.broadcast_in_dim %13, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %70 = stablehlo.broadcast_in_dim %14, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %71 = stablehlo.broadcast_in_dim %16, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %72 = stablehlo.broadcast_in_dim %19, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %73 = stablehlo.broadcast_in_dim %23, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %74 = stablehlo.broadcast_in_dim %24, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %75 = stablehlo.broadcast_in_dim %61, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %76 = stablehlo.concatenate %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, dim = 0 : (tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>) -> tensor<14x6xf32>
    %77 = stablehlo.convert %48 : (tensor<6xui8>) -> tensor<6xi32>
    %78 = stablehlo.convert %50 : (tensor<6xi1>) -> tensor<6xi32>
    %79 = stablehlo.convert %51 : (tensor<6xui8>) -> tensor<6xi32>
    %80 = stablehlo.convert %53 : (tensor<6xi1>) -> tensor<6xi32>
    %81 = stablehlo.convert %54 : (tensor<6xi1>) -> tensor<6xi32>
    %82 = stablehlo.convert %56 : (tensor<6xf32>) -> tensor<6xi32>
    %83 = stablehlo.broadcast_in_dim %27, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %84 = stablehlo.broadcast_in_dim %29, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %85 = stablehlo.broadcast_in_dim %32, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %86 = stablehlo.broadcast_in_dim %35, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %87 = stablehlo.broadcast_in_dim %37, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %88 = stablehlo.broadcast_in_dim %42, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %89 = stablehlo.broadcast_in_dim %43, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %90 = stablehlo.broadcast_in_dim %44, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %91 = stablehlo.broadcast_in_dim %45, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %92 = stablehlo.broadcast_in_dim %46, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %93 = stablehlo.broadcast_in_dim %77, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %94 = stablehlo.broadcast_in_dim %78, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %95 = stablehlo.broadcast_in_dim %79, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %96 = stablehlo.broadcast_in_dim %80, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %97 = stablehlo.broadcast_in_dim %81, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %98 = stablehlo.broadcast_in_dim %82, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %99 = stablehlo.broadcast_in_dim %60#2, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %100 = stablehlo.concatenate %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, dim = 0 : (tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>) -> tensor<16x6xi32>
    %101 = stablehlo.concatenate %99, dim = 0 : (tensor<1x6xi32>) -> tensor<1x6xi32>
    %102 = stablehlo.concatenate %100, %101, dim = 0 : (tensor<16x6xi32>, tensor<1x6xi32>) -> tensor<17x6xi32>
    return %76, %102 : tensor<14x6xf32>, tensor<17x6xi32>
  }
  func.func private @rint(%arg0: tensor<6xf32>) -> tensor<6xf32> {
    %0 = stablehlo.round_nearest_even %arg0 : tensor<6xf32>
    return %0 : tensor<6xf32>
  }
  func.func private @floor_divide(%arg0: tensor<6xui8>, %arg1: tensor<i32>) -> tensor<6xui8> {
    %0 = stablehlo.convert %arg1 : (tensor<i32>) -> tensor<ui8>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<ui8>) -> tensor<6xui8>
    %2 = stablehlo.divide %arg0, %1 : tensor<6xui8>
    return %2 : tensor<6xui8>
  }
}
