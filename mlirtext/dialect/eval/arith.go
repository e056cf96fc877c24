package eval

import (
	"cmp"
	"math/big"
	"math/bits"
	"strconv"
)

// The ops of arith and index on integers. Those on floats are in float.go.
var arithOps = table{
	"arith.constant index.constant index.bool.constant": constant,

	"arith.addi index.add": lanewise(addInts), "arith.subi index.sub": lanewise(subtractInts),
	"arith.muli index.mul": lanewise(multiplyInts),
	"arith.andi index.and": lanewise(and), "arith.ori index.or": lanewise(or), "arith.xori index.xor": lanewise(xor),
	"arith.maxsi index.maxs": lanewise(maxSigned), "arith.minsi index.mins": lanewise(minSigned),
	"arith.maxui index.maxu": lanewise(maxUnsigned), "arith.minui index.minu": lanewise(minUnsigned),

	"arith.divsi index.divs":           lanewise(dividingSigned(func(a, b int64) int64 { return a / b })),
	"arith.floordivsi index.floordivs": lanewise(dividingSigned(floorDiv)),
	"arith.ceildivsi index.ceildivs":   lanewise(dividingSigned(ceilDiv)),
	"arith.divui index.divu":           lanewise(dividing(divideUnsigned)),
	"arith.ceildivui index.ceildivu":   lanewise(dividing(func(_ *node, a, b uint64) uint64 { return a/b + truth(a%b != 0) })),
	"arith.remui index.remu":           lanewise(dividing(func(_ *node, a, b uint64) uint64 { return a % b })),
	"arith.remsi index.rems":           lanewise(dividingSigned(func(a, b int64) int64 { return a % b })),

	"arith.shli index.shl":   lanewise(bitwise(shifting(shiftLeft), leftBits)),
	"arith.shrui index.shru": lanewise(bitwise(shifting(shiftRight), rightBits)),
	"arith.shrsi index.shrs": lanewise(bitwise(shifting(shiftRightSigned), signedRightBits)),

	"arith.extsi arith.index_cast index.casts":   lanewise(bitwise(integer(signExtend), signExtendedBits)),
	"arith.extui arith.index_castui index.castu": lanewise(bitwise(integer(checkNonNegative), zeroExtendedBits)),
	"arith.trunci": lanewise(bitwise(integer(truncate), zeroExtendedBits)),

	"arith.cmpi index.cmp": lanewise(compareBits),
	"arith.select":         selectValue,
	"arith.addui_extended": twoResults(addInts, integer(func(n *node, a, b uint64) uint64 { return truth((a+b)&n.from.mask() < a) })),
	"arith.mului_extended": twoResults(multiplyInts, integer(highProduct(unsignedBig))),
	"arith.mulsi_extended": twoResults(multiplyInts, integer(highProduct(signedBig))),
	"index.sizeof":         func(n *node) { n.setInt(n.m.IndexBits) },
	"ub.unreachable":       func(n *node) { n.fail(Unreachable, "is reached") },
	"ub.poison":            makePoison,
	"llvm.freeze":          lanewise(freeze),
}

var (
	addInts      = arithmetic("+", (*big.Int).Add, func(a, b uint64) uint64 { return a + b })
	subtractInts = arithmetic("-", (*big.Int).Sub, func(a, b uint64) uint64 { return a - b })
	multiplyInts = absorbing(0, bitwise(wrapping("*", (*big.Int).Mul, func(a, b uint64) uint64 { return a * b }), multiplyBits))
	and          = absorbing(0, bitwise(integer(func(_ *node, a, b uint64) uint64 { return a & b }), andBits))
	or           = absorbing(^uint64(0), bitwise(integer(func(_ *node, a, b uint64) uint64 { return a | b }), orBits))
	xor          = bitwise(integer(func(_ *node, a, b uint64) uint64 { return a ^ b }), xorBits)
	maxSigned    = integer(func(n *node, a, b uint64) uint64 { return uint64(max(n.to.signed(a), n.to.signed(b))) })
	minSigned    = integer(func(n *node, a, b uint64) uint64 { return uint64(min(n.to.signed(a), n.to.signed(b))) })
	maxUnsigned  = integer(func(_ *node, a, b uint64) uint64 { return max(a, b) })
	minUnsigned  = integer(func(_ *node, a, b uint64) uint64 { return min(a, b) })
)

func freeze(n *node, a, _, _ cell) cell {
	if a.mark >= unwritten {
		n.m.mayDrop(a)
		return n.unknown("llvm.freeze makes up a value for one that is not defined")
	}
	return a
}

