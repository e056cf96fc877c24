package lowering

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// features is what in a program bears on its lowering: its dialects, the ops that call for a step, and the marks below.
type features map[string]bool

const (
	hasTensors         = "<tensors>"
	hasTensorLoops     = "<loop-over-tensors>"
	hasAliasingTensor  = "<to_tensor-without-restrict>" // which the analysis of bufferization refuses
	hasElementwise     = "<elementwise-on-tensors>"
	hasVectorPrint     = "<print-of-vector>"
	hasTosaCompute     = "<tosa-for-linalg.generic>"
	hasUnstridedLayout = "<layout-without-strides>"
	hasBarePrinter     = "<printer-without-c-interface>"
	hasSchedule        = "<schedule>"
	hasNestedSchedule  = "<schedule-in-an-unnamed-module>"
)

var (
	tosaOutsideLinalg = []string{
		"tosa.const", "tosa.const_shape", "tosa.reshape", "tosa.slice", "tosa.pad", "tosa.concat", "tosa.apply_scale",
	}

	// barePrinter matches a function that the runner's library only has with a C interface, declared without one.
	barePrinter = regexp.MustCompile(`(?m)^ *func\.func private @printMemref(I8|I16|F16|BF16)\([^{\n]*$`)
	// layoutAlias matches a memref type whose layout is a map, which mlir-opt prints by an alias.
	layoutAlias = regexp.MustCompile(`memref<(?:[^<>]|<[^<>]*>)*?, (#map\d*)`)
	unstrided   = regexp.MustCompile(`->.*(,| mod | floordiv | ceildiv )`)
)

// featuresOf reads a program as mlir-opt prints it in custom form.
func featuresOf(m *mlirtext.Module, text string) features {
	f := features{"builtin": true}
	for op := range m.Ops() {
		if op.Dialect() == "transform" {
			f.addSchedule(op)
		} else {
			f.add(op)
		}
	}
	if f["func"] && strings.Contains(text, "@printMemref") && barePrinter.MatchString(text) {
		f[hasBarePrinter] = true
	}
	if strings.Contains(text, ", #map") {
		for _, match := range layoutAlias.FindAllStringSubmatch(text, -1) {
			if slices.ContainsFunc(m.Definitions, func(d mlirtext.Definition) bool {
				return d.Name == match[1] && unstrided.MatchString(d.Value)
			}) {
				f[hasUnstridedLayout] = true
			}
		}
	}
	return f
}

func (f features) add(op *mlirtext.Op) {
	dialect := op.Dialect()
	f[dialect] = true
	if dialect == "llvm" {
		return
	}
	if calledFor[op.Name] {
		f[op.Name] = true
	}
	if dialect == "tosa" && !slices.Contains(tosaOutsideLinalg, op.Name) {
		f[hasTosaCompute] = true
	}
	if op.Name == "bufferization.to_tensor" && !strings.Contains(strings.Join(slices.Collect(op.Texts()), " "), "restrict") {
		f[hasAliasingTensor] = true
	}
	for text := range op.Texts() {
		if strings.Contains(text, "tensor<") {
			f[hasTensors] = true
			if dialect == "scf" || dialect == "affine" {
				f[hasTensorLoops] = true
			}
			if (dialect == "arith" || dialect == "math" || dialect == "complex") && len(op.Operands) > 0 {
				f[hasElementwise] = true
			}
		}
		if op.Name == "vector.print" && strings.Contains(text, "vector<") {
			f[hasVectorPrint] = true
		}
	}
}

// addSchedule notes where a sequence of the transform dialect stands. What is inside it is never lowered.
func (f features) addSchedule(op *mlirtext.Op) {
	switch holder := op.ParentOp(); {
	case op.Name != "transform.named_sequence":
	case holder != nil && holder.ParentOp() != nil && holder.Symbol() == "":
		f[hasNestedSchedule] = true
	default:
		f[hasSchedule] = true
	}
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

// runnerDialects are those that the runner translates to LLVM IR, at least in part.
var runnerDialects = []string{"llvm", "omp", "x86vector", "amx", "arm_neon", "arm_sve", "arm_sme", "ptr"}

// unlowered returns the name of an op that the runner would refuse, or "".
func unlowered(m *mlirtext.Module) string {
	const cast = "builtin.unrealized_conversion_cast"
	found := ""
	for op := range m.Ops() {
		switch {
		case op.Name == "module" || slices.Contains(runnerDialects, op.Dialect()):
		case op.Name == cast:
			found = cast // which mostly stays for the sake of another op
		default:
			return op.Name
		}
	}
	return found
}

// Needs spells what in a program bears on its lowering. Programs for which that is the same get the same passes.
func Needs(m *mlirtext.Module) string {
	return strings.Join(slices.Sorted(maps.Keys(featuresOf(m, ""))), " ")
}
