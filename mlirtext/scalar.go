package mlirtext

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext/floats"
)

// Scalar describes an integer, index or float type. Its values are
// little-endian byte strings of length [Scalar.Bytes].
type Scalar struct {
	Bits     int
	Float    bool
	Unsigned bool
	// format is zero for the floats that can only be read and written as bits.
	format floats.Format
}

var floatTypes = map[Type]Scalar{
	"f16": {Bits: 16, format: floats.F16}, "bf16": {Bits: 16, format: floats.BF16},
	"f32": {Bits: 32, format: floats.F32}, "f64": {Bits: 64, format: floats.F64},
	"f8E5M2": {Bits: 8, format: floats.F8E5M2}, "f8E4M3": {Bits: 8, format: floats.F8E4M3},
	"f80": {Bits: 80}, "f128": {Bits: 128}, "f8E4M3FN": {Bits: 8}, "f8E5M2FNUZ": {Bits: 8}, "f8E4M3FNUZ": {Bits: 8},
}

// Scalar describes the type if it is an integer, index or float type.
func (t Type) Scalar() (Scalar, bool) {
	if t == "index" {
		return Scalar{Bits: 64}, true
	}
	if s, ok := floatTypes[t]; ok {
		s.Float = true
		return s, true
	}
	sign, width, ok := strings.Cut(string(t), "i")
	if !ok || sign != "" && sign != "s" && sign != "u" {
		return Scalar{}, false
	}
	bits, err := strconv.ParseUint(width, 10, 16)
	return Scalar{Bits: int(bits), Unsigned: sign == "u"}, err == nil && bits > 0
}

// Bytes returns the size of one value.
func (s Scalar) Bytes() int { return (s.Bits + 7) / 8 }

// Parse reads a literal: an integer, true or false, a float, or a float's bits in hex.
func (s Scalar) Parse(literal string) ([]byte, error) {
	switch literal {
	case "true":
		return s.FromInt(1), nil
	case "false":
		return s.FromInt(0), nil
	}
	hex := strings.Contains(literal, "0x")
	if s.Float && !hex {
		x, err := strconv.ParseFloat(literal, 64)
		if err != nil || s.format == 0 && (x != 0 || math.Signbit(x)) {
			return nil, fmt.Errorf("cannot read %q as a float of %d bits", literal, s.Bits)
		}
		return s.FromFloat(x), nil
	}
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
		return s.fromBits(n), nil
	}
	n, ok := new(big.Int).SetString(literal, 0)
	if !ok {
		return nil, fmt.Errorf("cannot read %q as an integer", literal)
	}
	n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(s.Bits)))
	value := n.FillBytes(make([]byte, s.Bytes()))
	slices.Reverse(value)
	return value, nil
}

// Format returns a literal that [Scalar.Parse] and MLIR read back to the same bits.
func (s Scalar) Format(value []byte) string {
	if s.Float {
		x := s.ToFloat(value)
		if s.format == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Sprintf("0x%0*X", 2*len(value), unsigned(value))
		}
		text := strconv.FormatFloat(x, 'g', -1, 32)
		if short, _ := strconv.ParseFloat(text, 64); !slices.Equal(s.FromFloat(short), value) {
			text = strconv.FormatFloat(x, 'g', -1, 64)
		}
		if digits, exponent, scientific := strings.Cut(text, "e"); !strings.Contains(digits, ".") {
			text = digits + ".0"
			if scientific {
				text += "e" + exponent
			}
		}
		return text
	}
	if s.Bits == 1 {
		return strconv.FormatBool(value[0]&1 != 0)
	}
	n := unsigned(value)
	if !s.Unsigned && n.Bit(s.Bits-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(s.Bits)))
	}
	return n.String()
}

func unsigned(value []byte) *big.Int {
	reversed := slices.Clone(value)
	slices.Reverse(reversed)
	return new(big.Int).SetBytes(reversed)
}

// FromInt returns the value n, wrapped or rounded to fit.
func (s Scalar) FromInt(n int64) []byte {
	if s.Float {
		return s.FromFloat(float64(n))
	}
	return s.fromBits(n)
}

func (s Scalar) fromBits(n int64) []byte {
	value := make([]byte, s.Bytes())
	for i := range value {
		value[i] = byte(n >> min(8*i, 63))
	}
	if spare := 8*len(value) - s.Bits; spare > 0 {
		value[len(value)-1] &= 0xff >> spare
	}
	return value
}

func lowBits(value []byte) uint64 {
	var word [8]byte
	copy(word[:], value)
	return binary.LittleEndian.Uint64(word[:])
}

// ToInt returns the low 64 bits of an integer, with its sign. An i1 is 0 or 1.
func (s Scalar) ToInt(value []byte) int64 {
	n := int64(lowBits(value))
	if spare := 64 - s.Bits; spare > 0 && !s.Unsigned && s.Bits > 1 {
		return n << spare >> spare
	}
	return n
}

// FromFloat returns the float nearest to x, or for an integer type x without its fraction.
func (s Scalar) FromFloat(x float64) []byte {
	switch {
	case !s.Float:
		return s.fromBits(int64(x))
	case s.format == 0:
		return s.fromBits(0)
	}
	return s.fromBits(int64(s.format.Encode(x)))
}

// ToFloat returns the value as a number. It is NaN for a float known only as bits.
func (s Scalar) ToFloat(value []byte) float64 {
	switch {
	case !s.Float:
		return float64(s.ToInt(value))
	case s.format == 0:
		return math.NaN()
	}
	return s.format.Decode(lowBits(value))
}
