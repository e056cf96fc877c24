package eval

import (
	"cmp"
	"math"
	"math/bits"
	"strings"
)

// The core instructions of SPIR-V on scalars and vectors. The instruction says whether an integer is signed, and its type does not.
var spirvOps = func() table {
	ops := table{
		"spirv.Constant": constant,
		"spirv.Undef":    makeUndefined,
		"spirv.Select":   selectValue,

		"spirv.IAdd": lanewise(addInts), "spirv.ISub": lanewise(subtractInts), "spirv.IMul": lanewise(multiplyInts),
		"spirv.SNegate": lanewise(integer(func(_ *node, a, _ uint64) uint64 { return -a })),
		"spirv.SDiv":    lanewise(dividingSigned(func(a, b int64) int64 { return a / b })),
		"spirv.SRem":    lanewise(dividingSigned(func(a, b int64) int64 { return a % b })),
		"spirv.SMod":    lanewise(dividingSigned(func(a, b int64) int64 { return a - floorDiv(a, b)*b })),
		"spirv.UDiv":    lanewise(dividing(divideUnsigned)),
		"spirv.UMod":    lanewise(dividing(func(_ *node, a, b uint64) uint64 { return a % b })),

		"spirv.IAddCarry":    pairOf(addInts, integer(func(n *node, a, b uint64) uint64 { return truth((a+b)&n.from.mask() < a) })),
		"spirv.ISubBorrow":   pairOf(subtractInts, integer(func(_ *node, a, b uint64) uint64 { return truth(a < b) })),
		"spirv.UMulExtended": pairOf(multiplyInts, integer(highProduct(unsignedBig))),
		"spirv.SMulExtended": pairOf(multiplyInts, integer(highProduct(signedBig))),

		"spirv.BitwiseAnd spirv.LogicalAnd": lanewise(and),
		"spirv.BitwiseOr spirv.LogicalOr":   lanewise(or),
		"spirv.BitwiseXor":                  lanewise(xor),
		"spirv.Not spirv.LogicalNot":        lanewise(complement),
		"spirv.ShiftLeftLogical":            lanewise(shifting(shiftLeft)),
		"spirv.ShiftRightLogical":           lanewise(shifting(shiftRight)),
		"spirv.ShiftRightArithmetic":        lanewise(shifting(shiftRightSigned)),
		"spirv.BitCount":                    mathOps["math.ctpop"],
		"spirv.BitReverse": lanewise(integer(func(n *node, a, _ uint64) uint64 {
			return bits.Reverse64(a) >> (64 - n.to.Bits)
		})),

		"spirv.FAdd": lanewise(addFloats), "spirv.FSub": lanewise(subtractFloats), "spirv.FNegate": lanewise(negateFloat),
		"spirv.FMul spirv.VectorTimesScalar": lanewise(multiplyFloats),
		"spirv.FDiv":                         lanewise(divideFloats),
		"spirv.FRem":                         lanewise(fastMath(floatRemainder)),
		"spirv.Dot":                          dotProduct,
		"spirv.IsNan":                        mathOps["math.isnan"],
		"spirv.IsInf":                        mathOps["math.isinf"],
		"spirv.IsFinite":                     mathOps["math.isfinite"],

		"spirv.SConvert":    lanewise(integer(signExtend)),
		"spirv.UConvert":    lanewise(integer(func(_ *node, a, _ uint64) uint64 { return a })),
		"spirv.FConvert":    lanewise(resize),
		"spirv.ConvertSToF": lanewise(fromInteger(signedBig)), "spirv.ConvertUToF": lanewise(fromInteger(unsignedBig)),
		"spirv.ConvertFToS": lanewise(toInteger(true)), "spirv.ConvertFToU": lanewise(toInteger(false)),
		"spirv.Bitcast": regroupBits,

		"spirv.IEqual spirv.LogicalEqual":       comparingInts(equal, false),
		"spirv.INotEqual spirv.LogicalNotEqual": comparingInts(less|greater, false),
		"spirv.Ordered":                         comparingFloats(less | equal | greater),
		"spirv.Unordered":                       comparingFloats(unordered),
	}
	orders := map[string]int{"LessThan": less, "LessThanEqual": less | equal, "GreaterThan": greater, "GreaterThanEqual": greater | equal}
	for name, accepted := range orders {
		ops["spirv.S"+name], ops["spirv.U"+name] = comparingInts(accepted, true), comparingInts(accepted, false)
	}
	orders["Equal"], orders["NotEqual"] = equal, less|greater
	for name, accepted := range orders {
		ops["spirv.FOrd"+name], ops["spirv.FUnord"+name] = comparingFloats(accepted), comparingFloats(accepted|unordered)
	}
	return ops
}()

