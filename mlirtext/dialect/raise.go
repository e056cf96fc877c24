package dialect

import (
	"regexp"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// equivalents maps ops of the LLVM dialect to ops that mean the same and take the same operands.
var equivalents = map[string]string{
	"llvm.mlir.constant": "arith.constant", "llvm.br": "cf.br", "llvm.cond_br": "cf.cond_br", "llvm.select": "arith.select",
	"llvm.add": "arith.addi", "llvm.sub": "arith.subi", "llvm.mul": "arith.muli", "llvm.icmp": "arith.cmpi",
	"llvm.sdiv": "arith.divsi", "llvm.udiv": "arith.divui", "llvm.srem": "arith.remsi", "llvm.urem": "arith.remui",
	"llvm.and": "arith.andi", "llvm.or": "arith.ori", "llvm.xor": "arith.xori",
	"llvm.shl": "arith.shli", "llvm.lshr": "arith.shrui", "llvm.ashr": "arith.shrsi",
	"llvm.fadd": "arith.addf", "llvm.fsub": "arith.subf", "llvm.fmul": "arith.mulf", "llvm.fdiv": "arith.divf",
	"llvm.fneg": "arith.negf", "llvm.fcmp": "arith.cmpf",
	"llvm.sext": "arith.extsi", "llvm.zext": "arith.extui", "llvm.trunc": "arith.trunci",
	"llvm.fpext": "arith.extf", "llvm.fptrunc": "arith.truncf",
	"llvm.sitofp": "arith.sitofp", "llvm.uitofp": "arith.uitofp", "llvm.fptosi": "arith.fptosi", "llvm.fptoui": "arith.fptoui",
	"llvm.intr.smax": "arith.maxsi", "llvm.intr.smin": "arith.minsi", "llvm.intr.umax": "arith.maxui", "llvm.intr.umin": "arith.minui",
	"llvm.intr.maximum": "arith.maximumf", "llvm.intr.minimum": "arith.minimumf",
	"llvm.intr.maxnum": "arith.maxnumf", "llvm.intr.minnum": "arith.minnumf",
	"llvm.intr.fabs": "math.absf", "llvm.intr.copysign": "math.copysign", "llvm.intr.ceil": "math.ceil", "llvm.intr.floor": "math.floor",
	"llvm.intr.round": "math.round", "llvm.intr.roundeven": "math.roundeven", "llvm.intr.trunc": "math.trunc", "llvm.intr.fma": "math.fma",
	"llvm.intr.sqrt": "math.sqrt", "llvm.intr.pow": "math.powf", "llvm.intr.exp": "math.exp", "llvm.intr.exp2": "math.exp2",
	"llvm.intr.log": "math.log", "llvm.intr.sin": "math.sin", "llvm.intr.cos": "math.cos", "llvm.intr.ctpop": "math.ctpop",
	"llvm.intr.tan": "math.tan", "llvm.intr.sinh": "math.sinh", "llvm.intr.cosh": "math.cosh", "llvm.intr.tanh": "math.tanh",
	"llvm.intr.log2": "math.log2", "llvm.intr.log10": "math.log10",
}

// These attributes are spelled alike in those dialects, and these values of the others promise nothing.
var (
	sharedAttrs = []string{"value", "predicate", "operandSegmentSizes"}
	noPromise   = regexp.MustCompile(`^(#llvm\.\w+<none>|0 : i32)$`)
)

// Raise replaces the plainest ops of the LLVM dialect by their equivalents in arith, math and cf,
// so that IR which is partly lowered can be run as written. The result need not verify.
func Raise(m *mlirtext.Module) {
	for o := range m.Ops() {
		own := slices.DeleteFunc(slices.Concat(o.Properties, o.Attributes), func(a mlirtext.NamedAttr) bool {
			return slices.Contains(sharedAttrs, a.Name)
		})
		promises := slices.ContainsFunc(own, func(a mlirtext.NamedAttr) bool { return !noPromise.MatchString(a.Value) })
		if name := equivalents[o.Name]; name != "" && !promises {
			o.Name = name
			for _, attr := range own {
				o.RemoveAttr(attr.Name)
			}
		}
	}
}

// IsLowered reports whether all of a module is in the LLVM dialect.
func IsLowered(m *mlirtext.Module) bool {
	for o := range m.Ops() {
		if o.Dialect() != "llvm" && !Is(o, Module) {
			return false
		}
	}
	return true
}
