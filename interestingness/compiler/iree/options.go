package iree

import "strings"

// compileOptions lists, without "--iree-", those of iree-compile that a report may use. None takes a file, a tool or a pipeline.
var compileOptions = strings.Fields(`
	compile-to execution-model experimental-packed-i1-storage global-optimization-opt-level linalgext-attention-softmax-max
	native-bindings-support tflite-bindings-support
	codegen-enable-default-tuning-specs codegen-linalg-max-constant-fold-elements codegen-mmt4d-use-intrinsics
	dispatch-creation-collapse-reduction-dims dispatch-creation-data-tiling dispatch-creation-element-wise-fuse-multi-reduction
	dispatch-creation-enable-aggressive-fusion dispatch-creation-enable-detensoring
	dispatch-creation-enable-fuse-horizontal-contractions dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops
	dispatch-creation-enable-fuse-padding-into-linalg-producer-ops dispatch-creation-enable-split-reduction
	dispatch-creation-experimental-data-tiling dispatch-creation-fuse-multi-use dispatch-creation-hoist-encodings-for-constexpr
	dispatch-creation-opt-level dispatch-creation-set-encoding-strategy dispatch-creation-split-matmul-reduction
	dispatch-creation-topk-split-reduction
	flow-enable-gather-fusion flow-enable-pad-handling flow-inline-constants-max-byte-length flow-zero-fill-empty-tensors
	global-opt-data-tiling global-opt-enable-attention-v-transpose global-opt-enable-demote-contraction-inputs-to-bf16
	global-opt-enable-early-materialization global-opt-enable-fuse-silu-horizontal-matmul
	global-opt-enable-quantized-matmul-reassociation global-opt-enable-warn-on-uninitialized-values
	global-opt-propagate-transposes global-opt-set-encoding-strategy
	hal-executable-debug-level hal-force-indirect-command-buffers hal-indirect-command-buffers hal-link-executables
	hal-local-target-device-backends hal-memoization hal-target-backends hal-target-device
	input-demote-f32-to-f16 input-demote-f64-to-f32 input-demote-i64-to-i32 input-promote-bf16-to-f32 input-promote-f16-to-f32
	input-type
	llvmcpu-check-linalg-vectorization llvmcpu-debug-symbols llvmcpu-disable-arm-sme-tiling llvmcpu-disable-distribution
	llvmcpu-disable-vector-peeling llvmcpu-distribution-size llvmcpu-enable-scalable-vectorization llvmcpu-enable-ukernels
	llvmcpu-enable-vector-contract-custom-kernels llvmcpu-fail-on-large-vector llvmcpu-fail-on-out-of-bounds-stack-allocation
	llvmcpu-force-arm-streaming llvmcpu-general-matmul-tile-bytes llvmcpu-link-ukernel-bitcode llvmcpu-loop-interleaving
	llvmcpu-loop-unrolling llvmcpu-loop-vectorization llvmcpu-max-allowed-number-of-native-vectors
	llvmcpu-narrow-matmul-tile-bytes llvmcpu-number-of-threads llvmcpu-reassociate-fp-reductions
	llvmcpu-riscv-aggressive-distribution llvmcpu-skip-intermediate-roundings llvmcpu-slp-vectorization
	llvmcpu-stack-allocation-assumed-vscale llvmcpu-stack-allocation-limit llvmcpu-target-abi llvmcpu-target-cpu
	llvmcpu-target-cpu-features llvmcpu-target-float-abi llvmcpu-target-triple llvmcpu-target-vector-width-in-bytes
	llvmcpu-tile-dispatch-using-forall llvmcpu-use-decompose-softmax-fuse llvmcpu-use-fast-min-max-ops
	llvmcpu-vector-pproc-strategy
	opt-aggressively-propagate-transposes opt-const-eval opt-const-expr-hoisting opt-const-expr-max-size-increase-threshold
	opt-data-tiling opt-generalize-matmul opt-level opt-numeric-precision-reduction opt-outer-dim-concat opt-strip-assertions
	scheduling-initialization-mode scheduling-optimize-bindings
	stream-emulate-memset stream-external-resources-mappable stream-partitioning-favor stream-resource-alias-mutable-bindings
	stream-resource-index-bits stream-resource-max-allocation-size stream-resource-max-range stream-resource-memory-model
	stream-resource-min-offset-alignment
	torch-decompose-complex-ops torch-use-strict-symbolic-shapes
	util-zero-fill-elided-attrs
	vm-bytecode-module-optimize vm-bytecode-module-output-format vm-bytecode-module-strip-debug-ops
	vm-bytecode-module-strip-source-map vm-emit-polyglot-zip vm-target-extension-f32 vm-target-extension-f64
	vm-target-index-bits vm-target-optimize-for-stack-size vm-target-truncate-unsupported-floats
	codegen-block-dynamic-dimensions-of-contractions codegen-gpu-native-math-precision codegen-llvmgpu-igemm-pad-convolution
	codegen-llvmgpu-test-tile-and-fuse-matmul codegen-llvmgpu-test-tile-and-fuse-vectorize codegen-llvmgpu-use-direct-convolution
	codegen-llvmgpu-use-igemm codegen-llvmgpu-use-reduction-vector-distribution codegen-llvmgpu-use-tile-and-fuse-convolution
	codegen-llvmgpu-use-tile-and-fuse-matmul codegen-llvmgpu-use-vector-distribution codegen-llvmgpu-vectorize-pipeline
	codegen-reorder-workgroups-strategy cuda-target cuda-target-features gpu-test-target
	dispatch-creation-block-matmul-producer-fusion dispatch-creation-enable-aggressive-reshape-movement
	dispatch-creation-enable-early-trunc-fusion dispatch-creation-propagate-collapse-across-expands
	global-opt-demote-contraction-inputs-operations global-opt-demote-contraction-inputs-type global-opt-enable-sink-transpose-through-pad
	global-opt-propagate-transposes-through-conv global-opt-use-im2col-for-convs
	hal-benchmark-dispatch-repeat-count hip-enable-ukernels hip-legacy-sync hip-target hip-target-features hip-waves-per-eu
	llvmcpu-enable-inner-tiled llvmcpu-matmul-tile-bytes llvmcpu-mlir-opt-level
	llvmgpu-enable-prefetch llvmgpu-enable-shared-memory-reuse llvmgpu-prefetch-num-stages llvmgpu-use-direct-load
	rocm-enable-tensor-ukernels rocm-enable-ukernels rocm-target rocm-target-chip rocm-target-features rocm-waves-per-eu
	spirv-index-bits torch-allow-non-finites torch-enable-shape-refinement vulkan-target vulkan-target-features
	vmvx-enable-microkernels vmvx-enable-ukernels-decompose-linalg-generic vmvx-skip-intermediate-roundings
`)
