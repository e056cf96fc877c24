package sanitize

import (
	"math/big"
	"math/bits"
)

// operation is the meaning of an op on scalars. Operands arrive zero-extended,
// and results are truncated by the caller.
type operation struct {
	narrow func(p *params, a, b, c uint64) (uint64, cause)
	// wide is used when an operand or the result has more than 64 bits.
	wide func(p *params, a, b, c *big.Int) (*big.Int, cause)
	// lost returns the bits of the result that depend on uninitialised bits of
	// the operands. Without it, all do.
	lost    func(p *params, a, b partial) uint64
	arity   int
	divides bool
	implied flags // set whatever the op says
	// fast and checked are the shortcuts without flags and with flags; for
	// floats, fast and fast64 are those for f32 and f64.
	fast, checked, fast64 opcode
	floats                bool // the first operand is a float
}

var (
	add = &operation{arity: 2, narrow: addNarrow, wide: wrapping((*big.Int).Add), lost: lostUpwards, fast: opAdd, checked: opAddChecked}
	sub = &operation{arity: 2, narrow: subNarrow, wide: wrapping((*big.Int).Sub), lost: lostUpwards, fast: opSub}
	mul = &operation{arity: 2, narrow: mulNarrow, wide: wrapping((*big.Int).Mul), lost: lostInProduct, fast: opMul, checked: opMulChecked}
	and = &operation{
		arity: 2, wide: bitwise((*big.Int).And), fast: opAnd,
		narrow: func(_ *params, a, b, _ uint64) (uint64, cause) { return a & b, fine },
		lost:   func(_ *params, a, b partial) uint64 { return (a.lost | b.lost) &^ (a.zeros() | b.zeros()) },
	}
	or = &operation{
		arity: 2, wide: orWide, fast: opOr,
		narrow: func(p *params, a, b, _ uint64) (uint64, cause) {
			return a | b, when(p.has(disjoint) && a&b != 0, commonBits)
		},
		lost: func(_ *params, a, b partial) uint64 { return (a.lost | b.lost) &^ (a.ones() | b.ones()) },
	}
	xor = &operation{
		arity: 2, wide: bitwise((*big.Int).Xor), fast: opXor,
		narrow: func(_ *params, a, b, _ uint64) (uint64, cause) { return a ^ b, fine },
		lost:   func(_ *params, a, b partial) uint64 { return a.lost | b.lost },
	}
	truncate   = &operation{arity: 1, narrow: truncateNarrow, wide: truncateWide, lost: lostInPlace, fast: opTruncate}
	zeroExtend = &operation{
		arity: 1, wide: zeroExtendWide, lost: lostInPlace, fast: opTruncate,
		narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
			return a, when(p.has(nonNegative) && p.signed(a) < 0, negative)
		},
	}
	signExtend = &operation{
		arity: 1, narrow: signExtendNarrow, lost: lostLike(signExtendNarrow), fast: opSignExtend,
		wide: func(p *params, a, _, _ *big.Int) (*big.Int, cause) { return p.signedWide(a), fine },
	}

	signedMin, signedMax     = extreme(signedOrder, -1), extreme(signedOrder, 1)
	unsignedMin, unsignedMax = extreme(0, -1), extreme(0, 1)

	equal     = comparison(opEqual, func(order int) bool { return order == 0 }, lostInEquality)
	notEqual  = comparison(opNotEqual, func(order int) bool { return order != 0 }, lostInEquality)
	less      = comparison(opLess, func(order int) bool { return order < 0 }, lostInOrder(0))
	lessEqual = comparison(opLessEqual, func(order int) bool { return order <= 0 }, lostInOrder(1))
)

