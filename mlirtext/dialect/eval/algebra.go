package eval

import (
	"math"
	"math/bits"
)

// This file bounds what an expression can come to in any algebraically equal form. However it is multiplied
// out or regrouped, no rounding is greater than one of the expression with every term taken as positive.

// form is what matters of an expression whose ops may be rewritten together.
type form struct {
	roundings float64
	magnitude float64 // with every term taken as positive
	inherited float64 // the error that its operands bring along
	grain     float64 // the greatest power of two that divides every term
	// greatest and least are the sizes that a partial result can reach.
	greatest, least float64
}

// recentForms is how many are kept. An older one counts as an operand with an error, since no rewrite reaches that far.
const recentForms = 1 << 17

// formOf returns the expression that a float is the result of, or else the float as a term of its own.
func (m *machine) formOf(c cell) form {
	if age := m.formsMade - int(c.detail-firstForm); c.mark < opaque && c.detail >= firstForm && age <= recentForms {
		return m.forms[int(c.detail-firstForm)%recentForms]
	}
	size := math.Abs(c.float())
	term := form{magnitude: size + c.errorBound, inherited: c.errorBound, grain: grainOf(size), least: 1}
	term.greatest = max(1, term.magnitude)
	if size > 0 {
		term.least = min(1, size)
	}
	return term
}

func (m *machine) keepForm(f form) detail {
	if len(m.forms) < recentForms {
		m.forms = append(m.forms, f)
	}
	m.forms[m.formsMade%recentForms] = f
	m.formsMade++
	return firstForm + detail(m.formsMade-1)
}

// grainOf returns the greatest power of two that divides a float. Any divides 0.
func grainOf(x float64) float64 {
	const fractionBits = 1<<52 - 1
	word := math.Float64bits(math.Abs(x))
	switch {
	case x == 0:
		return math.Inf(1)
	case word&fractionBits == 0:
		return math.Abs(x)
	}
	return math.Abs(x) - math.Float64frombits(word&^(1<<bits.TrailingZeros64(word)))
}

func (a form) plus(b form) form {
	magnitude := a.magnitude + b.magnitude
	return form{
		roundings: a.roundings + b.roundings + 1,
		magnitude: magnitude,
		inherited: a.inherited + b.inherited,
		grain:     min(a.grain, b.grain),
		greatest:  max(a.greatest, b.greatest, magnitude),
		least:     min(a.least, b.least),
	}
}

func (a form) times(b form) form {
	return form{
		roundings: a.roundings + b.roundings + 1,
		magnitude: a.magnitude * b.magnitude,
		inherited: a.inherited*b.magnitude + b.inherited*a.magnitude,
		grain:     a.grain * b.grain,
		greatest:  a.greatest * b.greatest,
		least:     a.least * b.least,
	}
}

// reciprocalOf returns the form of 1/c.
func (m *machine) reciprocalOf(c cell) form {
	divisor, size := m.formOf(c), math.Abs(c.float())
	magnitude := 1 / max(size-c.errorBound, 0)
	inverse := form{
		roundings: divisor.roundings + reciprocalRoundings,
		magnitude: magnitude,
		inherited: magnitude - 1/size,
		greatest:  max(1/divisor.least, magnitude),
		least:     1 / divisor.greatest,
	}
	if grainOf(size) == size {
		inverse.grain = 1 / size
	}
	return inverse
}

// reciprocalRoundings is the error of a reciprocal that is estimated and then refined, as x86-64 does it.
const reciprocalRoundings = 4

// reassociated returns the result of an op, in the order as written, with the error that another form of its expression may have.
func (n *node) reassociated(asWritten cell, f form, cause mark) cell {
	if asWritten.mark >= opaque {
		return asWritten
	}
	n.m.spend(3)
	asWritten.detail = n.m.keepForm(f)
	if f.roundings == 1 {
		return asWritten
	}
	format := n.to.format
	relative := f.roundings * format.Epsilon()
	own := 2 * relative * (1 + relative) * f.magnitude // both the form as written and the other may be off
	if f.least < format.LeastNormal() {
		own += f.roundings * format.LeastNormal() * f.greatest
	}
	switch {
	case !isFinite(format.Round(f.greatest+own)) || !isFinite(asWritten.float()) || !isFinite(f.inherited):
		own = unbounded
	case f.inherited == 0 && f.magnitude*format.Epsilon() <= f.grain && f.grain >= format.LeastNormal():
		own = 0 // every partial result is exact
	}
	result := cell{bits: asWritten.bits, detail: asWritten.detail}
	if f.inherited > 0 && isFinite(f.inherited) {
		result.mark, result.errorBound = asWritten.mark, f.inherited
	}
	if result.mark == 0 && (result.errorBound > 0 || result.float() == 0) {
		result.mark = cause // a zero may have either sign
	}
	return n.widened(result, own, cause)
}
