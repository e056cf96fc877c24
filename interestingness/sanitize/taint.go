package sanitize

import (
	"math"

	"mlir-reduce-diff/mlirtext"
)

const (
	maxTaints = 1 << 20
	// Beyond this many taints, new ones no longer name the operand at fault.
	maxDetailedTaints = 1 << 14

	allBitsLost = math.MaxUint64
)

// The uses that turn a tainted value into a fault.
const (
	printed    = "printed"
	branchedOn = "branched on"
	asAddress  = "used as an address"
	asDivisor  = "used as a divisor"
	asSize     = "used as a size"
)

// taint says why a value is not defined, and in which bits.
type taint struct {
	op        *mlirtext.Op
	cause     cause
	hasNumber bool
	number    uint64 // the operand at fault
	lost      uint64 // the bits that are not defined
}

// taintID is an index in a [taintTable]. Zero is no taint.
type taintID uint32

// taintTable holds each distinct taint once, so that a cell carries only its number.
type taintTable struct {
	all []taint
	ids map[taint]taintID
}

// intern returns the number of t. It tries *last first, and updates it.
func (tt *taintTable) intern(t taint, last *taintID) taintID {
	if tt.all[*last] == t {
		return *last
	}
	id, ok := tt.ids[t]
	if !ok {
		if len(tt.all) >= maxTaints {
			panic(unknown("the program makes too many different undefined values"))
		}
		id = taintID(len(tt.all))
		tt.all, tt.ids[t] = append(tt.all, t), id
	}
	*last = id
	return id
}

// fresh returns the taint of a whole value that op makes.
func (tt *taintTable) fresh(op *mlirtext.Op, why cause) taintID {
	return tt.intern(taint{op: op, cause: why, lost: allBitsLost}, new(taintID))
}

// blame is like fresh, and remembers the operand at fault.
func (tt *taintTable) blame(op *mlirtext.Op, why cause, number uint64, last *taintID) taintID {
	t := taint{op: op, cause: why, lost: allBitsLost}
	if len(tt.all) < maxDetailedTaints {
		t.number, t.hasNumber = number, true
	}
	return tt.intern(t, last)
}

func (tt *taintTable) poison(id taintID) bool { return tt.all[id].cause.poison() }
func (tt *taintTable) lost(id taintID) uint64 { return tt.all[id].lost }

// worst picks the taint that a value made from two others inherits.
func (tt *taintTable) worst(a, b taintID) taintID {
	if !tt.poison(a) && tt.all[b].cause > tt.all[a].cause {
		return b
	}
	return a
}

// spread returns the taint with the origin of id that covers the given bits.
func (tt *taintTable) spread(id taintID, lost uint64, last *taintID) taintID {
	t := tt.all[id]
	switch {
	case t.cause.poison() || t.lost == lost:
		return id
	case lost == 0:
		return 0
	}
	t.lost = lost
	return tt.intern(t, last)
}

// misuse returns the end of a run in which op needs a value that is tainted.
func (m *machine) misuse(id taintID, op *mlirtext.Op, use string) Result {
	t := m.taints.all[id]
	if t.cause == arbitrary {
		return unknown("a result of %s that cannot be predicted is %s", t.op.Name, use)
	}
	r := t.fault()
	r.Fault.Use, r.Fault.UseAt = use, op.Origin()
	return r
}

// defined returns the bits of a value that op cannot do without.
func (m *machine) defined(c cell, op *mlirtext.Op, use string) uint64 {
	if c.taint != 0 {
		panic(m.misuse(c.taint, op, use))
	}
	return c.bits
}

// partial is an integer of which some bits are uninitialised.
type partial struct{ bits, lost uint64 }

func (p partial) ones() uint64  { return p.bits &^ p.lost }
func (p partial) zeros() uint64 { return ^p.bits &^ p.lost }

func (m *machine) partial(c cell, mask uint64) partial {
	return partial{c.bits, m.taints.lost(c.taint) & mask}
}

// evaluate is the general form of a scalar instruction.
func (m *machine) evaluate(in *instr, a, b, c cell) cell {
	operation, mask := in.operation, lowBits(int(in.toWidth))
	x, why := operation.narrow(&in.params, a.bits, b.bits, c.bits)
	result := cell{bits: x & mask}
	inherited := m.taints.worst(m.taints.worst(a.taint, b.taint), c.taint)
	if operation.divides && b.taint != 0 && m.partial(b, in.mask()).ones() == 0 {
		panic(m.misuse(b.taint, in.op, asDivisor))
	}
	switch {
	case why == divisionByZero && b.taint == 0, why == divisionOverflow && inherited == 0:
		panic(taint{op: in.op, cause: why}.fault())
	case m.taints.poison(inherited):
		result.taint = inherited
	case why != fine && inherited == 0, why == shiftTooFar && b.taint == 0:
		if number, ok := why.culprit(&in.params, a.bits, b.bits); ok {
			result.taint = m.taints.blame(in.op, why, number, &in.lastTaint)
		} else {
			result.taint = m.taints.intern(taint{op: in.op, cause: why, lost: allBitsLost}, &in.lastTaint)
		}
	case inherited != 0:
		lost := mask
		if operation.lost != nil {
			lost &= operation.lost(&in.params, m.partial(a, in.mask()), m.partial(b, in.mask()))
		}
		result.taint = m.taints.spread(inherited, lost, &in.lastTaint)
	}
	return result
}

// selectTainted is a select on a tainted condition. One that is merely
// uninitialised leaves defined the bits in which both choices agree.
func (m *machine) selectTainted(in *instr, condition, a, b cell) cell {
	lost := (a.bits ^ b.bits | m.taints.lost(a.taint) | m.taints.lost(b.taint)) & in.mask()
	a.taint = m.taints.spread(m.taints.worst(condition.taint, m.taints.worst(a.taint, b.taint)), lost, &in.lastTaint)
	return a
}

// freeze makes the undefined bits of a value arbitrary.
func (m *machine) freeze(op *mlirtext.Op, c cell) cell {
	if c.taint != 0 {
		c.taint = m.taints.intern(taint{op: op, cause: arbitrary, lost: m.taints.lost(c.taint)}, new(taintID))
	}
	return c
}