// integerOps holds the ops on integers that work lane by lane.
var integerOps = map[string]*operation{
	"llvm.add": add, "llvm.sub": sub, "llvm.mul": mul,
	"llvm.and": and, "llvm.or": or, "llvm.xor": xor,
	"llvm.trunc": truncate, "llvm.zext": zeroExtend, "llvm.sext": signExtend,

	"llvm.udiv": division(0, false), "llvm.urem": division(0, true),
	"llvm.sdiv": division(signedOrder, false), "llvm.srem": division(signedOrder, true),

	"llvm.shl":  {arity: 2, narrow: shiftLeft, wide: shiftLeftWide, lost: lostLike(shiftLeft)},
	"llvm.lshr": {arity: 2, narrow: shiftRight(0), wide: shiftRightWide(0), lost: lostLike(shiftRight(0))},
	"llvm.ashr": {arity: 2, narrow: shiftRight(signedOrder), wide: shiftRightWide(signedOrder), lost: lostLike(shiftRight(signedOrder))},

	"llvm.intr.smin": signedMin, "llvm.intr.smax": signedMax,
	"llvm.intr.umin": unsignedMin, "llvm.intr.umax": unsignedMax,

	"llvm.intr.sadd.sat": saturating(add, noSignedWrap), "llvm.intr.uadd.sat": saturating(add, noUnsignedWrap),
	"llvm.intr.ssub.sat": saturating(sub, noSignedWrap), "llvm.intr.usub.sat": saturating(sub, noUnsignedWrap),

	"llvm.intr.abs": {arity: 1, wide: absWide, narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
		return uint64(max(p.signed(a), -p.signed(a))), when(p.has(edgeIsPoison) && a == p.signBit(), edgeOperand)
	}},
	"llvm.intr.ctlz": {arity: 1, wide: leadingZerosWide, narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
		return uint64(p.bits() - bits.Len64(a)), when(p.has(edgeIsPoison) && a == 0, edgeOperand)
	}},
	"llvm.intr.cttz": {arity: 1, wide: trailingZerosWide, narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
		return uint64(min(bits.TrailingZeros64(a), p.bits())), when(p.has(edgeIsPoison) && a == 0, edgeOperand)
	}},
	"llvm.intr.ctpop": {arity: 1, wide: countOnesWide, narrow: func(_ *params, a, _, _ uint64) (uint64, cause) {
		return uint64(bits.OnesCount64(a)), fine
	}},
	"llvm.intr.bitreverse": reversal(bits.Reverse64, 1),
	"llvm.intr.bswap":      reversal(bits.ReverseBytes64, 8),
	"llvm.intr.fshl": {arity: 3, wide: funnelWide(true), narrow: func(p *params, a, b, c uint64) (uint64, cause) {
		c %= uint64(p.width)
		return a<<c | b>>(uint64(p.width)-c), fine
	}},
	"llvm.intr.fshr": {arity: 3, wide: funnelWide(false), narrow: func(p *params, a, b, c uint64) (uint64, cause) {
		c %= uint64(p.width)
		return a<<(uint64(p.width)-c) | b>>c, fine
	}},
}

// overflowOps holds the operations whose result is a pair of the wrapped value and a flag.
var overflowOps = map[string]struct{ wrapped, overflows *operation }{
	"llvm.intr.sadd.with.overflow": {add, breaks(add, noSignedWrap)},
	"llvm.intr.uadd.with.overflow": {add, breaks(add, noUnsignedWrap)},
	"llvm.intr.ssub.with.overflow": {sub, breaks(sub, noSignedWrap)},
	"llvm.intr.usub.with.overflow": {sub, breaks(sub, noUnsignedWrap)},
	"llvm.intr.smul.with.overflow": {mul, breaks(mul, noSignedWrap)},
	"llvm.intr.umul.with.overflow": {mul, breaks(mul, noUnsignedWrap)},
}

func when(condition bool, why cause) cause {
	if condition {
		return why
	}
	return fine
}

// wraps returns the flag that an overflow breaks, if any.
func (p *params) wraps(asSigned, asUnsigned bool) cause {
	if asSigned && p.has(noSignedWrap) {
		return signedWrap
	}
	return when(asUnsigned && p.has(noUnsignedWrap), unsignedWrap)
}

