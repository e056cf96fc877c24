package lowering

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// route is a way down to LLVM.
type route int

const (
	anyRoute route = iota
	scfRoute
	affineRoute
	parallelRoute
	sparsifierRoute
)

// routesFor returns the routes that a program can take. Where two of them take the same steps, the second costs nothing.
func routesFor(f features) []route {
	switch {
	case f["sparse_tensor"]:
		return []route{sparsifierRoute}
	case f[hasTensors]:
		return []route{scfRoute, affineRoute, parallelRoute, sparsifierRoute}
	case f["linalg"]:
		return []route{scfRoute, affineRoute, parallelRoute}
	case f["scf.forall"]:
		return []route{scfRoute, parallelRoute}
	}
	return []route{scfRoute}
}

// step is a pass of the default lowering, and what in a program calls for it.
type step struct {
	pass  pipeline.Pass
	needs string // features, any one of which will do
	// brings lists the features that the pass is likely to leave in their place. A wrong list only costs time.
	brings string
	route  route
	// rare steps are no part of a plain lowering, since they may harm other programs. One that a toolchain lacks is left out.
	rare bool
	// final steps end the lowering. They are chosen all at once,
	// so each also lists the features whose lowering brings in its dialect.
	final bool
	// coroutines says that the runner needs the async runtime after it, and a level of optimisation, without which it does not split them.
	coroutines bool
}

func flag(text string) pipeline.Pass {
	name, options, _ := strings.Cut(text, "=")
	return pipeline.Pass{Name: name, Options: options}
}

