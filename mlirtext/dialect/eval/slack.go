package eval

import (
	"math"
	"math/bits"
)

// This file works out how far off a float may be: through ordinary ops, and in a sum whose order is open.

// distance is how far apart two floats are. A NaN is infinitely far from a number.
func distance(x, y float64) float64 {
	if x == y || math.IsNaN(x) && math.IsNaN(y) {
		return 0
	}
	if d := math.Abs(x - y); !math.IsNaN(d) {
		return d
	}
	return math.Inf(1)
}

// extremes returns a float, and the values furthest from it that it may have.
func (m *machine) extremes(c cell) []float64 {
	switch x, slack := c.float(), float64(c.slack); {
	case slack > 0:
		return []float64{x, x - slack, x + slack}
	case c.mark.class() == loose && m.noteOf(c.mark).eitherZero:
		return []float64{x, -x}
	}
	return []float64{c.float()}
}

// compute applies a function to floats and rounds. If an operand is loose, it tries the extremes too.
func (n *node) compute(f func(x, y, z float64) float64, a, b, c cell) cell {
	exact := n.to.round(f(a.float(), b.float(), c.float()))
	result, worst := floatCell(exact), max(a.mark, b.mark, c.mark)
	if worst.class() != loose {
		result.mark = worst
		return result
	}
	n.m.spend(8)
	slack, flips := 0.0, false
	for _, x := range n.m.extremes(a) {
		for _, y := range n.m.extremes(b) {
			for _, z := range n.m.extremes(c) {
				other := n.to.round(f(x, y, z))
				slack, flips = max(slack, distance(exact, other)), flips || exact == 0 && math.Signbit(other) != math.Signbit(exact)
			}
		}
	}
	if slack > 0 || flips {
		result.mark, result.slack = worst, float32(slack)
	}
	return result
}

// decide applies a function from floats to an integer, which is loose unless the extremes all give the same.
func (n *node) decide(f func(x, y float64) uint64, a, b cell) cell {
	result, worst := cell{bits: f(a.float(), b.float()) & n.to.mask()}, max(a.mark, b.mark)
	if worst.class() != loose {
		result.mark = worst
		return result
	}
	for _, x := range n.m.extremes(a) {
		for _, y := range n.m.extremes(b) {
			if f(x, y)&n.to.mask() != result.bits {
				result.mark = worst
			}
		}
	}
	return result
}

// withMarkOfBits returns a scalar that is made of bits with a mark. If they are loose, it may be anything.
func withMarkOfBits(c cell, k mark) cell {
	if c.mark = k; k.class() == loose {
		c.slack = float32(math.Inf(1))
	}
	return c
}

const openNaN = "the sign and the payload of a NaN are not fixed"

// markOfBits returns the mark for the bits of a scalar.
func (n *node) markOfBits(c cell, t number) mark {
	switch {
	case t.Float && math.IsNaN(c.float()):
		return n.anything(c, openNaN+", and %s reads them").mark
	case t.Float && c.mark.class() == loose && len(n.m.extremes(c)) == 1:
		return 0
	}
	return c.mark
}

// sum bounds what adding some floats in another order can change.
type sum struct {
	terms     int
	magnitude float64 // of all terms together
	grain     float64 // the greatest power of two that divides every term
	slack     float64 // that the terms had before
}

func (m *machine) sumOf(c cell) sum {
	if c.mark.class() == loose && m.noteOf(c.mark).sum != nil && m.noteOf(c.mark).result == c.bits {
		return *m.noteOf(c.mark).sum
	}
	return termOf(c)
}

func termOf(c cell) sum {
	x := math.Abs(c.float())
	if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return sum{grain: math.Inf(1), slack: float64(c.slack)}
	}
	fraction, exponent := math.Frexp(x)
	return sum{1, x, math.Ldexp(1, exponent-53+bits.TrailingZeros64(uint64(math.Ldexp(fraction, 53)))), float64(c.slack)}
}

func (s sum) plus(other sum) sum {
	return sum{s.terms + other.terms, s.magnitude + other.magnitude, min(s.grain, other.grain), s.slack + other.slack}
}

// spread returns how far the results of two orders can lie apart in a type. Terms on a coarse enough grid add up exactly.
func (s sum) spread(t number) float64 {
	if s.slack == 0 && (s.terms <= 2 || s.magnitude*t.epsilon() <= s.grain) {
		return 0
	}
	return s.slack + 2*float64(s.terms)*t.epsilon()*s.magnitude
}

// addInAnyOrder adds two floats that may themselves be such sums.
func (n *node) addInAnyOrder(a, b cell, rule string) cell {
	result := floatCell(n.to.round(a.float() + b.float()))
	if result.mark = max(a.mark, b.mark); result.mark >= opaque {
		return result
	}
	n.m.spend(8)
	s := n.m.sumOf(a).plus(n.m.sumOf(b))
	result.mark, result.slack = n.marked(loose, note{text: rule, sum: &s, result: result.bits}), float32(s.spread(n.to))
	return result
}

// accumulator adds up many floats whose order is open.
type accumulator struct {
	sum
	total cell
}

func newAccumulator(start cell) accumulator { return accumulator{termOf(start), start} }

func (a *accumulator) add(t number, term cell) {
	a.sum = a.plus(termOf(term))
	a.total = cell{bits: math.Float64bits(t.round(a.total.float() + term.float())), mark: max(a.total.mark, term.mark)}
}

func (a *accumulator) result(n *node) cell {
	if a.total.slack = 0; a.total.mark < opaque {
		a.total.mark = 0
	}
	return n.loosened(a.total, a.spread(n.to), openSum)
}

const openSum = "%s may add its terms in any order"

// fusable returns a product whose rounding may be skipped, as a fused multiply-add does.
func (n *node) fusable(a, b cell, rule string) cell {
	product := n.compute(func(x, y, _ float64) float64 { return x * y }, a, b, cell{})
	if lost := math.Abs(math.FMA(a.float(), b.float(), -product.float())); lost > 0 && !math.IsInf(lost, 0) {
		return n.loosened(product, 2*n.to.epsilon()*math.Abs(product.float()), rule)
	}
	return product
}

// inexact returns the result of a function that need not be rounded correctly, and may be off by some roundings.
func (n *node) inexact(f func(x, y, z float64) float64, a, b cell, roundings float64, rule string) cell {
	result := n.compute(f, a, b, cell{})
	x := result.float()
	// Every implementation gets the plain cases right, such as exp(0) and pow(2, 3).
	if plain := x == f(a.float(), b.float(), 0) && x == float64(float32(x)); plain && !n.has(approximate) || math.IsNaN(x) || math.IsInf(x, 0) {
		return result
	}
	return n.loosened(result, roundings*n.to.epsilon()*math.Abs(x), rule)
}
