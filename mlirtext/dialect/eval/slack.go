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

// compute applies a function to floats and rounds. If an operand is loose, it tries the other choices too.
func (n *node) compute(f func(x, y, z float64) float64, a, b, c cell) cell {
	result, worst := floatCell(n.to.round(f(a.float(), b.float(), c.float()))), max(a.mark, b.mark, c.mark)
	if worst.class() != loose {
		result.mark = worst
		return result
	}
	m := n.m
	xs, ys, zs := m.choicesOf(a), m.choicesOf(b), m.choicesOf(c)
	m.spend(8 + len(xs.values)*len(ys.values)*len(zs.values))
	all, slack := choices{complete: xs.complete && ys.complete && zs.complete}, 0.0
	for _, x := range xs.values {
		for _, y := range ys.values {
			for _, z := range zs.values {
				other := n.to.round(f(math.Float64frombits(x), math.Float64frombits(y), math.Float64frombits(z)))
				all.add(math.Float64bits(other))
				slack = max(slack, distance(result.float(), other))
			}
		}
	}
	if !all.complete && m.bounded(a) && m.bounded(b) && m.bounded(c) && !math.IsInf(slack, 0) {
		if slack > 0 {
			return n.loosened(result, slack, m.ruleOf(worst))
		}
		all.complete = true
	}
	return n.oneOf(result.bits, all, m.ruleOf(worst))
}

// decide applies a test to floats. Between their choices it must not come out in a way that it does at none.
func (n *node) decide(test func(x, y float64) bool, a, b cell) cell {
	f := func(x, y uint64) uint64 { return truth(test(math.Float64frombits(x), math.Float64frombits(y))) }
	worst := max(a.mark, b.mark)
	if worst.class() != loose {
		return cell{bits: f(a.bits, b.bits), mark: worst}
	}
	all := n.mapped(f, a, b)
	all.complete = n.m.bounded(a) && n.m.bounded(b) || len(all.values) == 2
	return n.oneOfType(int32Type, f(a.bits, b.bits), all, n.m.ruleOf(worst))
}

// terms is what a value was made of, by ops that may be carried out in another order.
type terms struct {
	result  float64 // tells the value from what other ops have made of it
	sum     *sum
	factors *factors
}

func (m *machine) termsOf(c cell) terms {
	if c.mark.class() == loose {
		if t := m.noteOf(c.mark).terms; t != nil && math.Abs(t.result) == math.Abs(c.float()) {
			return *t
		}
	}
	return terms{}
}

func (n *node) withTerms(c cell, t terms, rule string) cell {
	about := note{origin: n, text: rule, terms: &t}
	if t.result = c.float(); c.mark.class() == loose {
		about.choices = n.m.noteOf(c.mark).choices
	}
	c.mark = n.m.newMark(loose, about)
	return c
}

// negated returns a float with the other sign. A sum stays one, whose terms may still be reordered with others.
func (n *node) negated(c cell) cell {
	if c.mark.class() == loose && n.m.noteOf(c.mark).choices != nil {
		return n.compute(func(x, _, _ float64) float64 { return -x }, c, cell{}, cell{})
	}
	c.bits ^= 1 << 63
	return c
}

// sum bounds what adding some floats in another order can change.
type sum struct {
	terms     int
	magnitude float64 // of all terms together
	grain     float64 // the greatest power of two that divides every term
	slack     float64 // that the terms had before
}

func (m *machine) sumOf(c cell) sum {
	if s := m.termsOf(c).sum; s != nil {
		return *s
	}
	return termOf(c)
}

func termOf(c cell) sum {
	x := math.Abs(c.float())
	if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return sum{grain: math.Inf(1), slack: c.slack}
	}
	fraction, exponent := math.Frexp(x)
	return sum{1, x, math.Ldexp(1, exponent-53+bits.TrailingZeros64(uint64(math.Ldexp(fraction, 53)))), c.slack}
}

func (s sum) plus(other sum) sum {
	return sum{s.terms + other.terms, s.magnitude + other.magnitude, min(s.grain, other.grain), s.slack + other.slack}
}

// spread returns how far the results of two orders can lie apart in a type. Terms on a coarse enough grid add up exactly.
func (s sum) spread(t number) float64 {
	switch {
	case s.slack == 0 && s.terms <= 2:
		return 0
	case math.IsInf(t.round(s.magnitude), 0): // one order may overflow where another does not
		return math.Inf(1)
	case s.slack == 0 && s.magnitude*t.epsilon() <= s.grain:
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
	if result.mark, result.slack = 0, s.spread(n.to); result.slack == 0 && result.float() == 0 {
		result = n.compute(func(x, y, _ float64) float64 { return x + y }, a, b, cell{}) // for the sign
	}
	return n.withTerms(result, terms{sum: &s}, rule)
}

// factors has the binary logarithms of the greatest and the least product that some order of multiplying meets.
type factors struct {
	count           int
	greatest, least float64
	negative        bool
}

func (m *machine) factorsOf(c cell) factors {
	f := factors{count: 1, greatest: max(0, math.Log2(math.Abs(c.float()))), least: min(0, math.Log2(math.Abs(c.float())))}
	if known := m.termsOf(c).factors; known != nil {
		f = *known
	}
	f.negative = math.Signbit(c.float())
	return f
}

// multipliedInAnyOrder returns a product, with what becomes of it if its factors overflow or underflow in some orders only.
func (n *node) multipliedInAnyOrder(product cell, a, b factors, rule string) cell {
	f := factors{a.count + b.count, a.greatest + b.greatest, a.least + b.least, a.negative != b.negative}
	// A factor that is 0, infinite or NaN has the same effect in any order.
	if product.mark >= opaque || math.IsInf(f.greatest-f.least, 0) || math.IsNaN(f.greatest-f.least) {
		return product
	}
	sign := 1 - 2*float64(truth(f.negative))
	greatest, least := n.to.round(sign*math.Exp2(f.greatest)), n.to.round(sign*math.Exp2(f.least)*n.to.epsilon())
	if f.count > 2 && (math.IsInf(greatest, 0) || least == 0) {
		all := atLeast(math.Float64bits(n.to.round(sign * math.Exp2(f.greatest+f.least))))
		for _, x := range []float64{greatest, n.to.round(sign * math.Exp2(f.least))} {
			if math.IsInf(x, 0) || x == 0 {
				all.add(math.Float64bits(x))
			}
		}
		product = n.oneOf(product.bits, all, rule)
	}
	return n.withTerms(product, terms{factors: &f}, rule)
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
