package eval

import (
	"fmt"
	"math"
	"slices"
)

// This file follows loose values that a distance does not describe: integers, and floats such as 1 / ±0.

// choices are the values that a scalar may have.
type choices struct {
	values   []uint64 // that are known to be allowed
	complete bool     // no other is
	// holds, if not nil, tells of any value whether it is allowed. The next op knows only the list again.
	holds func(bits uint64) bool
}

const mostChoices = 256

func exactly(values ...uint64) choices { return choices{values: values, complete: true} }

func atLeast(values ...uint64) choices { return choices{values: values} }

var zeros = exactly(0, 1<<63)

func (s *choices) add(bits uint64) {
	switch {
	case slices.Contains(s.values, bits):
	case len(s.values) == mostChoices:
		s.complete = false
	default:
		s.values = append(s.values, bits)
	}
}

func (m *machine) choicesOf(c cell) choices {
	switch {
	case c.mark.class() != loose:
		return exactly(c.bits)
	case m.noteOf(c.mark).choices != nil:
		return *m.noteOf(c.mark).choices
	case c.slack == 0 && m.noteOf(c.mark).terms != nil:
		return exactly(c.bits)
	case c.slack > 0 && !math.IsInf(c.slack, 0):
		return atLeast(c.bits, math.Float64bits(c.float()-c.slack), math.Float64bits(c.float()+c.slack))
	}
	return atLeast(c.bits)
}

// bounded reports whether all that a float may be is known: as a list, or as the range between its choices.
func (m *machine) bounded(c cell) bool { return !math.IsInf(c.slack, 0) || m.choicesOf(c).complete }

// oneOf returns a scalar of the op's result type that a rule lets have other values too.
func (n *node) oneOf(bits uint64, all choices, rule string) cell {
	return n.oneOfType(n.to, bits, all, rule)
}

func (n *node) oneOfType(t number, bits uint64, all choices, rule string) cell {
	if all.add(bits); all.complete && len(all.values) == 1 {
		return cell{bits: bits}
	}
	n.m.spend(8 + len(all.values))
	c := cell{bits: bits, mark: n.m.newMark(loose, note{origin: n, text: rule, choices: &all})}
	if t.Float && !all.complete {
		c.slack = math.Inf(1)
	} else if t.Float {
		for _, other := range all.values {
			c.slack = max(c.slack, distance(c.float(), math.Float64frombits(other)))
		}
	}
	return c
}

// either returns the first of two scalars, where a rule would allow the second as well.
func (n *node) either(a, b cell, rule string) cell {
	if worst := max(a.mark, b.mark); worst >= opaque {
		return cell{bits: a.bits, mark: worst}
	}
	first, second := n.m.choicesOf(a), n.m.choicesOf(b)
	if n.to.Float && n.m.bounded(a) && n.m.bounded(b) && (!first.complete || !second.complete) {
		return n.loosened(cell{bits: a.bits}, max(a.slack, b.slack+distance(a.float(), b.float())), rule)
	}
	all := choices{values: slices.Clone(first.values), complete: first.complete && second.complete}
	for _, bits := range second.values {
		all.add(bits)
	}
	return n.oneOf(a.bits, all, rule)
}

// eitherZero returns a float that, if it is zero, may have either sign under a rule.
func (n *node) eitherZero(c cell, rule string) cell {
	if c.float() == 0 && c.mark < opaque && c.slack == 0 {
		made := n.m.termsOf(c)
		if c.mark = n.marked(loose, note{text: rule, choices: &zeros}); made != (terms{}) {
			return n.withTerms(c, made, rule)
		}
	}
	return c
}

// madeOf returns a scalar that comes from others with a mark. If that is loose, nothing is known of what else it may be.
func (n *node) madeOf(c cell, k mark) cell {
	if c.mark = k; k.class() == loose {
		c.mark, c.slack = n.marked(loose, note{text: n.m.ruleOf(k)}), math.Inf(1)
	}
	return c
}

