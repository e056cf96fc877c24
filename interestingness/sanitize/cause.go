package sanitize

import (
	"math"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// cause is why a value is not defined. Causes are ordered: of two, the higher is reported.
type cause uint8

const (
	fine cause = iota

	// An arbitrary value is not a fault, but what it prints cannot be predicted.
	arbitrary

	// Uninitialised values are tracked bit by bit.
	neverWritten // memory that no load has read yet
	readUnwritten
	undefConstant

	// Poison takes the whole value.
	poisonConstant
	poisonLane
	laneOutOfRange
	shiftTooFar
	signedWrap
	unsignedWrap
	inexact
	commonBits
	negative
	edgeOperand
	castOutOfRange
	unexpectedNaN
	unexpectedInfinity

	// These are faults at once.
	divisionByZero
	divisionOverflow
)

func (c cause) poison() bool { return c >= poisonConstant }

// descriptions holds the text of each cause. In it, {type} is the op's first
// operand type, {result} its result type, and {value} the offending operand.
var descriptions = [...]struct {
	kind FaultKind
	// what is used if the operand is known, and brief otherwise.
	brief, what string
}{
	neverWritten:   {kind: Uninitialised, brief: "allocates memory that is never written"},
	readUnwritten:  {kind: Uninitialised, brief: "reads memory that was never written"},
	undefConstant:  {kind: Uninitialised, brief: "gives an undefined value"},
	poisonConstant: {kind: Poison, brief: "gives poison"},
	poisonLane:     {kind: Poison, brief: "leaves a lane of a vector undefined"},
	laneOutOfRange: {OutOfBounds, "uses a lane outside a {type}", "uses lane {value} of a {type}"},
	shiftTooFar:    {Shift, "shifts an {type} by its width or more", "shifts an {type} by {value}"},
	signedWrap:     {kind: Overflow, brief: "overflows an {result} that must not wrap as a signed number (nsw)"},
	unsignedWrap:   {kind: Overflow, brief: "overflows an {result} that must not wrap as an unsigned number (nuw)"},
	inexact:        {kind: Overflow, brief: "drops bits of an {type} although it is marked exact"},
	commonBits:     {kind: Overflow, brief: "has operands with a bit in common although it is marked disjoint"},
	negative:       {kind: Overflow, brief: "has a negative operand although it is marked nneg"},
	edgeOperand:    {Poison, "is not defined for its operand", "is not defined for {value}"},
	castOutOfRange: {
		Cast, "converts a float to an {result}, which cannot hold it", "converts {value} to an {result}, which cannot hold it",
	},
	unexpectedNaN:      {kind: Poison, brief: "meets a NaN although it is marked nnan"},
	unexpectedInfinity: {kind: Poison, brief: "meets an infinity although it is marked ninf"},
	divisionByZero:     {kind: Division, brief: "divides an {type} by zero"},
	divisionOverflow:   {kind: Division, brief: "divides the least {type} by -1"},
}

// culprit returns the operand that a message about the cause names, if it names one.
func (c cause) culprit(p *params, a, b uint64) (number uint64, ok bool) {
	switch c {
	case shiftTooFar:
		if p.width == 1 {
			return b, true
		}
		return uint64(p.signed(b)), true
	case edgeOperand:
		return uint64(p.signed(a)), true
	case castOutOfRange:
		return math.Float64bits(p.format.Decode(a)), true
	}
	return 0, false
}

// fault describes where a taint comes from.
func (t taint) fault() Result {
	description := descriptions[t.cause]
	text, number := description.brief, ""
	if t.hasNumber {
		text, number = description.what, string(appendSigned(nil, t.number))
		if t.cause == castOutOfRange {
			number = string(appendFloat(nil, math.Float64frombits(t.number), 'g', 10))
		}
	}
	typeOf := func(values []*mlirtext.Value) string {
		switch {
		case len(values) == 0:
			return ""
		case t.cause == laneOutOfRange:
			return string(values[0].Type)
		}
		return string(values[0].Type.Element())
	}
	fill := strings.NewReplacer("{type}", typeOf(t.op.Operands), "{result}", typeOf(t.op.Results), "{value}", number)
	return faulty(t.op, description.kind, "%s", fill.Replace(text))
}