func addNarrow(p *params, a, b, _ uint64) (uint64, cause) {
	x := (a + b) & p.mask()
	return x, p.wraps((a^x)&(b^x)&p.signBit() != 0, x < a)
}

func subNarrow(p *params, a, b, _ uint64) (uint64, cause) {
	x := a - b
	return x, p.wraps((a^b)&(a^x)&p.signBit() != 0, a < b)
}

func mulNarrow(p *params, a, b, _ uint64) (uint64, cause) {
	high, low := bits.Mul64(a, b)
	x, y := p.signed(a), p.signed(b)
	signedHigh, signedLow := bits.Mul64(uint64(x), uint64(y))
	signedHigh -= uint64(x>>63&y + y>>63&x)
	fits := p.signed(signedLow) == int64(signedLow) && int64(signedHigh) == int64(signedLow)>>63
	return low, p.wraps(!fits, high != 0 || low > p.mask())
}

func truncateNarrow(p *params, a, _, _ uint64) (uint64, cause) {
	return a, p.wraps(signed(a, int(p.toWidth)) != p.signed(a), a > lowBits(int(p.toWidth)))
}

func signExtendNarrow(p *params, a, _, _ uint64) (uint64, cause) { return uint64(p.signed(a)), fine }

func shiftLeft(p *params, a, b, _ uint64) (uint64, cause) {
	if b >= uint64(p.width) {
		return 0, shiftTooFar
	}
	x := a << b & p.mask()
	return x, p.wraps(p.signed(x)>>b != p.signed(a), x>>b != a)
}

func shiftRight(order flags) func(p *params, a, b, _ uint64) (uint64, cause) {
	return func(p *params, a, b, _ uint64) (uint64, cause) {
		if b >= uint64(p.width) {
			return 0, shiftTooFar
		}
		why := when(p.has(exact) && a>>b<<b != a, inexact)
		if order == signedOrder {
			return uint64(p.signed(a) >> b), why
		}
		return a >> b, why
	}
}

func division(order flags, wantRemainder bool) *operation {
	narrow := func(p *params, a, b, _ uint64) (uint64, cause) {
		var quotient, remainder uint64
		switch {
		case b == 0:
			return 0, divisionByZero
		case order != signedOrder:
			quotient, remainder = a/b, a%b
		case a == p.signBit() && b == p.mask():
			return 0, divisionOverflow
		default:
			x, y := p.signed(a), p.signed(b)
			quotient, remainder = uint64(x/y), uint64(x%y)
		}
		if wantRemainder {
			return remainder, fine
		}
		return quotient, when(p.has(exact) && remainder != 0, inexact)
	}
	return &operation{arity: 2, divides: true, narrow: narrow, wide: divisionWide(order, wantRemainder)}
}

// bias returns what to xor into integers so that they compare as unsigned ones.
func (p *params) bias(order flags) uint64 {
	if order&signedOrder != 0 {
		return p.signBit()
	}
	return 0
}

func (p *params) compare(order flags, a, b uint64) int {
	bias := p.bias(order)
	return int(bit(a^bias > b^bias)) - int(bit(a^bias < b^bias))
}

func comparison(fast opcode, holds func(order int) bool, lost func(p *params, a, b partial) uint64) *operation {
	return &operation{
		arity: 2, fast: fast, checked: fast, lost: lost,
		narrow: func(p *params, a, b, _ uint64) (uint64, cause) { return bit(holds(p.compare(p.flags, a, b))), fine },
		wide: func(p *params, a, b, _ *big.Int) (*big.Int, cause) {
			return bigBit(holds(p.ordered(p.flags, a).Cmp(p.ordered(p.flags, b)))), fine
		},
	}
}

