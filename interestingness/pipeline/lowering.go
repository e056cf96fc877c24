package pipeline

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// features is what a program holds: the names of its ops, their dialects, and the marks below.
type features map[string]bool

const (
	hasTensors     = "<tensors>"
	hasTensorLoops = "<loop-over-tensors>"
	hasElementwise = "<elementwise-on-tensors>"
	hasVectorPrint = "<print-of-vector>"
	hasTosaCompute = "<tosa-for-linalg.generic>"
)

var tosaOutsideLinalg = []string{"tosa.const", "tosa.const_shape", "tosa.reshape", "tosa.slice", "tosa.pad", "tosa.concat", "tosa.apply_scale"}

// featuresOf reads a program in custom form.
func featuresOf(m *mlirtext.Module) features {
	f := features{"builtin": true}
	for op := range m.Ops() {
		dialect := op.Dialect()
		f[op.Name], f[dialect] = true, true
		if dialect == "tosa" && !slices.Contains(tosaOutsideLinalg, op.Name) {
			f[hasTosaCompute] = true
		}
		for text := range op.Texts() {
			if strings.Contains(text, "tensor<") && dialect != "llvm" {
				f[hasTensors] = true
				if dialect == "scf" || dialect == "affine" {
					f[hasTensorLoops] = true
				}
				if (dialect == "arith" || dialect == "math") && len(op.Operands) > 0 {
					f[hasElementwise] = true
				}
			}
			if op.Name == "vector.print" && strings.Contains(text, "vector<") {
				f[hasVectorPrint] = true
			}
		}
	}
	return f
}

// within reports whether other has every feature of f.
func (f features) within(other features) bool {
	for name := range f {
		if !other[name] {
			return false
		}
	}
	return true
}

// route is a way down to LLVM.
type route int

const (
	anyRoute route = iota
	scfRoute
	affineRoute
	parallelRoute
	sparsifierRoute
)

// step is a pass of the default lowering, and what in a program calls for it.
type step struct {
	pass  Pass
	needs string // features, any one of which will do
	route route
	// final steps only convert to the LLVM dialect. They are chosen all at once,
	// so each also lists the features whose lowering brings in its dialect.
	final bool
}

func flag(text string) Pass {
	name, options, _ := strings.Cut(text, "=")
	return Pass{Name: name, Options: options}
}

