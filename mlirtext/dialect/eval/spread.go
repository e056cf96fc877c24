package eval

import (
	"math"
	"slices"
)

// This file judges one number. Its bound can refute it, and only what samples have shown can allow it.

// looseNumber is a scalar that the rules leave open.
type looseNumber struct {
	cell
	choices
	t    number
	rule string
	// keepsSign says that it is a NaN of which only the payload is open.
	keepsSign bool
}

func (m *machine) looseNumber(c cell, t number) looseNumber {
	l := looseNumber{cell: c, t: t, rule: m.ruleOf(c.mark), keepsSign: m.noteOf(c.mark).text == openPayload}
	if !t.Float {
		l.choices = m.choicesOf(c)
	}
	return l
}

// judge takes the bits of a value that a side has computed, and those of the samples.
// Floats may be off by a relative blur, which is what printing does to them.
func (l looseNumber) judge(seen uint64, samples []uint64, blur float64) Legality {
	switch source := l.bitsOf; {
	case l.t.Float:
		return l.judgeFloat(math.Float64frombits(seen), mapped(samples, math.Float64frombits), blur)
	case l.refute(seen):
		return Illegal
	case source != nil:
		decode := func(bits uint64) float64 { return source.t.format.Decode(bits & source.t.mask()) }
		return source.judgeFloat(decode(seen), mapped(samples, decode), 0)
	case seen == l.bits || slices.Contains(samples, seen):
		return Legal
	}
	natural := func(bits uint64) float64 { return float64(l.t.natural(bits)) }
	return witnessed(withinSpread(natural(seen), append(mapped(samples, natural), natural(l.bits)), 0))
}

func (l looseNumber) judgeFloat(seen float64, samples []float64, blur float64) Legality {
	x := l.float()
	if l.errorBound < unbounded {
		reach := l.errorBound
		if isFinite(x) {
			reach += blur * (math.Abs(x) + l.errorBound)
		}
		if distance(seen, x) > reach || l.keepsSign && math.IsNaN(x) && math.Signbit(seen) != math.Signbit(x) {
			return Illegal
		}
	}
	if l.errorBound == 0 { // just the sign of a zero or a NaN
		return Legal
	}
	samples = append(samples, x)
	if !isFinite(seen) {
		return witnessed(slices.ContainsFunc(samples, func(sample float64) bool { return distance(seen, sample) == 0 }))
	}
	// Any rounding on the way may have gone the other way, however rarely it does in the samples.
	lastPlace := (2*l.t.format.Epsilon()+2*blur)*math.Abs(seen) + l.t.format.Least()
	finite := slices.DeleteFunc(samples, func(sample float64) bool { return !isFinite(sample) })
	return witnessed(withinSpread(seen, finite, lastPlace))
}

// withinSpread reports whether a number looks like one more sample. A few samples do not show the tails of their
// distribution, so the range counts once more on either side. Two values alone are a choice, with nothing in between.
func withinSpread(seen float64, samples []float64, lastPlace float64) bool {
	slices.Sort(samples)
	samples = slices.Compact(samples)
	if len(samples) <= 2 {
		return slices.ContainsFunc(samples, func(sample float64) bool { return math.Abs(seen-sample) <= lastPlace })
	}
	least, greatest := samples[0], samples[len(samples)-1]
	margin := greatest - least + lastPlace
	return least-margin <= seen && seen <= greatest+margin
}

func witnessed(is bool) Legality {
	if is {
		return Legal
	}
	return Undecided
}

func mapped[From, To any](items []From, f func(From) To) []To {
	results := make([]To, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