var complement = integer(func(_ *node, a, _ uint64) uint64 { return ^a })

// The extended instruction sets of GLSL and OpenCL. Where those leave a choice, it is the one that arith makes.
var spirvExtendedOps = func() table {
	ops := table{
		"spirv.GL.SMax spirv.CL.s_max": lanewise(maxSigned), "spirv.GL.SMin spirv.CL.s_min": lanewise(minSigned),
		"spirv.GL.UMax spirv.CL.u_max": lanewise(maxUnsigned), "spirv.GL.UMin spirv.CL.u_min": lanewise(minUnsigned),
		"spirv.GL.SAbs spirv.CL.s_abs": mathOps["math.absi"],
		"spirv.GL.SClamp":              clamping(maxSigned, minSigned),
		"spirv.GL.UClamp":              clamping(maxUnsigned, minUnsigned),
		"spirv.GL.SSign": lanewise(integer(func(n *node, a, _ uint64) uint64 {
			return uint64(min(max(n.to.signed(a), -1), 1))
		})),
		"spirv.GL.FindUMsb": lanewise(integer(func(_ *node, a, _ uint64) uint64 { return uint64(bits.Len64(a) - 1) })),
		"spirv.CL.clz":      lanewise(leadingZeros),

		"spirv.GL.FMax spirv.GL.NMax spirv.CL.fmax": lanewise(maxNumber),
		"spirv.GL.FMin spirv.GL.NMin spirv.CL.fmin": lanewise(minNumber),
		"spirv.GL.FClamp":                     clamping(maxNumber, minNumber),
		"spirv.GL.FAbs spirv.CL.fabs":         lanewise(absoluteFloat),
		"spirv.GL.Floor spirv.CL.floor":       lanewise(unary(math.Floor)),
		"spirv.GL.Ceil spirv.CL.ceil":         lanewise(unary(math.Ceil)),
		"spirv.GL.Round spirv.CL.round":       lanewise(unary(math.Round)),
		"spirv.GL.RoundEven spirv.CL.rint":    lanewise(unary(math.RoundToEven)),
		"spirv.GL.Fma spirv.CL.fma":           mathOps["math.fma"],
		"spirv.GL.Sqrt spirv.CL.sqrt":         lanewise(approximateRoot),
		"spirv.GL.InverseSqrt spirv.CL.rsqrt": approximatedOps["math.rsqrt"],
		"spirv.GL.Pow spirv.CL.pow":           lanewise(power),
		"spirv.CL.atan2":                      approximatedOps["math.atan2"],
	}
	for _, name := range strings.Fields("Exp Exp2 Log Log2 Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Erf") {
		lower := strings.ToLower(name)
		ops["spirv.GL."+name+" spirv.CL."+lower] = approximatedOps["math."+lower]
	}
	return ops
}()