// integer makes an operation of a function on bits. That is only called on operands whose bits mean something.
func integer(f func(n *node, a, b uint64) uint64) scalarOp {
	return func(n *node, a, b, _ cell) cell {
		worst := max(a.mark, b.mark)
		if worst >= opaque {
			return cell{mark: worst}
		}
		n.m.raised = 0
		result := f(n, a.bits, b.bits) & n.to.mask()
		if worst == 0 && n.m.raised == 0 {
			return cell{bits: result}
		}
		if n.m.raised != 0 {
			return n.m.madeOf(cell{bits: result}, n.m.raised)
		}
		return n.m.oneOf(result, n.mapped(func(x, y uint64) uint64 { return f(n, x, y) & n.to.mask() }, a, b), worst)
	}
}

// absorbing lets one operand decide the result whatever the other holds, unless that is poison.
func absorbing(decisive uint64, f scalarOp) scalarOp {
	return func(n *node, a, b, c cell) cell {
		if decided := (cell{bits: decisive & n.to.mask()}); max(a.mark, b.mark) < poison && (a == decided || b == decided) {
			return decided
		}
		return f(n, a, b, c)
	}
}

// checkWrap holds a result to the op's nsw and nuw.
func checkWrap(n *node, symbol string, precise func(z, x, y *big.Int) *big.Int, a, b, result uint64) uint64 {
	check := func(promise flags, name string, read func(number, uint64) *big.Int) {
		n.m.spend(4)
		if !n.has(promise) {
			return
		}
		x, y := read(n.from, a), read(n.from, b)
		if symbol == "<<" {
			y = unsignedBig(n.from, b)
		}
		if precise(new(big.Int), x, y).Cmp(read(n.from, result&n.from.mask())) != 0 {
			n.poisonf(Overflow, "overflows an %s with %d %s %d under %s", n.from.name, x, symbol, y, name)
		}
	}
	if n.has(noSignedWrap | noUnsignedWrap) {
		check(noSignedWrap, "nsw", signedBig)
		check(noUnsignedWrap, "nuw", unsignedBig)
	}
	return result
}

func wrapping(symbol string, precise func(z, x, y *big.Int) *big.Int, f func(a, b uint64) uint64) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 { return checkWrap(n, symbol, precise, a, b, f(a, b)) })
}

func arithmetic(symbol string, precise func(z, x, y *big.Int) *big.Int, f func(a, b uint64) uint64) scalarOp {
	return bitwise(wrapping(symbol, precise, f), carrying(f))
}

func highProduct(read func(number, uint64) *big.Int) func(n *node, a, b uint64) uint64 {
	return func(n *node, a, b uint64) uint64 {
		product := new(big.Int).Mul(read(n.from, a), read(n.from, b))
		return product.And(product.Rsh(product, uint(n.from.Bits)), unsignedBig(n.from, n.from.mask())).Uint64()
	}
}

func dividing(f func(n *node, a, b uint64) uint64) scalarOp {
	divide := integer(f)
	return func(n *node, a, b, c cell) cell {
		if b.mark.class() == opaque {
			return n.unknown(n.m.noteOf(b.mark).text)
		}
		b = n.defined(b, asDivisor)
		if b.bits == 0 {
			n.failAfter(Division, "divides an %s by zero", n.from.name)
			return cell{}
		}
		return divide(n, a, b, c)
	}
}

func dividingSigned(f func(a, b int64) int64) scalarOp {
	return dividing(func(n *node, a, b uint64) uint64 {
		x, y := n.from.signed(a), n.from.signed(b)
		if x == n.from.least() && y == -1 {
			dividesLeastByMinusOne(n, strconv.FormatInt(x, 10))
		} else if n.has(exact) && x%y != 0 {
			n.poisonf(Overflow, "divides %d by %d under exact", x, y)
		}
		return uint64(f(x, y))
	})
}

func divideUnsigned(n *node, a, b uint64) uint64 {
	if n.has(exact) && a%b != 0 {
		n.poisonf(Overflow, "divides %d by %d under exact", a, b)
	}
	return a / b
}

func dividesLeastByMinusOne(n *node, least string) {
	if n.Name == "arith.remsi" || n.Name == "index.rems" {
		n.m.raised = n.undocumented(cell{}, "%s divides the least integer by -1, on which its documentation is silent").mark
		return
	}
	n.failAfter(Division, "divides the least %s, %s, by -1, which overflows", n.from.name, least)
}

func floorDiv(a, b int64) int64 { return a/b - int64(truth(a%b != 0 && a < 0 != (b < 0))) }

func ceilDiv(a, b int64) int64 { return a/b + int64(truth(a%b != 0 && a < 0 == (b < 0))) }

