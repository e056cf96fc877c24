package eval

import (
	"math/big"
	"math/bits"
)

// The ops on integers of more than 64 bits. They take the place of an op's own rule if it has such an operand or result.
var wideRules = byName(table{
	"arith.addi": lanewise(addWide), "arith.muli": lanewise(multiplyWide), "arith.subi": lanewise(wrappingWide("-", (*big.Int).Sub)),
	"arith.andi": lanewise(wideCombiners["andi"]),
	"arith.ori":  lanewise(wideCombiners["ori"]), "arith.xori": lanewise(wideCombiners["xori"]),
	"arith.maxsi": lanewise(wideCombiners["maxsi"]), "arith.minsi": lanewise(wideCombiners["minsi"]),
	"arith.maxui": lanewise(wideCombiners["maxui"]), "arith.minui": lanewise(wideCombiners["minui"]),

	"arith.divsi": dividingWide(signedBig, truncatedQuotient), "arith.divui": dividingWide(unsignedBig, truncatedQuotient),
	"arith.floordivsi": dividingWide(signedBig, roundedQuotient(-1)),
	"arith.ceildivsi":  dividingWide(signedBig, roundedQuotient(1)), "arith.ceildivui": dividingWide(unsignedBig, roundedQuotient(1)),
	"arith.remsi": dividingWide(signedBig, wideRemainder), "arith.remui": dividingWide(unsignedBig, wideRemainder),

	"arith.shli":  lanewise(shiftingWide(wrappingWide("<<", func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) }))),
	"arith.shrui": lanewise(shiftingWide(wideOp(unsignedBig, shiftWideRight))),
	"arith.shrsi": lanewise(shiftingWide(wideOp(signedBig, shiftWideRight))),

	"arith.extsi arith.index_cast index.casts":   lanewise(wideOp(signedBig, func(_ *node, x, _ *big.Int) *big.Int { return x })),
	"arith.extui arith.index_castui index.castu": lanewise(wideOp(unsignedBig, extendWide)),
	"arith.trunci": lanewise(truncateWide),
	"arith.cmpi":   lanewise(compareWide),

	"arith.addui_extended": twoResults(addWide, carryWide),
	"arith.mului_extended": twoResults(multiplyWide, wideOp(unsignedBig, highWideProduct)),
	"arith.mulsi_extended": twoResults(multiplyWide, wideOp(signedBig, highWideProduct)),

	"math.absi":  lanewise(wideOp(signedBig, func(_ *node, x, _ *big.Int) *big.Int { return x.Abs(x) })),
	"math.ctlz":  countingBits(func(x *big.Int, width int) int { return width - x.BitLen() }),
	"math.cttz":  countingBits(func(x *big.Int, width int) int { return int(x.SetBit(x, width, 1).TrailingZeroBits()) }),
	"math.ctpop": countingBits(onesCount),
	"math.ipowi": lanewise(wideOp(signedBig, widePower)),
})

var (
	addWide      = wrappingWide("+", (*big.Int).Add)
	multiplyWide = wrappingWide("*", (*big.Int).Mul)

	wideCombiners = byName(map[string]scalarOp{
		"addi": addWide, "muli": multiplyWide,
		"andi and": onWideBits((*big.Int).And), "ori or": onWideBits((*big.Int).Or), "xori xor": onWideBits((*big.Int).Xor),
		"maxs maxsi": wideExtreme(signedBig, 1), "mins minsi": wideExtreme(signedBig, -1),
		"maxu maxui": wideExtreme(unsignedBig, 1), "minu minui": wideExtreme(unsignedBig, -1),
	})
)

// reading is [signedBig] or [unsignedBig].
type reading func(number, uint64) *big.Int

// wideOp is [integer] for any width. It does not follow single unwritten bits, nor what else a loose operand may be.
func wideOp(read reading, f func(n *node, x, y *big.Int) *big.Int) scalarOp {
	return func(n *node, a, b, _ cell) cell {
		m, worst := n.m, max(a.mark, b.mark)
		m.spend(8 + n.from.Bits/16)
		if a.detail|b.detail != 0 || worst.class() == unwritten && n.Name != "arith.cmpi" && min(a.mark, b.mark) < unwritten {
			m.mayDrop(a, b)
			return n.unknown(n.Name + " is given unwritten bits of a wide integer, which are not followed one by one")
		}
		if worst >= opaque {
			return cell{mark: worst}
		}
		m.raised = 0
		result := n.to.wide(f(n, read(n.from, a.bits), read(n.from, b.bits)))
		return m.madeOf(result, max(worst, m.raised))
	}
}

func onWideBits(f func(z, x, y *big.Int) *big.Int) scalarOp {
	return wideOp(unsignedBig, func(_ *node, x, y *big.Int) *big.Int { return f(x, x, y) })
}

func wideExtreme(read reading, direction int) scalarOp {
	return wideOp(read, func(_ *node, x, y *big.Int) *big.Int {
		if x.Cmp(y) == direction {
			return x
		}
		return y
	})
}

