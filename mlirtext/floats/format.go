// Package floats is the float arithmetic that both interpreters share: the binary formats, and
// the functions of the C library. It is no part of the stable API, and may change.
package floats

import "math"

// Format is a binary format of IEEE 754, or one that is built like those. Zero is none.
type Format uint8

// The formats, from the narrowest to the widest.
const (
	F8E5M2 Format = iota + 1
	F8E4M3
	BF16
	F16
	F32
	F64
)

var widths = [...]struct{ exponent, fraction int }{
	F8E5M2: {5, 2}, F8E4M3: {4, 3}, BF16: {8, 7}, F16: {5, 10}, F32: {8, 23}, F64: {11, 52},
}

// Named returns the format that programs can compute in under a type's name, or zero.
func Named(name string) Format { return names[name] }

var names = map[string]Format{"f16": F16, "bf16": BF16, "f32": F32, "f64": F64}

// Precision returns the number of significant bits.
func (f Format) Precision() int { return widths[f].fraction + 1 }

func (f Format) bias() int { return 1<<(widths[f].exponent-1) - 1 }

// powerOfTwo takes the exponent of a normal float64.
func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }

// Epsilon returns the greatest relative error of one rounding.
func (f Format) Epsilon() float64 { return powerOfTwo(-f.Precision()) }

// LeastNormal returns the least positive number that is not subnormal.
func (f Format) LeastNormal() float64 { return powerOfTwo(1 - f.bias()) }

// Least returns the least positive number.
func (f Format) Least() float64 { return f.LeastNormal() * 2 * f.Epsilon() }

// SignBit returns the bits of -0.
func (f Format) SignBit() uint64 { return 1 << (widths[f].exponent + widths[f].fraction) }

// Infinity returns the bits of +inf.
func (f Format) Infinity() uint64 { return f.SignBit() - 1<<widths[f].fraction }

// QuietBit returns the bit that makes a NaN quiet.
func (f Format) QuietBit() uint64 { return 1 << (widths[f].fraction - 1) }

// IsNaN reports whether some bits are those of a NaN.
func (f Format) IsNaN(bits uint64) bool { return bits&^f.SignBit() > f.Infinity() }

// IsInf reports whether some bits are those of an infinity.
func (f Format) IsInf(bits uint64) bool { return bits&^f.SignBit() == f.Infinity() }

// Decode is exact. A NaN keeps its sign and payload.
func (f Format) Decode(bits uint64) float64 {
	switch {
	case f == F64:
		return math.Float64frombits(bits)
	case f == F32 && bits&0x7fffffff <= 0x7f800000:
		return float64(math.Float32frombits(uint32(bits)))
	}
	sign, magnitude := bits/f.SignBit()<<63, bits&^f.SignBit()
	aligned := magnitude << (52 - widths[f].fraction)
	if magnitude >= f.Infinity() {
		return math.Float64frombits(sign | F64.Infinity() | aligned)
	}
	// Scaling corrects the exponent's bias, and normalises a subnormal number.
	return math.Float64frombits(sign|aligned) * powerOfTwo(1023-f.bias())
}

// Encode rounds to the nearest number, and to the even one of two. It undoes [Format.Decode], also for a signalling NaN.
func (f Format) Encode(x float64) uint64 {
	bits := math.Float64bits(x)
	switch {
	case f == F64:
		return bits
	case f == F32 && !math.IsNaN(x):
		return uint64(math.Float32bits(float32(x)))
	}
	fraction, sign := widths[f].fraction, bits>>63*f.SignBit()
	switch payload := bits << 12 >> (64 - fraction); {
	case math.IsNaN(x) && payload == 0:
		return sign | f.Infinity() | f.QuietBit()
	case math.IsNaN(x), math.IsInf(x, 0):
		return sign | f.Infinity() | payload
	}
	exponent := max(int(bits>>52&0x7ff)-1023, 1-f.bias())
	// A fraction that rounds up carries into the exponent, as it should.
	scaled := uint64(math.RoundToEven(math.Abs(x) * powerOfTwo(fraction-exponent)))
	return sign | min(uint64(exponent+f.bias()-1)<<fraction+scaled, f.Infinity())
}

// Round returns the nearest number of the format. For the result of +, -, *, / or a square root
// in float64, that is the correctly rounded result in every narrower format.
func (f Format) Round(x float64) float64 {
	switch f {
	case F64:
		return x
	case F32:
		return float64(float32(x))
	case F8E5M2, F8E4M3, BF16, F16:
	}
	return f.Decode(f.Encode(x))
}

// FMA returns a number that [Format.Round] takes to x*y + z, rounded once.
func (f Format) FMA(x, y, z float64) float64 {
	if f == F64 {
		return math.FMA(x, y, z)
	}
	// The product is exact. Rounding the sum to odd keeps the second rounding from doing harm.
	sum, lost := TwoSum(float64(x*y), z)
	if math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

// TwoSum returns x + y, and what its rounding has lost.
func TwoSum(x, y float64) (sum, lost float64) {
	sum = x + y
	rest := sum - x
	return sum, (x - (sum - rest)) + (y - rest)
}
