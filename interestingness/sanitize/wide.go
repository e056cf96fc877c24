package sanitize

import (
	"math/big"

	"mlir-reduce-diff/mlirtext"
)

// Integers of more than 64 bits are rare, so they are computed exactly with
// math/big and then wrapped.

type wideFunc = func(p *params, a, b, c *big.Int) (*big.Int, cause)

// evaluateWide is [machine.evaluate] for operands or results of several registers.
func (m *machine) evaluateWide(op *mlirtext.Op, o *operation, p *params, r []cell, operands [3][]reg, result []reg) {
	var numbers [3]*big.Int
	var taints [3]taintID
	for i, regs := range operands {
		n := new(big.Int)
		for limb := len(regs) - 1; limb >= 0; limb-- {
			c := r[regs[limb]]
			n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(c.bits))
			taints[i] = m.taints.worst(taints[i], c.taint)
		}
		numbers[i] = n
	}
	if o.divides && taints[1] != 0 {
		panic(m.misuse(taints[1], op, asDivisor))
	}
	x, why := o.wide(p, numbers[0], numbers[1], numbers[2])
	id := m.taints.worst(m.taints.worst(taints[0], taints[1]), taints[2])
	switch {
	case why == divisionByZero, why == divisionOverflow && id == 0:
		panic(taint{op: op, cause: why}.fault())
	case m.taints.poison(id):
	case id != 0 && o.lost != nil:
		// Some bits of the result may be defined, and which is not worked out.
		id = m.taints.fresh(op, arbitrary)
	case id != 0:
		id = m.taints.spread(id, allBitsLost, new(taintID))
	case why == shiftTooFar && numbers[1].IsInt64():
		id = m.taints.blame(op, why, numbers[1].Uint64(), new(taintID))
	case why != fine:
		id = m.taints.fresh(op, why)
	}
	x = wrap(x, int(p.toWidth))
	for _, dst := range result {
		r[dst] = cell{bits: wrap(x, 64).Uint64(), taint: id}
		x.Rsh(x, 64)
	}
}

func twoToThe(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }
func bigBit(b bool) *big.Int  { return new(big.Int).SetUint64(bit(b)) }

func wrap(x *big.Int, width int) *big.Int { return new(big.Int).Mod(x, twoToThe(width)) }

func fitsUnsigned(x *big.Int, width int) bool { return x.Sign() >= 0 && x.BitLen() <= width }

func fitsSigned(x *big.Int, width int) bool {
	return fitsUnsigned(new(big.Int).Add(x, twoToThe(width-1)), width)
}

func (p *params) signedWide(x *big.Int) *big.Int {
	if x.Bit(p.bits()-1) == 0 {
		return x
	}
	return new(big.Int).Sub(x, twoToThe(p.bits()))
}

// ordered reads x as signed if the order is, and otherwise as unsigned.
func (p *params) ordered(order flags, x *big.Int) *big.Int {
	if order&signedOrder != 0 {
		return p.signedWide(x)
	}
	return x
}

func (p *params) wrapsWide(asSigned, asUnsigned *big.Int, width int) cause {
	return p.wraps(!fitsSigned(asSigned, width), !fitsUnsigned(asUnsigned, width))
}

// wrapping makes add, sub or mul. Their result is exact, and signed if the nsw flag is set.
func wrapping(f func(z, x, y *big.Int) *big.Int) wideFunc {
	return func(p *params, a, b, _ *big.Int) (*big.Int, cause) {
		asSigned, asUnsigned := f(new(big.Int), p.signedWide(a), p.signedWide(b)), f(new(big.Int), a, b)
		why := p.wrapsWide(asSigned, asUnsigned, p.bits())
		if p.has(noSignedWrap) {
			return asSigned, why
		}
		return asUnsigned, why
	}
}

func saturatingWide(o *operation) wideFunc {
	return func(p *params, a, b, c *big.Int) (*big.Int, cause) {
		x, why := o.wide(p, a, b, c)
		if why == fine {
			return x, fine
		}
		least := new(big.Int)
		if why == signedWrap {
			least = twoToThe(p.bits() - 1)
		}
		return least.Sub(least, bigBit(x.Sign() > 0)), fine // the most is one below the least, wrapped
	}
}

