package eval

import (
	"cmp"
	"math"
)

// This file works out how far off a float may be at worst. Such a bound can show that a result
// is wrong, but never that it is right: it grows many times over with each layer of a model.
//
// A loose float with a bound of 0 is a zero or a NaN whose sign is open. One that is unbounded may be anything.

var unbounded = math.Inf(1)

func isFinite(x float64) bool { return math.Abs(x) < math.Inf(1) }

// distance is how far apart two floats are. A NaN is infinitely far from a number.
func distance(x, y float64) float64 {
	if x == y || math.IsNaN(x) && math.IsNaN(y) {
		return 0
	}
	if d := math.Abs(x - y); !math.IsNaN(d) {
		return d
	}
	return unbounded
}

// widened returns a float that may be off by some more, for a cause. Where it may then overflow, it is unbounded.
func (n *node) widened(c cell, by float64, cause mark) cell {
	if by == 0 || c.mark >= opaque || n.m.sample != nil {
		return c
	}
	if !(by <= c.errorBound) {
		c.mark = cause
	}
	format := cmp.Or(n.to.format, n.from.format)
	c.errorBound += by
	if !isFinite(format.Round(math.Abs(c.float()) + c.errorBound)) {
		c.errorBound = unbounded
	}
	return c
}

// approximately returns a float that a rule lets this op get wrong by some distance.
func (n *node) approximately(c cell, by float64, rule string) cell {
	if s := n.m.sample; s != nil {
		if isFinite(by) {
			c.bits = math.Float64bits(n.to.format.Round(c.float() + s.noise(by)))
		}
		return c
	}
	return n.widened(c, by, n.openBy(rule))
}

// anything returns a scalar of which a rule leaves all open.
func (n *node) anything(c cell, rule string) cell {
	if c.mark >= opaque || n.m.sample != nil {
		return c
	}
	return n.m.madeOf(c, n.openBy(rule))
}

// eitherSign returns a float that, if it is zero or a NaN, may have either sign under a rule.
func (n *node) eitherSign(c cell, rule string) cell {
	switch x := c.float(); {
	case x != 0 && !math.IsNaN(x), c.mark >= opaque, c.errorBound > 0:
	case n.m.sample == nil:
		c.mark = n.openBy(rule)
	case n.m.sample.departs():
		c.bits ^= signBit
	}
	return c
}

const (
	signBit     = 1 << 63
	openNaN     = "the sign and the payload of a NaN from %s are not fixed"
	openPayload = "the payload of a NaN from %s is not fixed"
)

// extremes holds the values of a float at which the functions of this package are greatest and least: the ends of its range, and zero.
type extremes struct {
	values [4]float64
	count  int
}

func (e *extremes) all() []float64 { return e.values[:e.count] }

func (m *machine) extremesOf(c cell) extremes {
	switch x := c.float(); {
	case c.mark == 0, c.errorBound == 0 && m.noteOf(c.mark).text == openPayload:
		return extremes{[4]float64{x}, 1}
	case c.errorBound == 0:
		return extremes{[4]float64{x, negate(x)}, 2}
	case math.Abs(x) > c.errorBound:
		return extremes{[4]float64{x - c.errorBound, x + c.errorBound}, 2}
	default:
		return extremes{[4]float64{x - c.errorBound, x + c.errorBound, 0, negate(0)}, 4}
	}
}

// negate flips the sign bit, also of a NaN.
func negate(x float64) float64 { return math.Float64frombits(math.Float64bits(x) ^ signBit) }

// floatFunction takes up to three floats. It must be monotonic in each on either side of zero.
type floatFunction func(x, y, z float64) float64

// compute does arithmetic on floats and rounds. A NaN that comes of that may be any.
func (n *node) compute(f floatFunction, a, b, c cell) cell {
	exact := f(a.float(), b.float(), c.float())
	result := floatCell(n.round(exact))
	switch worst := max(a.mark, b.mark, c.mark); {
	case worst >= opaque:
		result.mark = worst
		return result
	case worst != 0:
		result = n.bounded(result, func(x, y, z float64) float64 { return n.to.format.Round(f(x, y, z)) }, a, b, c)
	}
	if math.IsNaN(exact) {
		result.bits |= quietBit
		return n.eitherSign(result, openNaN)
	}
	if n.has(contract) && (result.float() != exact || result.errorBound > 0) {
		result.detail = unrounded
	}
	return result
}