// extreme returns the minimum if direction is -1, and the maximum if it is 1.
func extreme(order flags, direction int) *operation {
	return &operation{
		arity: 2,
		narrow: func(p *params, a, b, _ uint64) (uint64, cause) {
			if p.compare(order, a, b) == direction {
				return a, fine
			}
			return b, fine
		},
		wide: func(p *params, a, b, _ *big.Int) (*big.Int, cause) {
			if p.ordered(order, a).Cmp(p.ordered(order, b)) == direction {
				return a, fine
			}
			return b, fine
		},
		lost: func(p *params, a, b partial) uint64 {
			leastA, mostA := a.bounds(p.bias(order))
			leastB, mostB := b.bounds(p.bias(order))
			if direction > 0 {
				a, b = b, a
			}
			switch {
			case mostA <= leastB:
				return a.lost
			case mostB <= leastA:
				return b.lost
			}
			return allBitsLost
		},
	}
}

// breaks returns the operation that tells whether o would break a flag.
func breaks(o *operation, flag flags) *operation {
	return &operation{
		arity: 2, implied: flag,
		narrow: func(p *params, a, b, c uint64) (uint64, cause) {
			_, why := o.narrow(p, a, b, c)
			return bit(why != fine), fine
		},
		wide: func(p *params, a, b, c *big.Int) (*big.Int, cause) {
			_, why := o.wide(p, a, b, c)
			return bigBit(why != fine), fine
		},
	}
}

// saturating returns the form of add or sub that clamps where it would break a flag.
func saturating(o *operation, flag flags) *operation {
	narrow := func(p *params, a, b, c uint64) (uint64, cause) {
		switch x, why := o.narrow(p, a, b, c); why {
		case fine:
			return x, fine
		case signedWrap:
			return p.signBit() - bit(p.signed(a) >= 0), fine
		}
		return -bit(o == add), fine
	}
	return &operation{arity: 2, implied: flag, narrow: narrow, wide: saturatingWide(o)}
}

func reversal(reverse func(uint64) uint64, unitBits int) *operation {
	narrow := func(p *params, a, _, _ uint64) (uint64, cause) { return reverse(a) >> (64 - p.width), fine }
	return &operation{arity: 1, narrow: narrow, wide: reversalWide(unitBits), lost: lostLike(narrow)}
}

func lostInPlace(_ *params, a, _ partial) uint64 { return a.lost }

// lostLike is for an operation that only moves the bits of its first operand.
func lostLike(move func(p *params, a, b, c uint64) (uint64, cause)) func(p *params, a, b partial) uint64 {
	return func(p *params, a, b partial) uint64 {
		if b.lost != 0 {
			return allBitsLost
		}
		lost, _ := move(p, a.lost, b.bits, 0)
		return lost
	}
}

// lostUpwards allows for carries.
func lostUpwards(_ *params, a, b partial) uint64 {
	lost := a.lost | b.lost
	return lost | -lost
}

// lostInProduct moves what is lost of each factor past the low zeros of the other.
func lostInProduct(_ *params, a, b partial) uint64 {
	lost := a.lost<<bits.TrailingZeros64(^b.zeros()) | b.lost<<bits.TrailingZeros64(^a.zeros())
	return lost | -lost
}

func lostInEquality(_ *params, a, b partial) uint64 {
	return bit((a.bits^b.bits)&^(a.lost|b.lost) == 0)
}

// lostInOrder is for a < b if orEqual is 0, and for a <= b if it is 1.
func lostInOrder(orEqual uint64) func(p *params, a, b partial) uint64 {
	holds := func(a, b uint64) bool { return a < b || a == b && orEqual == 1 }
	return func(p *params, a, b partial) uint64 {
		leastA, mostA := a.bounds(p.bias(p.flags))
		leastB, mostB := b.bounds(p.bias(p.flags))
		return bit(holds(leastA, mostB) != holds(mostA, leastB))
	}
}

func (p partial) bounds(bias uint64) (least, most uint64) {
	return (p.bits ^ bias) &^ p.lost, p.bits ^ bias | p.lost
}
