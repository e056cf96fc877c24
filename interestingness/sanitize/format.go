package sanitize

import "math"

// format is a floating-point format that the interpreter can compute in. Zero is none.
type format uint8

const (
	half format = iota + 1
	brain
	single
	double
)

var formatShapes = [...]struct{ exponent, fraction uint }{half: {5, 10}, brain: {8, 7}, single: {8, 23}, double: {11, 52}}

func (f format) signBit() uint64 {
	return 1 << (formatShapes[f].exponent + formatShapes[f].fraction)
}
func (f format) infinity() uint64 { return f.signBit() - 1<<formatShapes[f].fraction }
func (f format) quietBit() uint64 { return 1 << (formatShapes[f].fraction - 1) }

func (f format) isNaN(x uint64) bool { return x&^f.signBit() > f.infinity() }
func (f format) isInf(x uint64) bool { return x&^f.signBit() == f.infinity() }

// decode is exact. A NaN keeps its sign and payload.
func (f format) decode(x uint64) float64 {
	switch {
	case f == double:
		return math.Float64frombits(x)
	case f == single && x&0x7fffffff <= 0x7f800000:
		return float64(math.Float32frombits(uint32(x)))
	}
	shape := formatShapes[f]
	sign, magnitude := bit(x&f.signBit() != 0)<<63, x&^f.signBit()
	aligned := magnitude << (52 - shape.fraction)
	if magnitude >= f.infinity() {
		return math.Float64frombits(sign | double.infinity() | aligned)
	}
	// Scaling corrects the exponent's bias, and normalises a subnormal number.
	scale := math.Float64frombits((2047 - 1<<(shape.exponent-1)) << 52)
	return math.Float64frombits(sign|aligned) * scale
}

// encode rounds to the nearest number, and to the even one of two. A NaN becomes quiet.
func (f format) encode(x float64) uint64 {
	bits := math.Float64bits(x)
	switch nan := math.IsNaN(x); {
	case f == double && !nan:
		return bits
	case f == single && !nan:
		return uint64(math.Float32bits(float32(x)))
	}
	shape, sign := formatShapes[f], bits>>63*f.signBit()
	switch {
	case math.IsNaN(x):
		return sign | f.infinity() | f.quietBit() | bits&lowBits(52)>>(52-shape.fraction)
	case math.IsInf(x, 0):
		return sign | f.infinity()
	}
	bias := 1<<(shape.exponent-1) - 1
	exponent := max(int(bits>>52&0x7ff)-1023, 1-bias)
	// A fraction that rounds up carries into the exponent, as it should.
	scaled := uint64(math.RoundToEven(math.Ldexp(math.Abs(x), int(shape.fraction)-exponent)))
	return sign | min(uint64(exponent+bias-1)<<shape.fraction+scaled, f.infinity())
}

func (f format) round(x float64) float64 { return f.decode(f.encode(x)) }

// working returns the format in which x86-64 computes for f.
func (f format) working() format { return max(f, single) }