// mapped applies a function to each pair of choices of two operands, of which one is loose. It leaves out a pair
// that breaks a precondition.
func (n *node) mapped(f func(a, b uint64) uint64, a, b cell) choices {
	m := n.m
	first, second, raised, pending := m.choicesOf(a), m.choicesOf(b), m.raised, m.pending
	m.spend(len(first.values) * len(second.values))
	results := choices{complete: first.complete && second.complete}
	for _, x := range first.values {
		for _, y := range second.values {
			m.raised, m.pending = 0, nil
			if result := f(x, y); m.raised == 0 && m.pending == nil {
				results.add(result)
			} else {
				results.complete = false
				m.doubtf("%s, and with another result %s breaks a precondition", m.ruleOf(max(a.mark, b.mark)), n.Name)
			}
		}
	}
	m.raised, m.pending = raised, pending
	return results
}

// converted applies a function on bits to one scalar.
func (n *node) converted(f func(bits uint64) uint64, a cell) cell {
	if a.mark.class() != loose {
		return cell{bits: f(a.bits), mark: a.mark}
	}
	return n.oneOf(f(a.bits), n.mapped(func(x, _ uint64) uint64 { return f(x) }, a, cell{}), n.m.ruleOf(a.mark))
}

// rounded applies a function from floats to integers that never falls.
func (n *node) rounded(f func(x float64) int64, a cell) cell {
	bitsOf := func(x int64) uint64 { return uint64(x) & n.to.mask() }
	if a.mark.class() != loose || n.m.choicesOf(a).complete || !n.m.bounded(a) {
		return n.converted(func(bits uint64) uint64 { return bitsOf(f(math.Float64frombits(bits))) }, a)
	}
	least, greatest := f(a.float()-a.slack), f(a.float()+a.slack)
	span, all := uint64(greatest-least), exactly()
	for i := range min(span, mostChoices) + 1 {
		all.add(bitsOf(least + int64(i)))
	}
	all.holds = func(bits uint64) bool { return bitsOf(int64(bits)-least) <= span }
	return n.oneOf(bitsOf(f(a.float())), all, n.m.ruleOf(a.mark))
}

const openNaN = "the sign and the payload of a NaN are not fixed"

// bitcast keeps the bits of a scalar, as one of another type.
func bitcast(n *node, a, _, _ cell) cell {
	cast := func(bits uint64) uint64 { return n.to.fromBytes(n.from.bytes(bits)).bits }
	floatOf := func(bits uint64) float64 { return n.from.fromBytes(n.to.bytes(bits)).float() }
	switch {
	case a.mark >= opaque || !n.from.Float || n.from == n.to:
	case math.IsNaN(a.float()) && a.mark == 0:
		const quiet = 0x7ff8 << 48
		all := atLeast(cast(quiet), cast(quiet|1<<63))
		all.holds = func(bits uint64) bool { return math.IsNaN(floatOf(bits)) }
		return n.oneOf(cast(a.bits), all, openNaN+", and %s reads them")
	case n.to.Float:
		return n.madeOf(cell{bits: cast(a.bits)}, n.markOfBits(a, n.from))
	case math.IsNaN(a.float()):
		return n.oneOf(cast(a.bits), atLeast(cast(a.bits^1<<63)), openNaN+", and %s reads them")
	case n.m.bounded(a) && !n.m.choicesOf(a).complete:
		holds := func(bits uint64) bool { return distance(floatOf(bits), a.float()) <= a.slack }
		all := choices{complete: math.Abs(a.float()) > a.slack, holds: holds}
		// Neighbouring floats have neighbouring bits.
		for _, step := range []uint64{1, math.MaxUint64} {
			for bits, left := cast(a.bits), mostChoices; left >= 0 && holds(bits); bits, left = (bits+step)&n.to.mask(), left-1 {
				all.add(bits)
			}
		}
		return n.oneOf(cast(a.bits), all, n.m.ruleOf(a.mark))
	}
	return n.converted(cast, a)
}

// markOfBits returns the mark for some of the bits of a scalar.
func (n *node) markOfBits(c cell, t number) mark {
	switch all := n.m.choicesOf(c); {
	case c.mark >= opaque:
		return c.mark
	case t.Float && math.IsNaN(c.float()):
		return n.marked(loose, note{text: fmt.Sprintf("%s, and %s reads them", openNaN, n.Name)})
	case all.complete && len(all.values) == 1:
		return 0
	}
	return n.madeOf(c, c.mark).mark
}
