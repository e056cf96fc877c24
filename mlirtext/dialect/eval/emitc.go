package eval

import (
	"math/big"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// The expressions of EmitC, by C's rules on a target whose int has 32 bits. A signless integer is signed, i1 is bool, and index is size_t.
// Undefined behaviour gives poison, since the operand that a conditional does not take is computed here all the same.
var emitcOps = table{
	"emitc.constant": func(n *node) {
		v, t := n.constantOf(n.Attr("value"))
		if v.array != nil || t.format != n.to.format {
			n.cannotFollow("the constant %.40s of %s cannot be read", n.Attr("value"), n.Name)
		}
		n.set(v)
	},
	"emitc.cast emitc.unary_plus": onScalars(convertAsC),

	"emitc.add":         onScalars(byType(promoting("+", (*big.Int).Add), addFloats)),
	"emitc.sub":         onScalars(byType(promoting("-", (*big.Int).Sub), subtractFloats)),
	"emitc.mul":         onScalars(byType(promoting("*", (*big.Int).Mul), multiplyFloats)),
	"emitc.div":         onScalars(byType(promoting("/", (*big.Int).Quo), divideFloats)),
	"emitc.rem":         onScalars(promoting("%", (*big.Int).Rem)),
	"emitc.unary_minus": onScalars(byType(promoting("-", func(z, x, _ *big.Int) *big.Int { return z.Neg(x) }), negateFloat)),
	"emitc.cmp":         onScalars(compareAsC),

	"emitc.bitwise_and":         onScalars(promoting("&", (*big.Int).And)),
	"emitc.bitwise_or":          onScalars(promoting("|", (*big.Int).Or)),
	"emitc.bitwise_xor":         onScalars(promoting("^", (*big.Int).Xor)),
	"emitc.bitwise_not":         onScalars(promoting("~", func(z, x, _ *big.Int) *big.Int { return z.Not(x) })),
	"emitc.bitwise_left_shift":  onScalars(shiftingAsC((*big.Int).Lsh)),
	"emitc.bitwise_right_shift": onScalars(shiftingAsC((*big.Int).Rsh)),

	"emitc.logical_not": onScalars(func(n *node, a, _, _ cell) cell { return xor(n, n.isTrue(0, a), cell{bits: 1}, cell{}) }),
	"emitc.logical_and": onScalars(func(n *node, a, b, _ cell) cell { return choose(n, n.isTrue(0, a), n.isTrue(1, b), cell{}) }),
	"emitc.logical_or":  onScalars(func(n *node, a, b, _ cell) cell { return choose(n, n.isTrue(0, a), cell{bits: 1}, n.isTrue(1, b)) }),
	"emitc.conditional": onScalars(choose),

	"emitc.expression":  func(n *node) { n.set(n.m.run(n.regions[0], n.argsFrom(0)...)...) },
	"emitc.call_opaque": callByName,
}

var emitcStatements = table{
	"emitc.variable":   declare,
	"emitc.get_global": getGlobal,
	"emitc.subscript": func(n *node) {
		a, index := n.arg(0).array, indicesFrom(n, 1)
		n.requireLValue(n.Results[0])
		checkIndex(n, "takes", index, a.shape)
		n.set(value{array: &array{buffer: a.buffer, base: a.place(index), width: a.width}})
	},
	"emitc.load": func(n *node) { n.set(n.element(n.arg(0).array, nil, nil, n.to)) },
	"emitc.assign": func(n *node) {
		n.requireLValue(n.Operands[0])
		n.setElement(n.arg(0).array, nil, n.from, n.arg(1))
	},

	"emitc.for":                loopAsC,
	"emitc.if":                 scfOps["scf.if"],
	"emitc.switch":             scfOps["scf.index_switch"],
	"emitc.yield emitc.return": func(*node) {},
}

// onScalars leaves out pointers and arrays, on which C's operators mean something else.
func onScalars(f scalarOp) rule {
	compute := lanewise(f)
	return func(n *node) {
		if slices.ContainsFunc(slices.Concat(n.Operands, n.Results), func(v *mlirtext.Value) bool { return isAggregate(v.Type) }) {
			n.cannotFollow("%s is only followed on scalars", n.Name)
		}
		compute(n)
	}
}

// requireLValue leaves an op of MLIR 19, where a variable has no type of its own.
func (n *node) requireLValue(v *mlirtext.Value) {
	if n.shapeOf(v).Kind != "memref" {
		n.cannotFollow("%s is only followed on an !emitc.lvalue", n.Name)
	}
}

func (t number) isUnsignedInC() bool { return t.Unsigned || t.Bits == 1 || t.name == "index" }

// valueInC returns the number that some bits are in C.
func valueInC(t number, bits uint64) *big.Int {
	if t.isUnsignedInC() {
		return unsignedBig(t, bits)
	}
	return signedBig(t, bits)
}

// bitsInC converts a number to a type: it wraps around, but for bool.
func bitsInC(t number, x *big.Int) uint64 {
	if t.Bits == 1 {
		return truth(x.Sign() != 0)
	}
	return new(big.Int).And(x, new(big.Int).SetUint64(t.mask())).Uint64()
}

// promoted returns the type in which C computes on an integer.
func promoted(t number) number {
	if t.Bits < int32Type.Bits {
		return int32Type
	}
	return t
}

// operandsInC returns two integers after the usual arithmetic conversions, and the type that those give. An op may have only one.
func (n *node) operandsInC(a, b uint64) (x, y *big.Int, common number) {
	left, right := n.from, n.typeOf(len(n.operands)-1)
	if left.Float || right.Float {
		n.cannotFollow("%s of an integer and a float is not followed", n.Name)
	}
	common = promoted(left)
	if other := promoted(right); other.Bits > common.Bits || other.Bits == common.Bits && other.isUnsignedInC() {
		common = other
	}
	return valueInC(common, bitsInC(common, valueInC(left, a))), valueInC(common, bitsInC(common, valueInC(right, b))), common
}

// promoting makes one of C's operators on integers of a function on numbers of any size.
func promoting(symbol string, f func(z, x, y *big.Int) *big.Int) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 {
		n.m.spend(8)
		x, y, common := n.operandsInC(a, b)
		if y.Sign() == 0 && (symbol == "/" || symbol == "%") {
			n.poisonf(Division, "divides by zero")
			return 0
		}
		precise := f(new(big.Int), x, y)
		result := valueInC(common, bitsInC(common, precise))
		if !common.isUnsignedInC() && result.Cmp(precise) != 0 {
			n.poisonf(Overflow, "overflows with %d %s %d, which C computes as a signed integer of %d bits", x, symbol, y, common.Bits)
		}
		return bitsInC(n.to, result)
	})
}