// Composites, variables of a function, and structured control flow.
var spirvStructureOps = table{
	"spirv.CompositeConstruct": func(n *node) {
		result := n.m.newArray(n.dims(), 1)
		rest := result.cells
		for _, part := range n.argsFrom(0) {
			rest = rest[copy(rest, part.elements()):]
		}
		n.set(result.value())
	},
	"spirv.CompositeExtract":     func(n *node) { extractAt(n, n.ints("indices")) },
	"spirv.CompositeInsert":      func(n *node) { insertAt(n, n.ints("indices")) },
	"spirv.VectorExtractDynamic": func(n *node) { extractAt(n, n.intArgs(1, 1, asIndex)) },
	"spirv.VectorInsertDynamic":  insertComponent,
	"spirv.VectorShuffle":        func(n *node) { shuffle(n, n.ints("components")) },

	"spirv.Variable": func(n *node) {
		variable := allocate(n, n.dims(), stack)
		if len(n.operands) > 0 {
			copy(variable.cells, n.arg(0).elements())
		}
		n.set(variable.value())
	},
	"spirv.Load":  func(n *node) { n.setScalarOrArray(n.snapshot(n.arg(0).array, n.from)) },
	"spirv.Store": func(n *node) { n.overwrite(n.arg(0).array, n.asArray(n.arg(1)), n.from) },

	"spirv.mlir.selection spirv.mlir.loop": func(n *node) { n.set(n.m.run(n.regions[0])...) },
	"spirv.mlir.merge":                     func(*node) {},
	"spirv.Unreachable":                    func(n *node) { n.fail(Unreachable, "is reached") },
	"spirv.Return spirv.ReturnValue": func(n *node) {
		if !isDefinition(n.ParentOp()) {
			n.cannotFollow("%s is not followed out of a selection or a loop", n.Name)
		}
	},
}

func makeUndefined(n *node) {
	n.setScalarOrArray(n.filled(n.dims(), n.unspecified("gives an undefined value")))
}

// setScalarOrArray sets the result to an array, or to its one element if the result is a scalar.
func (n *node) setScalarOrArray(a *array) {
	if n.shapeOf(n.Results[0]).Kind == "" {
		n.set(value{cell: a.cells[0]})
	} else {
		n.set(a.value())
	}
}

// asArray returns a scalar as an array of rank 0, and an array as it is.
func (n *node) asArray(v value) *array {
	if v.array == nil {
		return n.filled(nil, v.cell)
	}
	return v.array
}

func comparingInts(accepted int, signed bool) rule {
	return lanewise(integer(func(n *node, a, b uint64) uint64 {
		order := cmp.Compare(a, b)
		if signed {
			order = cmp.Compare(n.from.signed(a), n.from.signed(b))
		}
		return truth(accepted&(less<<(order+1)) != 0)
	}))
}

func comparingFloats(accepted int) rule {
	return lanewise(func(n *node, a, b, _ cell) cell { return n.compare(accepted, a, b) })
}

func clamping(greater, lesser scalarOp) rule {
	return lanewise(func(n *node, x, low, high cell) cell { return lesser(n, greater(n, x, low, cell{}), high, cell{}) })
}

// pairOf gives a struct of two results.
func pairOf(first, second scalarOp) rule {
	return func(n *node) {
		result := n.m.newArray(n.dims(), 1)
		rest := result.cells
		for _, half := range []scalarOp{first, second} {
			lanewise(half)(n)
			rest = rest[copy(rest, n.m.frame[n.results[0]].elements()):]
		}
		n.set(result.value())
	}
}

func dotProduct(n *node) {
	total := floatCell(math.Copysign(0, -1))
	n.inAnyOrder(func() {
		for i, a := range n.arg(0).cells {
			total = addFloats(n, total, multiplyFloats(n, a, n.arg(1).cells[i], cell{}), cell{})
		}
	})
	n.set(value{cell: total})
}

// regroupBits is a bitcast that may change the number of components.
func regroupBits(n *node) {
	if n.shapeOf(n.Results[0]).Kind == "memref" {
		n.cannotFollow("%s of a pointer is not followed", n.Name)
	}
	if n.from.Bits == n.to.Bits {
		lanewise(bitcast)(n)
		return
	}
	result := n.m.newArray(n.dims(), 1)
	n.regroup(n.arg(0).elements(), n.from, result.cells, n.to)
	n.setScalarOrArray(result)
}

func insertComponent(n *node) {
	at, result := n.intArgs(2, 1, asIndex), n.m.copyOf(n.arg(0).array)
	if bad, isOutside := outside(n, at, result.shape); isOutside {
		result = n.filled(result.shape, bad)
	} else {
		result.cells[at[0]] = n.arg(1).cell
	}
	n.set(result.value())
}
