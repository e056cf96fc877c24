module @jit_scalars attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<6xf32>, %arg1: tensor<6xi32>) -> (tensor<14x6xf32> {jax.result_info = "result[0]"}, tensor<17x6xi32> {jax.result_info = "result[1]"}) {
    %0 = stablehlo.abs %arg1 : tensor<6xi32>
    %c = stablehlo.constant dense<5> : tensor<i32>
    %1 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %2 = stablehlo.multiply %1, %0 : tensor<6xi32>
    %3 = stablehlo.convert %2 : (tensor<6xi32>) -> tensor<6xui8>
    %4 = stablehlo.sign %arg0 : tensor<6xf32>
    %5 = stablehlo.floor %arg0 : tensor<6xf32>
    %6 = stablehlo.ceil %arg0 : tensor<6xf32>
    %cst = stablehlo.constant dense<3.000000e+00> : tensor<f32>
    %7 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %8 = stablehlo.multiply %7, %arg0 : tensor<6xf32>
    %9 = call @rint(%8) : (tensor<6xf32>) -> tensor<6xf32>
    %10 = stablehlo.round_nearest_afz %arg0 : tensor<6xf32>
    %cst_0 = stablehlo.constant dense<-5.000000e-01> : tensor<f32>
    %cst_1 = stablehlo.constant dense<0.699999988> : tensor<f32>
    %11 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %12 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %13 = stablehlo.clamp %11, %arg0, %12 : tensor<6xf32>
    %14 = stablehlo.abs %arg0 : tensor<6xf32>
    %15 = stablehlo.sqrt %14 : tensor<6xf32>
    %16 = stablehlo.cbrt %arg0 : tensor<6xf32>
    %17 = stablehlo.exponential_minus_one %arg0 : tensor<6xf32>
    %18 = stablehlo.abs %arg0 : tensor<6xf32>
    %19 = stablehlo.log_plus_one %18 : tensor<6xf32>
    %cst_2 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %20 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %21 = stablehlo.add %arg0, %20 : tensor<6xf32>
    %22 = stablehlo.atan2 %arg0, %21 : tensor<6xf32>
    %cst_3 = stablehlo.constant dense<7.000000e+00> : tensor<f32>
    %23 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %24 = stablehlo.multiply %23, %arg0 : tensor<6xf32>
    %cst_4 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
    %25 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %26 = stablehlo.remainder %24, %25 : tensor<6xf32>
    %27 = stablehlo.convert %arg1 : (tensor<6xi32>) -> tensor<6xf32>
    %28 = stablehlo.convert %arg0 : (tensor<6xf32>) -> tensor<6xf16>
    %c_5 = stablehlo.constant dense<5> : tensor<i32>
    %29 = stablehlo.broadcast_in_dim %c_5, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %30 = stablehlo.divide %arg1, %29 : tensor<6xi32>
    %c_6 = stablehlo.constant dense<-5> : tensor<i32>
    %31 = stablehlo.broadcast_in_dim %c_6, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %32 = stablehlo.remainder %arg1, %31 : tensor<6xi32>
    %c_7 = stablehlo.constant dense<63> : tensor<i32>
    %33 = stablehlo.broadcast_in_dim %c_7, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %34 = stablehlo.and %arg1, %33 : tensor<6xi32>
    %35 = stablehlo.shift_left %arg1, %34 : tensor<6xi32>
    %c_8 = stablehlo.constant dense<63> : tensor<i32>
    %36 = stablehlo.broadcast_in_dim %c_8, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %37 = stablehlo.and %arg1, %36 : tensor<6xi32>
    %38 = stablehlo.shift_right_arithmetic %arg1, %37 : tensor<6xi32>
    %c_9 = stablehlo.constant dense<3> : tensor<i32>
    %39 = stablehlo.broadcast_in_dim %c_9, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %40 = stablehlo.shift_right_logical %arg1, %39 : tensor<6xi32>
    %41 = stablehlo.not %arg1 : tensor<6xi32>
    %c_10 = stablehlo.constant dense<5> : tensor<i32>
    %42 = stablehlo.broadcast_in_dim %c_10, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %43 = stablehlo.xor %41, %42 : tensor<6xi32>
    %c_11 = stablehlo.constant dense<2> : tensor<i32>
    %44 = stablehlo.broadcast_in_dim %c_11, dims = [] : (tensor<i32>) -> tensor<6xi32>
    %45 = stablehlo.or %43, %44 : tensor<6xi32>
    %46 = stablehlo.abs %arg1 : tensor<6xi32>
    %47 = stablehlo.sign %arg1 : tensor<6xi32>
    %48 = stablehlo.popcnt %arg1 : tensor<6xi32>
    %49 = stablehlo.count_leading_zeros %arg1 : tensor<6xi32>
    %c_12 = stablehlo.constant dense<7> : tensor<ui8>
    %50 = stablehlo.broadcast_in_dim %c_12, dims = [] : (tensor<ui8>) -> tensor<6xui8>
    %51 = stablehlo.maximum %3, %50 : tensor<6xui8>
    %c_13 = stablehlo.constant dense<100> : tensor<ui8>
    %52 = stablehlo.broadcast_in_dim %c_13, dims = [] : (tensor<ui8>) -> tensor<6xui8>
    %53 = stablehlo.compare GT, %3, %52, UNSIGNED : (tensor<6xui8>, tensor<6xui8>) -> tensor<6xi1>
    %c_14 = stablehlo.constant dense<3> : tensor<i32>
    %54 = call @floor_divide(%3, %c_14) : (tensor<6xui8>, tensor<i32>) -> tensor<6xui8>
    %cst_15 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %55 = stablehlo.broadcast_in_dim %cst_15, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %56 = stablehlo.compare LT, %arg0, %55, FLOAT : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
    %57 = stablehlo.is_finite %arg0 : (tensor<6xf32>) -> tensor<6xi1>
    %cst_16 = stablehlo.constant dense<9.000000e+00> : tensor<f32>
    %58 = stablehlo.broadcast_in_dim %cst_16, dims = [] : (tensor<f32>) -> tensor<6xf32>
    %59 = stablehlo.multiply %58, %arg0 : tensor<6xf32>
    %60 = stablehlo.slice %arg1 [0:1] : (tensor<6xi32>) -> tensor<1xi32>
    %61 = stablehlo.reshape %60 : (tensor<1xi32>) -> tensor<i32>
    %c_17 = stablehlo.constant dense<3> : tensor<i32>
    %62 = stablehlo.and %61, %c_17 : tensor<i32>
    %c_18 = stablehlo.constant dense<0> : tensor<i32>
    %63:3 = stablehlo.while(%iterArg = %c_18, %iterArg_19 = %62, %iterArg_20 = %arg1) : tensor<i32>, tensor<i32>, tensor<6xi32>
    cond {
      %106 = stablehlo.compare LT, %iterArg, %iterArg_19, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %106 : tensor<i1>
    } do {
      %c_21 = stablehlo.constant dense<1> : tensor<i32>
      %106 = stablehlo.add %iterArg, %c_21 : tensor<i32>
      %c_22 = stablehlo.constant dense<3> : tensor<i32>
      %107 = stablehlo.broadcast_in_dim %c_22, dims = [] : (tensor<i32>) -> tensor<6xi32>
      %108 = stablehlo.multiply %iterArg_20, %107 : tensor<6xi32>
      %109 = stablehlo.convert %iterArg : tensor<i32>
      %110 = stablehlo.broadcast_in_dim %109, dims = [] : (tensor<i32>) -> tensor<6xi32>
      %111 = stablehlo.add %108, %110 : tensor<6xi32>
      stablehlo.return %106, %iterArg_19, %111 : tensor<i32>, tensor<i32>, tensor<6xi32>
    }
    %64 = stablehlo.convert %28 : (tensor<6xf16>) -> tensor<6xf32>
    %65 = stablehlo.broadcast_in_dim %4, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %66 = stablehlo.broadcast_in_dim %5, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %67 = stablehlo.broadcast_in_dim %6, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %68 = stablehlo.broadcast_in_dim %9, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %69 = stablehlo.broadcast_in_dim %10, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %70 = stablehlo.broadcast_in_dim %13, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %71 = stablehlo.broadcast_in_dim %15, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %72 = stablehlo.broadcast_in_dim %16, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %73 = stablehlo.broadcast_in_dim %17, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %74 = stablehlo.broadcast_in_dim %19, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %75 = stablehlo.broadcast_in_dim %22, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %76 = stablehlo.broadcast_in_dim %26, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %77 = stablehlo.broadcast_in_dim %27, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %78 = stablehlo.broadcast_in_dim %64, dims = [1] : (tensor<6xf32>) -> tensor<1x6xf32>
    %79 = stablehlo.concatenate %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, dim = 0 : (tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>, tensor<1x6xf32>) -> tensor<14x6xf32>
    %80 = stablehlo.convert %51 : (tensor<6xui8>) -> tensor<6xi32>
    %81 = stablehlo.convert %53 : (tensor<6xi1>) -> tensor<6xi32>
    %82 = stablehlo.convert %54 : (tensor<6xui8>) -> tensor<6xi32>
    %83 = stablehlo.convert %56 : (tensor<6xi1>) -> tensor<6xi32>
    %84 = stablehlo.convert %57 : (tensor<6xi1>) -> tensor<6xi32>
    %85 = stablehlo.convert %59 : (tensor<6xf32>) -> tensor<6xi32>
    %86 = stablehlo.broadcast_in_dim %30, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %87 = stablehlo.broadcast_in_dim %32, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %88 = stablehlo.broadcast_in_dim %35, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %89 = stablehlo.broadcast_in_dim %38, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %90 = stablehlo.broadcast_in_dim %40, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %91 = stablehlo.broadcast_in_dim %45, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %92 = stablehlo.broadcast_in_dim %46, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %93 = stablehlo.broadcast_in_dim %47, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %94 = stablehlo.broadcast_in_dim %48, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %95 = stablehlo.broadcast_in_dim %49, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %96 = stablehlo.broadcast_in_dim %80, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %97 = stablehlo.broadcast_in_dim %81, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %98 = stablehlo.broadcast_in_dim %82, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %99 = stablehlo.broadcast_in_dim %83, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %100 = stablehlo.broadcast_in_dim %84, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %101 = stablehlo.broadcast_in_dim %85, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %102 = stablehlo.broadcast_in_dim %63#2, dims = [1] : (tensor<6xi32>) -> tensor<1x6xi32>
    %103 = stablehlo.concatenate %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, dim = 0 : (tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>, tensor<1x6xi32>) -> tensor<16x6xi32>
    %104 = stablehlo.concatenate %102, dim = 0 : (tensor<1x6xi32>) -> tensor<1x6xi32>
    %105 = stablehlo.concatenate %103, %104, dim = 0 : (tensor<16x6xi32>, tensor<1x6xi32>) -> tensor<17x6xi32>
    return %79, %105 : tensor<14x6xf32>, tensor<17x6xi32>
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