// steps is the default lowering for MLIR 19 to 22, in order.
var steps = []step{
	{pass: flag("tosa-to-mlprogram"), needs: "tosa.variable", rare: true},
	{pass: flag("tosa-to-scf").OnFunctions(), needs: "tosa.cond_if tosa.while_loop tosa.scatter", brings: hasTensorLoops + " scf"},
	{pass: flag("tosa-optional-decompositions").OnFunctions(), needs: "tosa.transpose_conv2d", brings: "tosa.conv2d tosa.reshape"},
	{pass: flag("tosa-to-linalg-named").OnFunctions(), needs: "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.matmul " +
		"tosa.fully_connected tosa.max_pool2d tosa.avg_pool2d tosa.transpose", brings: "linalg arith"},
	{pass: flag("tosa-to-linalg").OnFunctions(), needs: hasTosaCompute, brings: "linalg arith math"},
	{pass: flag("tosa-to-tensor"), needs: "tosa.reshape tosa.slice tosa.pad tosa.concat", brings: "memref.subview"},
	{pass: flag("tosa-to-arith=include-apply-rescale=true"), needs: "tosa.apply_scale"},
	{pass: flag("tosa-to-arith"), needs: "tosa.const"},
	{pass: flag("cse"), needs: "tosa.const_shape"}, // these are unused by now, and nothing lowers them
	{pass: flag("lower-quant-ops"), needs: "quant.qcast quant.dcast", rare: true},
	{pass: flag("strip-func-quant-types"), needs: "quant.scast", rare: true},
	{pass: flag("shape-to-shape-lowering"), needs: "shape.num_elements", rare: true},
	{pass: flag("convert-shape-constraints"), needs: "shape.cstr_broadcastable shape.cstr_eq shape.cstr_require", rare: true},
	{pass: flag("canonicalize"), needs: "shape.assuming shape.const_witness quant.scast", rare: true}, // only folding removes these
	{pass: flag("convert-shape-to-std"), needs: "shape", rare: true},
	{pass: flag("test-linalg-transform-patterns=test-generalize-tensor-pack"), needs: "tensor.pack", rare: true},
	{pass: flag("test-linalg-transform-patterns=test-generalize-tensor-unpack"), needs: "tensor.unpack", rare: true},
	{pass: flag("test-linalg-transform-patterns=test-decompose-linalg-pack"), needs: "linalg.pack", rare: true},
	{pass: flag("test-linalg-transform-patterns=test-decompose-tensor-unpack"), needs: "linalg.unpack", rare: true},
	{pass: flag("convert-elementwise-to-linalg"), needs: hasElementwise, brings: "linalg"},
	{pass: flag("sparsifier"), needs: "func", route: sparsifierRoute},
	// One pass would do for these two, but from MLIR 21 on copy-before-write reads unset memory when it bufferizes a call.
	{
		pass:   flag("one-shot-bufferize=bufferize-function-boundaries dialect-filter=arith,cf,func,linalg,scf,tensor,vector"),
		needs:  hasAliasingTensor,
		brings: "memref",
		rare:   true,
	},
	{pass: flag("one-shot-bufferize=copy-before-write"), needs: hasAliasingTensor, brings: "memref", rare: true},
	{
		pass:   flag("one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"),
		needs:  hasTensorLoops,
		brings: "memref",
	},
	{pass: flag("one-shot-bufferize=bufferize-function-boundaries"), needs: hasTensors, brings: "memref"},
	{pass: flag("convert-bufferization-to-memref"), needs: "bufferization", brings: "memref"},
	{pass: flag("normalize-memrefs"), needs: hasUnstridedLayout, rare: true},
	{pass: flag("convert-linalg-to-affine-loops"), needs: "linalg", brings: "affine memref", route: affineRoute},
	{pass: flag("convert-linalg-to-parallel-loops"), needs: "linalg", brings: "scf arith memref", route: parallelRoute},
	{pass: flag("convert-linalg-to-loops"), needs: "linalg", brings: "scf arith memref"},
	{pass: flag("scf-forall-to-parallel"), needs: "scf.forall", route: parallelRoute, rare: true},
	{pass: flag("scf-forall-to-for"), needs: "scf.forall"},
	{pass: flag("affine-expand-index-ops").OnFunctions(), needs: "affine.delinearize_index affine.linearize_index"},
	{pass: flag("lower-vector-mask").OnFunctions(), needs: "vector.mask"},
	{pass: flag("lower-vector-multi-reduction").OnFunctions(), needs: "vector.multi_reduction"},
	{pass: flag("test-vector-scan-lowering"), needs: "vector.scan", rare: true},
	{pass: flag("convert-vector-to-scf"), needs: "vector.transfer_read vector.transfer_write " + hasVectorPrint, brings: "scf arith"},
	{pass: flag("expand-realloc"), needs: "memref.realloc", brings: "scf memref.subview"},
	{pass: flag("memref-expand"), needs: "memref.reshape memref.atomic_rmw"},
	{pass: flag("expand-strided-metadata"), needs: "memref.subview memref.collapse_shape memref.expand_shape", brings: "affine"},
	{pass: flag("lower-affine"), needs: "affine", brings: "scf arith"},
	{pass: flag("async-func-to-async-runtime"), needs: "async.func", rare: true},
	{pass: flag("async-to-async-runtime"), needs: "async", rare: true},
	{pass: flag("async-runtime-ref-counting"), needs: "async", rare: true},
	{pass: flag("convert-async-to-llvm"), needs: "async", rare: true, coroutines: true},
	{pass: flag("convert-complex-to-standard"), needs: "complex", brings: "complex arith"},
	{pass: flag("math-expand-ops=ops=clampf"), needs: "math.clampf", rare: true},
	{pass: flag("convert-math-to-funcs"), needs: "math.ipowi math.fpowi", brings: "cf"},
	{pass: flag("arith-expand"), needs: "arith.ceildivsi arith.ceildivui arith.floordivsi"},
	{pass: flag("arith-expand=include-f8e8m0 include-f4e2m1"), needs: "arith.scaling_extf arith.scaling_truncf", rare: true},
	{pass: flag("convert-scf-to-cf"), needs: "scf", brings: "cf arith"},
	{pass: flag("convert-math-to-llvm"), needs: "math"},
	{pass: flag("convert-math-to-libm"), needs: "math"},
	{pass: flag("llvm-request-c-wrappers"), needs: hasBarePrinter, rare: true},
	{pass: flag("convert-vector-to-llvm"), needs: "vector", final: true},
	{pass: flag("convert-complex-to-llvm"), needs: "complex", final: true},
	{pass: flag("finalize-memref-to-llvm"), needs: "memref", final: true},
	{pass: flag("convert-func-to-llvm"), needs: "func", final: true},
	{pass: flag("convert-arith-to-llvm"), needs: "arith vector memref", final: true},
	{pass: flag("convert-index-to-llvm"), needs: "builtin", final: true}, // a reduction may bring in index.sizeof
	{pass: flag("convert-cf-to-llvm"), needs: "cf", final: true},
	{pass: flag("convert-ub-to-llvm"), needs: "ub vector", final: true},
	{pass: flag("convert-spirv-to-llvm"), needs: "spirv", final: true},
	{pass: flag("reconcile-unrealized-casts"), needs: "builtin", final: true},
	// Only a test pass erases transform schedules, but they go as any private symbol does.
	// That comes last, so that one can run at any step.
	{pass: flag("symbol-privatize=exclude=main"), needs: hasSchedule, rare: true, final: true},
	{
		pass:  pipeline.Pass{Name: "symbol-privatize", Anchors: []string{pipeline.ModuleAnchor, pipeline.ModuleAnchor}},
		needs: hasNestedSchedule,
		rare:  true,
		final: true,
	},
	{pass: flag("symbol-dce"), needs: hasSchedule + " " + hasNestedSchedule, rare: true, final: true},
}

// calledFor holds the features that some step needs.
var calledFor = func() features {
	f := features{}
	for _, s := range steps {
		for name := range strings.FieldsSeq(s.needs) {
			f[name] = true
		}
	}
	return f
}()

func (s step) applies(f features, r route) bool {
	return (s.route == anyRoute || s.route == r) && slices.ContainsFunc(strings.Fields(s.needs), func(name string) bool { return f[name] })
}

// nextSteps returns the first step from some index on that a program calls for, or all the final ones.
func nextSteps(f features, r route, from int) []int {
	var chosen []int
	for i := from; i < len(steps) && (len(chosen) == 0 || steps[chosen[0]].final); i++ {
		if steps[i].applies(f, r) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}

func passesOf(taken []int) []pipeline.Pass {
	var passes []pipeline.Pass
	for _, i := range taken {
		passes = append(passes, steps[i].pass)
	}
	return passes
}

// PlainLowering returns a command that lowers any program in one process and without optimising
// it, and ends in the runner of another command. It is for the interpreter, so the runner may have no tool.
func PlainLowering(opt pipeline.Stage, like pipeline.Command) pipeline.Command {
	for _, s := range steps {
		if s.route == anyRoute && !s.rare {
			opt.Passes = append(slices.Clip(opt.Passes), s.pass.Anchored())
		}
	}
	return pipeline.Of(opt, like.LikelyRunner())
}