// shiftingAsC lets a signed integer wrap around, as C++20 does.
func shiftingAsC(f func(z, x *big.Int, count uint) *big.Int) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 {
		shifted, count := promoted(n.from), valueInC(n.typeOf(1), b)
		if !count.IsUint64() || count.Uint64() >= uint64(shifted.Bits) {
			n.poisonf(Shift, "shifts an integer of %d bits by %d", shifted.Bits, count)
			return 0
		}
		result := f(new(big.Int), valueInC(n.from, a), uint(count.Uint64()))
		return bitsInC(n.to, valueInC(shifted, bitsInC(shifted, result)))
	})
}

func convertAsC(n *node, a, _, _ cell) cell {
	switch {
	case n.to.Bits == 1:
		return n.isTrue(0, a)
	case n.from.Float && n.to.Float:
		return resize(n, a, cell{}, cell{})
	case n.from.Float:
		return toInteger(!n.to.isUnsignedInC())(n, a, cell{}, cell{})
	case n.to.Float:
		return fromInteger(valueInC)(n, a, cell{}, cell{})
	}
	return integer(func(n *node, a, _ uint64) uint64 { return bitsInC(n.to, valueInC(n.from, a)) })(n, a, cell{}, cell{})
}

// isTrue converts an operand to bool.
func (n *node) isTrue(operand int, c cell) cell {
	if n.typeOf(operand).Float {
		return n.compare(less|greater|unordered, c, floatCell(0))
	}
	return integer(func(_ *node, a, _ uint64) uint64 { return truth(a != 0) })(n, c, cell{}, cell{})
}

// predicatesOfC has the outcomes that ==, !=, <, <=, > and >= accept.
var predicatesOfC = []int{equal, less | greater | unordered, less, less | equal, greater, greater | equal}

func compareAsC(n *node, a, b, _ cell) cell {
	if n.int("predicate") >= len(predicatesOfC) {
		n.cannotFollow("the three-way comparison of %s is not followed", n.Name)
	}
	accepted := predicatesOfC[n.int("predicate")]
	if n.from.Float && n.typeOf(1).Float {
		return n.compare(accepted, a, b)
	}
	return integer(func(n *node, a, b uint64) uint64 {
		x, y, _ := n.operandsInC(a, b)
		return truth(accepted&(less<<(x.Cmp(y)+1)) != 0)
	})(n, a, b, cell{})
}

// callByName follows the functions of <math.h> and <cmath>.
func callByName(n *node) {
	name, isOverloaded := strings.CutPrefix(mlirtext.Unquote(n.Attr("callee")), "std::")
	if isOverloaded && n.to.Bits == 32 {
		name += "f"
	}
	function := mathFunction(n, name)
	if function == nil || n.HasAttr("args") {
		n.cannotFollow("there are no rules for the function %s", n.Attr("callee"))
	}
	function(n)
}

func declare(n *node) {
	n.requireLValue(n.Results[0])
	variable := allocate(n, n.dims(), stack)
	if initial := n.Attr("value"); initial != `#emitc.opaque<"">` {
		v, _ := n.constantOf(initial)
		copy(variable.cells, v.elements())
	}
	n.set(variable.value())
}

// loopAsC is for (i = lower; i < upper; i += step), in which a size_t is unsigned.
func loopAsC(n *node) {
	bound := func(i int) *big.Int { return valueInC(n.from, n.defined(n.arg(i).cell, branchedOn).bits) }
	upper, step := bound(1), bound(2)
	for i := bound(0); i.Cmp(upper) < 0; {
		n.m.spend(8)
		n.m.run(n.regions[0], value{cell: cell{bits: bitsInC(n.from, i)}})
		next := new(big.Int).Add(i, step)
		if i = valueInC(n.from, bitsInC(n.from, next)); i.Cmp(next) != 0 {
			n.cannotFollow("the induction variable of %s overflows", n.Name)
		}
	}
}