// keepingPromises holds a result to the op's nsw and nuw: either says that the operands, read in its way, give a result that fits.
func keepingPromises(precise func(n *node, x, y *big.Int) *big.Int, describe func(x, y *big.Int) string) scalarOp {
	checking := func(read reading, name string) scalarOp {
		return wideOp(read, func(n *node, x, y *big.Int) *big.Int {
			result := precise(n, x, y)
			if name != "" && result.Cmp(read(n.to, n.to.wide(result).bits)) != 0 {
				n.poisonf(Overflow, "overflows an %s with %s under %s", n.to.name, describe(x, y), name)
			}
			return result
		})
	}
	plain := checking(unsignedBig, "")
	signed := checking(signedBig, "nsw")
	unsigned := checking(unsignedBig, "nuw")
	return func(n *node, a, b, c cell) cell {
		if n.has(noSignedWrap) {
			if result := signed(n, a, b, c); result.mark >= poison {
				return result
			}
		}
		if n.has(noUnsignedWrap) {
			return unsigned(n, a, b, c)
		}
		return plain(n, a, b, c)
	}
}

func wrappingWide(symbol string, f func(z, x, y *big.Int) *big.Int) scalarOp {
	return keepingPromises(
		func(_ *node, x, y *big.Int) *big.Int { return f(new(big.Int), x, y) },
		func(x, y *big.Int) string { return x.String() + " " + symbol + " " + y.String() })
}

var truncateWide = keepingPromises(func(_ *node, x, _ *big.Int) *big.Int { return x }, func(x, _ *big.Int) string { return x.String() })

func extendWide(n *node, x, _ *big.Int) *big.Int {
	if n.has(nonNegative) && x.Bit(n.from.Bits-1) == 1 {
		n.poisonf(Overflow, "extends a negative number under nneg")
	}
	return x
}

func dividingWide(read reading, f func(n *node, quotient, remainder, divisor *big.Int) *big.Int) rule {
	divide := wideOp(read, func(n *node, x, y *big.Int) *big.Int {
		if y.Sign() == 0 {
			n.failAfter(Division, "divides an %s by zero", n.from.name)
			return y
		}
		quotient, remainder := new(big.Int).QuoRem(x, y, new(big.Int))
		if n.has(exact) && remainder.Sign() != 0 {
			n.poisonf(Overflow, "divides %d by %d under exact", x, y)
		}
		if y.Sign() < 0 && quotient.Cmp(powerOfTwo(n.from.Bits-1)) == 0 {
			dividesLeastByMinusOne(n, x.String())
		}
		return f(n, quotient, remainder, y)
	})
	return lanewise(func(n *node, a, b, c cell) cell {
		if b.mark >= unwritten {
			n.defined(b, asDivisor)
		}
		return divide(n, a, b, c)
	})
}

func truncatedQuotient(_ *node, quotient, _, _ *big.Int) *big.Int { return quotient }

func wideRemainder(_ *node, _, remainder, _ *big.Int) *big.Int { return remainder }

// roundedQuotient rounds upwards for 1 and downwards for -1.
func roundedQuotient(direction int) func(n *node, quotient, remainder, divisor *big.Int) *big.Int {
	return func(_ *node, quotient, remainder, divisor *big.Int) *big.Int {
		if remainder.Sign()*divisor.Sign() == direction {
			return quotient.Add(quotient, big.NewInt(int64(direction)))
		}
		return quotient
	}
}

func shiftingWide(shift scalarOp) scalarOp {
	return func(n *node, a, b, c cell) cell {
		if amount := unsignedBig(n.from, b.bits); b.mark < opaque && amount.Cmp(big.NewInt(int64(n.from.Bits))) >= 0 {
			return n.poisoned(Shift, "shifts an %s by %d, its width or more, which gives poison", n.from.name, amount)
		}
		return shift(n, a, b, c)
	}
}

func shiftWideRight(n *node, x, y *big.Int) *big.Int {
	amount := uint(y.Uint64())
	if n.has(exact) && x.Sign() != 0 && x.TrailingZeroBits() < amount {
		n.poisonf(Overflow, "shifts set bits out of %d, by %d, under exact", x, y)
	}
	return x.Rsh(x, amount)
}

func compareWide(n *node, a, b, c cell) cell {
	accepted, unsigned := intPredicate(n)
	read := signedBig
	if unsigned {
		read = unsignedBig
	}
	return wideOp(read, func(_ *node, x, y *big.Int) *big.Int {
		return big.NewInt(int64(truth(accepted&(less<<(x.Cmp(y)+1)) != 0)))
	})(n, a, b, c)
}

// carryWide computes the second result of its op, which is an i1.
func carryWide(n *node, a, b, _ cell) cell {
	total := new(big.Int).Add(unsignedBig(n.from, a.bits), unsignedBig(n.from, b.bits))
	return n.m.madeOf(cell{bits: uint64(total.Bit(n.from.Bits))}, max(a.mark, b.mark))
}

func highWideProduct(n *node, x, y *big.Int) *big.Int { return x.Rsh(x.Mul(x, y), uint(n.from.Bits)) }

func countingBits(f func(x *big.Int, width int) int) rule {
	return lanewise(wideOp(unsignedBig, func(n *node, x, _ *big.Int) *big.Int { return big.NewInt(int64(f(x, n.from.Bits))) }))
}

func onesCount(x *big.Int, _ int) (ones int) {
	for _, word := range x.Bits() {
		ones += bits.OnesCount(uint(word))
	}
	return ones
}

func widePower(n *node, x, y *big.Int) *big.Int {
	if y.Sign() < 0 && x.Sign() == 0 {
		n.failAfter(Division, "raises 0 to the power %d, which divides by zero", y)
	}
	if y.Sign() < 0 && x.CmpAbs(big.NewInt(1)) != 0 {
		return new(big.Int)
	}
	n.m.spend(n.from.Bits)
	modulus := powerOfTwo(n.from.Bits)
	return x.Exp(x.Mod(x, modulus), y.Abs(y), modulus)
}