func bitwise(f func(z, x, y *big.Int) *big.Int) wideFunc {
	return func(_ *params, a, b, _ *big.Int) (*big.Int, cause) { return f(new(big.Int), a, b), fine }
}

func orWide(p *params, a, b, _ *big.Int) (*big.Int, cause) {
	return new(big.Int).Or(a, b), when(p.has(disjoint) && new(big.Int).And(a, b).Sign() != 0, commonBits)
}

func truncateWide(p *params, a, _, _ *big.Int) (*big.Int, cause) {
	return a, p.wrapsWide(p.signedWide(a), a, int(p.toWidth))
}

func zeroExtendWide(p *params, a, _, _ *big.Int) (*big.Int, cause) {
	return a, when(p.has(nonNegative) && p.signedWide(a).Sign() < 0, negative)
}

func divisionWide(order flags, wantRemainder bool) wideFunc {
	return func(p *params, a, b, _ *big.Int) (*big.Int, cause) {
		if b.Sign() == 0 {
			return b, divisionByZero
		}
		quotient, remainder := new(big.Int).QuoRem(p.ordered(order, a), p.ordered(order, b), new(big.Int))
		switch {
		case order == signedOrder && !fitsSigned(quotient, p.bits()):
			return quotient, divisionOverflow
		case wantRemainder:
			return remainder, fine
		}
		return quotient, when(p.has(exact) && remainder.Sign() != 0, inexact)
	}
}

func (p *params) shiftAmount(b *big.Int) (uint, bool) {
	return uint(b.Uint64()), b.IsUint64() && b.Uint64() < uint64(p.width)
}

func shiftLeftWide(p *params, a, b, _ *big.Int) (*big.Int, cause) {
	n, ok := p.shiftAmount(b)
	if !ok {
		return a, shiftTooFar
	}
	x := new(big.Int).Lsh(a, n)
	return x, p.wrapsWide(new(big.Int).Lsh(p.signedWide(a), n), x, p.bits())
}

func shiftRightWide(order flags) wideFunc {
	return func(p *params, a, b, _ *big.Int) (*big.Int, cause) {
		n, ok := p.shiftAmount(b)
		if !ok {
			return a, shiftTooFar
		}
		return new(big.Int).Rsh(p.ordered(order, a), n), when(p.has(exact) && a.Sign() != 0 && a.TrailingZeroBits() < n, inexact)
	}
}

func funnelWide(left bool) wideFunc {
	return func(p *params, a, b, c *big.Int) (*big.Int, cause) {
		n := uint(new(big.Int).Mod(c, big.NewInt(int64(p.width))).Uint64())
		if left {
			n = uint(p.width) - n
		}
		both := new(big.Int).Lsh(a, uint(p.width))
		return both.Or(both, b).Rsh(both, n), fine
	}
}

func absWide(p *params, a, _, _ *big.Int) (*big.Int, cause) {
	x := new(big.Int).Abs(p.signedWide(a))
	return x, when(p.has(edgeIsPoison) && !fitsSigned(x, p.bits()), edgeOperand)
}

func leadingZerosWide(p *params, a, _, _ *big.Int) (*big.Int, cause) {
	return big.NewInt(int64(p.bits() - a.BitLen())), when(p.has(edgeIsPoison) && a.Sign() == 0, edgeOperand)
}

func trailingZerosWide(p *params, a, _, _ *big.Int) (*big.Int, cause) {
	zeros := new(big.Int).SetBit(a, p.bits(), 1).TrailingZeroBits()
	return big.NewInt(int64(zeros)), when(p.has(edgeIsPoison) && a.Sign() == 0, edgeOperand)
}

func countOnesWide(p *params, a, _, _ *big.Int) (*big.Int, cause) {
	var ones int64
	for i := range p.bits() {
		ones += int64(a.Bit(i))
	}
	return big.NewInt(ones), fine
}

func reversalWide(unitBits int) wideFunc {
	return func(p *params, a, _, _ *big.Int) (*big.Int, cause) {
		x, units := new(big.Int), p.bits()/unitBits
		for i := range units * unitBits {
			x.SetBit(x, (units-1-i/unitBits)*unitBits+i%unitBits, a.Bit(i))
		}
		return x, fine
	}
}