// steps is the default lowering for MLIR 19 to 22, in order.
var steps = []step{
	{pass: flag("tosa-to-scf").onFunctions(), needs: "tosa.cond_if tosa.while_loop tosa.scatter"},
	{pass: flag("tosa-optional-decompositions").onFunctions(), needs: "tosa.transpose_conv2d"},
	{pass: flag("tosa-to-linalg-named").onFunctions(), needs: "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.matmul " +
		"tosa.fully_connected tosa.max_pool2d tosa.avg_pool2d tosa.transpose"},
	{pass: flag("tosa-to-linalg").onFunctions(), needs: hasTosaCompute},
	{pass: flag("tosa-to-tensor"), needs: "tosa.reshape tosa.slice tosa.pad tosa.concat"},
	{pass: flag("tosa-to-arith=include-apply-rescale=true"), needs: "tosa.apply_scale"},
	{pass: flag("tosa-to-arith"), needs: "tosa.const"},
	{pass: flag("cse"), needs: "tosa.const_shape"}, // these are unused by now, and nothing lowers them
	{pass: flag("convert-elementwise-to-linalg"), needs: hasElementwise},
	{pass: flag("sparsifier"), needs: "func", route: sparsifierRoute},
	{pass: flag("one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"), needs: hasTensorLoops},
	{pass: flag("one-shot-bufferize=bufferize-function-boundaries"), needs: hasTensors},
	{pass: flag("convert-bufferization-to-memref"), needs: "bufferization"},
	{pass: flag("convert-linalg-to-affine-loops"), needs: "linalg", route: affineRoute},
	{pass: flag("convert-linalg-to-parallel-loops"), needs: "linalg", route: parallelRoute},
	{pass: flag("convert-linalg-to-loops"), needs: "linalg"},
	{pass: flag("scf-forall-to-for"), needs: "scf.forall"},
	{pass: flag("affine-expand-index-ops").onFunctions(), needs: "affine.delinearize_index affine.linearize_index"},
	{pass: flag("lower-vector-mask").onFunctions(), needs: "vector.mask"},
	{pass: flag("lower-vector-multi-reduction").onFunctions(), needs: "vector.multi_reduction"},
	{pass: flag("convert-vector-to-scf"), needs: "vector.transfer_read vector.transfer_write " + hasVectorPrint},
	{pass: flag("expand-realloc"), needs: "memref.realloc"},
	{pass: flag("memref-expand"), needs: "memref.reshape memref.atomic_rmw"},
	{pass: flag("expand-strided-metadata"), needs: "memref.subview memref.collapse_shape memref.expand_shape"},
	{pass: flag("lower-affine"), needs: "affine"},
	{pass: flag("convert-complex-to-standard"), needs: "complex"},
	{pass: flag("convert-math-to-funcs"), needs: "math.ipowi math.fpowi"},
	{pass: flag("arith-expand"), needs: "arith.ceildivsi arith.ceildivui arith.floordivsi"},
	{pass: flag("convert-scf-to-cf"), needs: "scf"},
	{pass: flag("convert-math-to-llvm"), needs: "math"},
	{pass: flag("convert-math-to-libm"), needs: "math"},
	{pass: flag("convert-vector-to-llvm"), needs: "vector", final: true},
	{pass: flag("convert-complex-to-llvm"), needs: "complex", final: true},
	{pass: flag("finalize-memref-to-llvm"), needs: "memref", final: true},
	{pass: flag("convert-func-to-llvm"), needs: "func", final: true},
	{pass: flag("convert-arith-to-llvm"), needs: "arith vector memref", final: true},
	{pass: flag("convert-index-to-llvm"), needs: "index func", final: true}, // a reduction may bring in index.sizeof
	{pass: flag("convert-cf-to-llvm"), needs: "cf", final: true},
	{pass: flag("convert-ub-to-llvm"), needs: "ub vector", final: true},
	{pass: flag("convert-spirv-to-llvm"), needs: "spirv", final: true},
	{pass: flag("reconcile-unrealized-casts"), needs: "builtin", final: true},
}

func (s step) applies(f features, r route) bool {
	if s.route != anyRoute && s.route != r {
		return false
	}
	for name := range f {
		if strings.Contains(" "+s.needs+" ", " "+name+" ") {
			return true
		}
	}
	return false
}

// Ordinary reports whether a pass is one of the default lowering's.
func (p Pass) Ordinary() bool {
	return slices.ContainsFunc(steps, func(s step) bool { return s.pass.Name == p.Name && s.route != sparsifierRoute })
}

var lowersByName = regexp.MustCompile(`-to-|^(convert|lower|finalize)-|bufferize|^expand-|-expand$`)

// Lowers reports whether a pass is likely there to get the program to LLVM, rather than to optimise it.
func (p Pass) Lowers() bool {
	return p.Name != "cse" && p.Ordinary() || lowersByName.MatchString(p.Name)
}

// PlainLowering returns a command that lowers any program in one process and without optimising
// it, and ends in the runner of another command. It is for the interpreter, so the runner may have no tool.
func PlainLowering(opt Stage, like Line) Line {
	for _, s := range steps {
		if pass := s.pass; s.route == anyRoute {
			if pass.isFlag() {
				pass.Anchors = []string{moduleAnchor}
			}
			opt.Passes = append(slices.Clip(opt.Passes), pass)
		}
	}
	runner, ok := like.Runner()
	if !ok {
		runner = like.script.runner()
	}
	return Line{Stages: []Stage{opt, runner}}
}

// routesFor returns the routes worth trying, those that the passes' names hint at first.
func routesFor(f features, passes []Pass) []route {
	if f["sparse_tensor"] {
		return []route{sparsifierRoute}
	}
	if !f["linalg"] && !f[hasTensors] {
		return []route{scfRoute}
	}
	routes := []route{scfRoute, affineRoute, parallelRoute, sparsifierRoute}
	for _, pass := range passes {
		if strings.Contains(pass.Name, "parallel") {
			routes = []route{parallelRoute, scfRoute, affineRoute, sparsifierRoute}
		} else if strings.Contains(pass.Name, "affine") {
			routes = []route{affineRoute, scfRoute, parallelRoute, sparsifierRoute}
		}
	}
	return routes
}
