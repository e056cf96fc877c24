package eval

import (
	"math"
	"slices"
)

// This file follows loose integers.

// choices are the values that an integer may have at most.
type choices struct {
	values   []uint64
	complete bool // there are no others
	// within, if not nil, says of any value whether it may be among them. The next op knows only the list again.
	within func(bits uint64) bool
	// bitsOf is the float whose bits the integer is, if it is that.
	bitsOf *looseNumber
}

const mostChoices = 256

var bothTruths = choices{values: []uint64{0, 1}, complete: true}

func (s *choices) add(bits uint64) {
	switch {
	case slices.Contains(s.values, bits):
	case len(s.values) == mostChoices:
		s.complete = false
	default:
		s.values = append(s.values, bits)
	}
}

func (s *choices) refute(bits uint64) bool {
	return s.complete && !slices.Contains(s.values, bits) || s.within != nil && !s.within(bits)
}

func (m *machine) choicesOf(c cell) choices {
	switch {
	case c.mark.class() != loose:
		return choices{values: []uint64{c.bits}, complete: true}
	case m.noteOf(c.mark).choices != nil:
		return *m.noteOf(c.mark).choices
	}
	return choices{values: []uint64{c.bits}}
}

// oneOf returns an integer that may have other values too, since it is made of a loose one.
func (m *machine) oneOf(bits uint64, all choices, cause mark) cell {
	all.add(bits)
	if all.complete && len(all.values) == 1 {
		return cell{bits: bits}
	}
	if len(m.notes) > mostNotes/2 {
		return m.madeOf(cell{bits: bits}, cause)
	}
	m.spend(8 + len(all.values))
	about := m.noteOf(cause)
	about.choices = &all
	return cell{bits: bits, mark: m.newMark(loose, about)}
}

func (m *machine) eitherTruth(c cell, cause mark) cell {
	about := m.noteOf(cause)
	about.choices = &bothTruths
	c.mark = m.sharedMark(loose, about)
	return c
}

// madeOf returns a scalar that comes from others with a mark. If that is loose, nothing is known of what else it may be.
func (m *machine) madeOf(c cell, cause mark) cell {
	c = cell{bits: c.bits, mark: cause}
	if cause.class() != loose {
		return c
	}
	c.mark, c.errorBound = m.withoutChoices(cause), unbounded
	return c
}

func (m *machine) withoutChoices(cause mark) mark {
	about := m.noteOf(cause)
	if about.choices == nil {
		return cause
	}
	about.choices = nil
	return m.sharedMark(loose, about)
}

// either returns the first of two scalars of the result's type, where a rule would allow the second as well.
func (n *node) either(a, b cell, rule string) cell {
	if n.m.sample == nil {
		return n.union(a, b, n.openBy(rule))
	}
	if n.m.sample.departs() {
		return b
	}
	return a
}

// union returns the first of two scalars of the result's type, which for a cause may be the second instead.
func (n *node) union(a, b cell, cause mark) cell {
	m := n.m
	switch {
	case a.mark >= opaque, a == b:
		return a
	case b.mark >= unwritten, n.to.boxes != nil:
		return m.madeOf(a, cause)
	case b.mark >= opaque:
		return b
	case n.to.Float && a.bits == b.bits && b.mark == 0:
		return a
	case n.to.Float:
		return cell{bits: a.bits, mark: m.withoutChoices(cause), errorBound: max(a.errorBound, b.errorBound+distance(a.float(), b.float()))}
	}
	first, second := m.choicesOf(a), m.choicesOf(b)
	all := choices{values: slices.Clone(first.values), complete: first.complete && second.complete}
	for _, bits := range second.values {
		all.add(bits)
	}
	if source := first.bitsOf; source != nil && source.errorBound == unbounded { // which may have any bits
		all.bitsOf = source
	}
	return m.oneOf(a.bits, all, cause)
}

// mapped applies a function to each pair of choices of two integers, of which one is loose.
// It leaves out a pair that breaks a precondition.
func (n *node) mapped(f func(a, b uint64) uint64, a, b cell) choices {
	m := n.m
	first := m.choicesOf(a)
	second := m.choicesOf(b)
	raised := m.raised
	pending := m.pending
	results := choices{complete: first.complete && second.complete}
	if len(first.values)*len(second.values) > mostChoices {
		return choices{}
	}
	m.spend(len(first.values) * len(second.values))
	for _, x := range first.values {
		for _, y := range second.values {
			m.raised, m.pending = 0, nil
			if result := f(x, y); m.raised == 0 && m.pending == nil {
				results.add(result)
			} else {
				results.complete = false
				n.unchecked("%s, and with another result %s may break a precondition", m.ruleOf(max(a.mark, b.mark)), n.Name)
			}
		}
	}
	m.raised, m.pending = raised, pending
	return results
}

// floatOf applies a function from the bits of an integer to those of a float.
func (n *node) floatOf(f func(bits uint64) uint64, a cell) cell {
	result := cell{bits: f(a.bits)}
	all := choices{}
	if a.mark.class() == loose {
		all = n.m.choicesOf(a)
	}
	if !all.complete {
		return n.m.madeOf(result, a.mark)
	}
	for _, other := range all.values {
		if f(other) != result.bits {
			result.mark = n.m.withoutChoices(a.mark)
			result.errorBound = max(result.errorBound, distance(result.float(), math.Float64frombits(f(other))))
		}
	}
	return result
}

// integerOf applies a function from floats to integers that never falls.
func (n *node) integerOf(f func(x float64) int64, a cell) cell {
	bitsOf := func(x int64) uint64 { return uint64(x) & n.to.mask() }
	if a.mark.class() != loose || a.errorBound == unbounded {
		return n.m.madeOf(cell{bits: bitsOf(f(a.float()))}, a.mark)
	}
	least, greatest := f(a.float()-a.errorBound), f(a.float()+a.errorBound)
	span := uint64(greatest - least)
	all := choices{complete: span < mostChoices}
	all.within = func(bits uint64) bool { return bitsOf(int64(bits)-least) <= span }
	for i := uint64(0); all.complete && i <= span; i++ {
		all.values = append(all.values, bitsOf(least+int64(i)))
	}
	return n.m.oneOf(bitsOf(f(a.float())), all, a.mark)
}

// bitsOfLoose returns the integer that holds the bits of a loose float.
func (n *node) bitsOfLoose(a cell) cell {
	source, bits := n.m.looseNumber(a, n.from), n.from.stored(a.bits)
	all := choices{bitsOf: &source}
	switch x := a.float(); {
	case x == 0 && a.errorBound == 0:
		all.values, all.complete = []uint64{0, n.from.format.SignBit()}, true
	case math.Abs(x) > a.errorBound: // neighbouring floats have neighbouring bits
		inner := n.from.format.Encode(x - math.Copysign(a.errorBound, x))
		outer := n.from.format.Encode(x + math.Copysign(a.errorBound, x))
		all.complete = outer-inner < mostChoices
		for other := inner; all.complete && other <= outer; other++ {
			all.values = append(all.values, other)
		}
	}
	return n.m.oneOf(bits, all, a.mark)
}