func shifting(f func(n *node, a, b uint64) uint64) scalarOp {
	return integer(func(n *node, a, b uint64) uint64 {
		if b >= uint64(n.from.Bits) {
			n.poisonf(Shift, "shifts an %s by %d, its width or more", n.from.name, b)
			return 0
		}
		return f(n, a, b)
	})
}

func shiftLeft(n *node, a, b uint64) uint64 {
	return checkWrap(n, "<<", func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) }, a, b, a<<b)
}

func shiftRight(n *node, a, b uint64) uint64 { return checkExactShift(n, a, b) >> b }

func shiftRightSigned(n *node, a, b uint64) uint64 {
	return uint64(n.from.signed(checkExactShift(n, a, b)) >> b)
}

func signExtend(n *node, a, _ uint64) uint64 { return uint64(n.from.signed(a)) }

func checkExactShift(n *node, a, b uint64) uint64 {
	if n.has(exact) && uint64(bits.TrailingZeros64(a)) < b {
		n.poisonf(Overflow, "shifts set bits out of %d, by %d, under exact", a, b)
	}
	return a
}

func checkNonNegative(n *node, a, _ uint64) uint64 {
	if n.has(nonNegative) && n.from.signed(a) < 0 {
		n.poisonf(Overflow, "extends %d under nneg", n.from.signed(a))
	}
	return a
}

func truncate(n *node, a, _ uint64) uint64 {
	if n.has(noSignedWrap) && !n.to.fits(n.from.signed(a)) {
		n.poisonf(Overflow, "truncates %d to an %s under nsw", n.from.signed(a), n.to.name)
	}
	if n.has(noUnsignedWrap) && a > n.to.mask() {
		n.poisonf(Overflow, "truncates %d to an %s under nuw", a, n.to.name)
	}
	return a
}

// The outcomes of a comparison.
const (
	less = 1 << iota
	equal
	greater
	unordered
)

// intPredicates has the outcomes that each predicate accepts, in the order of their numbers. The last four are unsigned.
var (
	intPredicates = [...]int{
		equal, less | greater, less, less | equal, greater, greater | equal, less, less | equal, greater, greater | equal,
	}
	intPredicateNames = map[string]int{"eq": 0, "ne": 1, "slt": 2, "sle": 3, "sgt": 4, "sge": 5, "ult": 6, "ule": 7, "ugt": 8, "uge": 9}
)

// intPredicate returns the outcomes that a comparison of integers accepts.
func intPredicate(n *node) (accepted int, unsigned bool) {
	var predicate int
	if numbered := n.ints("predicate"); numbered != nil {
		predicate = numbered[0]
	} else {
		predicate = intPredicateNames[lastWord(keyword(n.Attr("pred")))]
	}
	return intPredicates[predicate], predicate >= intPredicateNames["ult"]
}

func compareInts(n *node, a, b uint64) uint64 {
	accepted, unsigned := intPredicate(n)
	order := cmp.Compare(n.from.signed(a), n.from.signed(b))
	if unsigned {
		order = cmp.Compare(a, b)
	}
	return truth(accepted&(less<<(order+1)) != 0)
}

// selectValue takes one of two shaped values whole if the condition is a scalar.
func selectValue(n *node) {
	condition := n.arg(0)
	if condition.array == nil && n.arg(1).array != nil && (condition.mark == 0 || n.shapeOf(n.Results[0]).Kind != "vector") {
		n.set(n.arg(1 + int(truth(n.intArg(0, branchedOn) == 0))))
		return
	}
	lanewise(choose)(n)
}

// choose ignores the operand that it does not take, even if that is poison.
func choose(n *node, condition, a, b cell) cell {
	if condition.bits == 0 {
		a, b = b, a
	}
	switch {
	case condition.mark == 0, condition.mark < poison && a == b:
		return a
	case condition.mark.class() == loose:
		return n.union(a, b, condition.mark)
	case condition.mark.class() == opaque:
		n.m.mayDrop(a, b)
		return cell{mark: condition.mark}
	case condition.mark.class() == unwritten && n.to.boxes == nil && a.mark == 0 && b.mark == 0:
		x, y := n.to.stored(a.bits), n.to.stored(b.bits)
		return n.cellOf(partial{x, ^(x ^ y)}, n.to, condition.mark)
	}
	return cell{mark: max(a.mark, condition.mark)}
}

func makePoison(n *node) {
	bad := n.poisoned(Poison, "gives poison")
	if shape := n.shapeOf(n.Results[0]); shape.Kind == "" {
		n.set(value{cell: bad})
	} else if shape.Kind != "memref" && shape.Static() {
		n.set(n.filled(shape.Dims, bad).value())
	} else {
		n.cannotFollow("ub.poison of %s is not followed", n.Results[0].Type)
	}
}