const quietBit = 1 << 51

// bounded gives the result of a function the error that its operands cause. One of them is loose.
func (n *node) bounded(result cell, f floatFunction, a, b, c cell) cell {
	m, cause := n.m, a
	for _, other := range [...]cell{b, c} {
		if other.mark != 0 && (cause.mark == 0 || other.errorBound > cause.errorBound) {
			cause = other
		}
	}
	m.spend(3)
	if cause.errorBound == unbounded {
		result.mark, result.errorBound = cause.mark, unbounded
		return result
	}
	xs, ys, zs := m.extremesOf(a), m.extremesOf(b), m.extremesOf(c)
	for _, x := range xs.all() {
		for _, y := range ys.all() {
			for _, z := range zs.all() {
				if other := f(x, y, z); math.Float64bits(other) != result.bits {
					result.mark, result.errorBound = cause.mark, max(result.errorBound, distance(result.float(), other))
				}
			}
		}
	}
	return result
}

// withSign applies a function that changes no bit of a float but its sign, and so keeps what a NaN holds.
func (n *node) withSign(f func(x, y float64) float64, a, b cell) cell {
	result := floatCell(f(a.float(), b.float()))
	if worst := max(a.mark, b.mark); worst.class() != loose {
		result.mark = worst
		return result
	}
	result = n.bounded(result, func(x, y, _ float64) float64 { return f(x, y) }, a, b, cell{})
	if result.mark == 0 && a.mark != 0 && math.IsNaN(a.float()) {
		result.mark = n.m.sharedMark(loose, note{origin: n.m.noteOf(a.mark).origin, text: openPayload})
	}
	return result
}

// negated returns a float with the other sign. All else that is known of it stays true.
func negated(c cell) cell {
	c.bits ^= signBit
	return c
}

// classified applies a test to a float. It must not change its answer between the float's extremes.
func (n *node) classified(test func(x float64) bool, a cell) cell {
	result := cell{bits: truth(test(a.float()))}
	if a.mark.class() != loose {
		result.mark = a.mark
		return result
	}
	differs := a.errorBound == unbounded
	ends := n.m.extremesOf(a)
	for _, x := range ends.all() {
		differs = differs || truth(test(x)) != result.bits
	}
	if differs {
		return n.m.eitherTruth(result, a.mark)
	}
	return result
}

// outcomes returns the ways in which two floats may compare.
func outcomes(a, b cell) (all int) {
	x, y := a.float(), b.float()
	switch {
	case a.errorBound == unbounded && b.errorBound == unbounded:
		return less | equal | greater | unordered
	case math.IsNaN(x) && a.errorBound == 0, math.IsNaN(y) && b.errorBound == 0:
		return unordered
	case a.errorBound == unbounded || b.errorBound == unbounded:
		return less | equal | greater | unordered
	}
	if x-a.errorBound < y+b.errorBound {
		all |= less
	}
	if x+a.errorBound > y-b.errorBound {
		all |= greater
	}
	if x-a.errorBound <= y+b.errorBound && x+a.errorBound >= y-b.errorBound {
		all |= equal
	}
	return all
}

// compare returns whether the outcome of comparing two floats is among some.
func (n *node) compare(accepted int, a, b cell) cell {
	result := cell{bits: truth(accepted&outcomes(floatCell(a.float()), floatCell(b.float())) != 0)}
	worst := max(a.mark, b.mark)
	if worst.class() != loose {
		result.mark = worst
		return result
	}
	possible := outcomes(a, b)
	if len(n.Operands) == 2 && n.Operands[0] == n.Operands[1] {
		possible &= equal | unordered
	}
	if possible&accepted != 0 && possible&^accepted != 0 {
		return n.m.eitherTruth(result, worst)
	}
	return result
}
