package eval

import (
	"math/bits"
	"slices"
)

// This file follows single bits: of memory that is written in part, and of scalars that are read as another type.

// partial is a scalar as it lies in memory, with the bits that have been written. The others are zero.
type partial struct{ bits, written uint64 }

func (p partial) zeros() uint64 { return p.written &^ p.bits }

func (m *machine) partialOf(c cell, t number) partial {
	switch {
	case c.mark < unwritten:
		return partial{t.stored(c.bits), t.mask()}
	case c.detail&partlyWritten != 0:
		written := m.masks[c.detail&^partlyWritten]
		return partial{t.stored(c.bits) & written, written}
	}
	return partial{}
}

// mostMasks bounds the search for one. Real programs have a few.
const mostMasks = 1 << 10

// cellOf returns a scalar whose unwritten bits, if it has any, come from a mark.
func (n *node) cellOf(p partial, t number, origin mark) cell {
	m, written := n.m, p.written&t.mask()
	c := cell{bits: t.loaded(p.bits & written)}
	if written == t.mask() {
		return c
	}
	c.mark = origin
	if written == 0 {
		return c
	}
	place := slices.Index(m.masks, written)
	if place < 0 && len(m.masks) == mostMasks {
		return n.unknown("it writes integers in part in too many ways")
	}
	if place < 0 {
		place = len(m.masks)
		m.masks = append(m.masks, written)
	}
	c.detail = partlyWritten | detail(place)
	return c
}

// bitwise adds to an operation on integers which bits of its result are written, if not all of its operands' are.
func bitwise(whole scalarOp, f func(t number, a, b partial) partial) scalarOp {
	return func(n *node, a, b, c cell) cell {
		worst := max(a.mark, b.mark)
		if worst.class() != unwritten {
			return whole(n, a, b, c)
		}
		if other := min(a.mark, b.mark); other != 0 && other < unwritten {
			n.m.mayDrop(a, b)
			return n.unknown(n.Name + " is given unwritten bits beside a value that may mask them")
		}
		return n.cellOf(f(n.from, n.m.partialOf(a, n.from), n.m.partialOf(b, n.from)), n.to, worst)
	}
}

func andBits(_ number, a, b partial) partial {
	return partial{a.bits & b.bits, a.written&b.written | a.zeros() | b.zeros()}
}

func orBits(_ number, a, b partial) partial {
	return partial{a.bits | b.bits, a.written&b.written | a.bits | b.bits}
}

func xorBits(_ number, a, b partial) partial { return partial{a.bits ^ b.bits, a.written & b.written} }

// carrying is for arithmetic, in which a bit depends on those below it.
func carrying(f func(a, b uint64) uint64) func(number, partial, partial) partial {
	return func(_ number, a, b partial) partial {
		return partial{f(a.bits, b.bits), 1<<bits.TrailingZeros64(^(a.written&b.written)) - 1}
	}
}

// multiplyBits also knows that the low zeros of its factors add up.
func multiplyBits(t number, a, b partial) partial {
	product := carrying(func(x, y uint64) uint64 { return x * y })(t, a, b)
	product.written |= 1<<(bits.TrailingZeros64(^a.zeros())+bits.TrailingZeros64(^b.zeros())) - 1
	return product
}

// shiftedBy is for a shift, whose amount must be known.
func shiftedBy(f func(t number, a partial, amount uint64) partial) func(number, partial, partial) partial {
	return func(t number, a, b partial) partial {
		if b.written != t.mask() || b.bits >= uint64(t.Bits) {
			return partial{}
		}
		return f(t, a, b.bits)
	}
}

var (
	leftBits = shiftedBy(func(_ number, a partial, by uint64) partial {
		return partial{a.bits << by, a.written<<by | (1<<by - 1)}
	})
	rightBits = shiftedBy(func(t number, a partial, by uint64) partial {
		return partial{a.bits >> by, ^((t.mask() &^ a.written) >> by)}
	})
	signedRightBits = shiftedBy(func(t number, a partial, by uint64) partial {
		return partial{uint64(t.signed(a.bits) >> by), uint64(t.signed(a.written) >> by)}
	})
)

func zeroExtendedBits(t number, a, _ partial) partial { return partial{a.bits, a.written | ^t.mask()} }

func signExtendedBits(t number, a, _ partial) partial {
	return partial{uint64(t.signed(a.bits)), uint64(t.signed(a.written))}
}

func compareBits(n *node, a, b, c cell) cell {
	if max(a.mark, b.mark).class() != unwritten {
		return compareWhole(n, a, b, c)
	}
	accepted, unsigned := intPredicate(n)
	return bitwise(compareWhole, func(t number, a, b partial) partial {
		possible := partialOutcomes(t, a, b, unsigned)
		return partial{truth(possible&accepted != 0), truth(possible&accepted == 0 || possible&^accepted == 0)}
	})(n, a, b, c)
}

var compareWhole = integer(compareInts)

// partialOutcomes returns the ways in which two integers may compare, whatever their unwritten bits are.
func partialOutcomes(t number, a, b partial, unsigned bool) (possible int) {
	ends := func(p partial) (least, greatest uint64) {
		if !unsigned {
			p.bits ^= p.written & (1 << (t.Bits - 1))
		}
		return p.bits, p.bits | t.mask()&^p.written
	}
	leastA, greatestA := ends(a)
	leastB, greatestB := ends(b)
	if leastA < greatestB {
		possible |= less
	}
	if greatestA > leastB {
		possible |= greater
	}
	if (a.bits^b.bits)&a.written&b.written == 0 {
		possible |= equal
	}
	return possible
}

// bitcast keeps the bits of a scalar, as one of another type of the same width.
func bitcast(n *node, a, _, _ cell) cell {
	switch {
	case n.from.format == n.to.format:
		return a
	case a.mark.class() == loose && !n.to.Float:
		return n.bitsOfLoose(a)
	case a.mark.class() == loose && !n.from.Float:
		return n.floatOf(n.to.loaded, a)
	}
	var result [1]cell
	n.regroup([]cell{a}, n.from, result[:], n.to)
	return result[0]
}

// regroup makes scalars of one type from the bits of some of another, the lowest first.
func (n *node) regroup(source []cell, from number, result []cell, to number) {
	if from.boxes != nil || to.boxes != nil {
		n.cannotFollow("%s is not followed on the bits of %s as %s", n.Name, from.name, to.name)
	}
	for i := range result {
		var whole partial
		var worst, worstWritten mark
		for done := 0; done < to.Bits; {
			place := i*to.Bits + done
			c, skipped := source[place/from.Bits], place%from.Bits
			part := n.m.partialOf(c, from)
			whole.bits |= part.bits >> skipped << done
			whole.written |= part.written >> skipped << done
			worst = max(worst, c.mark)
			if c.mark.class() != unwritten {
				worstWritten = max(worstWritten, c.mark)
			}
			done += from.Bits - skipped
		}
		result[i] = n.cellOf(whole, to, worst)
		if worstWritten >= opaque || result[i].mark == 0 {
			result[i] = n.m.madeOf(result[i], worstWritten)
		}
	}
}
