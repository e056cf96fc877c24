package sanitize

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"mlir-reduce-diff/mlirtext/floats"
)

var (
	floatAdd = withShortcuts(binaryFloat(func(x, y float64) float64 { return x + y }), opAddF32, opAddF64)
	floatSub = withShortcuts(binaryFloat(func(x, y float64) float64 { return x - y }), opSubF32, opSubF64)
	floatMul = withShortcuts(binaryFloat(func(x, y float64) float64 { return x * y }), opMulF32, opMulF64)
	floatRem = binaryFloat(math.Mod)

	floatNegate = signOperation(1, func(sign, a, _ uint64) uint64 { return a ^ sign })
	floatAbs    = signOperation(1, func(sign, a, _ uint64) uint64 { return a &^ sign })
	copySign    = signOperation(2, func(sign, a, b uint64) uint64 { return a&^sign | b&sign })

	minNumber, maxNumber = numberExtreme(-1), numberExtreme(1)
	minimum              = binaryFloat(func(x, y float64) float64 { return min(x, y) })
	maximum              = binaryFloat(func(x, y float64) float64 { return max(x, y) })

	fusedMultiplyAdd = &operation{arity: 3, floats: true, narrow: fuse}
	floatResize      = &operation{arity: 1, floats: true, narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
		return p.toFormat.Encode(p.format.Decode(a)) | bit(p.format.IsNaN(a))*p.toFormat.QuietBit(), fine
	}}
)

// floatOps holds the ops on floats that work lane by lane, besides those in [mathFunctions].
var floatOps = map[string]*operation{
	"llvm.fadd": floatAdd, "llvm.fsub": floatSub, "llvm.fmul": floatMul, "llvm.frem": floatRem,
	"llvm.fdiv": binaryFloat(func(x, y float64) float64 { return x / y }),
	"llvm.fneg": floatNegate,

	"llvm.fpext": floatResize, "llvm.fptrunc": floatResize,
	"llvm.fptosi": toInteger(signedOrder), "llvm.fptoui": toInteger(0),
	"llvm.sitofp": fromInteger(signedOrder), "llvm.uitofp": fromInteger(0),

	"llvm.intr.minnum": minNumber, "llvm.intr.maxnum": maxNumber,
	"llvm.intr.minimum": minimum, "llvm.intr.maximum": maximum,
	"llvm.intr.fmuladd": multiplyAdd,
	"llvm.intr.powi":    {arity: 2, floats: true, narrow: integerPower},
}

// multiplyAdd is fused where x86-64 has an instruction for it.
var multiplyAdd = &operation{arity: 3, floats: true, narrow: func(p *params, a, b, c uint64) (uint64, cause) {
	if p.format >= floats.F32 {
		return fuse(p, a, b, c)
	}
	product, _ := floatMul.narrow(p, a, b, 0)
	return floatAdd.narrow(p, product, c, 0)
}}

func withShortcuts(o *operation, f32, f64 opcode) *operation {
	o.fast, o.fast64 = f32, f64
	return o
}

// number encodes the result x of an operation. LLVM leaves the bits of a NaN
// open, but its sign is printed, so this follows x86-64: the first operand that
// is a NaN, or else a negative NaN. LLVM's constant folder makes a positive one.
func (p *params) number(x float64, a, b, c uint64) uint64 {
	f := p.format
	if !math.IsNaN(x) {
		return f.Encode(x)
	}
	for _, operand := range [...]uint64{a, b, c} {
		if f.IsNaN(operand) {
			return operand | f.QuietBit()
		}
	}
	return bit(!p.has(folded))*f.SignBit() | f.Infinity() | f.QuietBit()
}

func binaryFloat(f func(x, y float64) float64) *operation {
	return &operation{arity: 2, floats: true, narrow: func(p *params, a, b, _ uint64) (uint64, cause) {
		return p.number(f(p.format.Decode(a), p.format.Decode(b)), a, b, 0), fine
	}}
}

func signOperation(arity int, f func(sign, a, b uint64) uint64) *operation {
	return &operation{arity: arity, floats: true, narrow: func(p *params, a, b, _ uint64) (uint64, cause) {
		return f(p.signBit(), a, b), fine
	}}
}

// numberExtreme ignores a NaN, and of two zeros takes the first.
func numberExtreme(direction int) *operation {
	return &operation{arity: 2, floats: true, narrow: func(p *params, a, b, _ uint64) (uint64, cause) {
		f := p.format
		if f.IsNaN(a) || !f.IsNaN(b) && cmp.Compare(f.Decode(b), f.Decode(a)) == direction {
			return b, fine
		}
		return a, fine
	}}
}

func fuse(p *params, a, b, c uint64) (uint64, cause) {
	f := p.format
	return p.number(f.FMA(f.Decode(a), f.Decode(b), f.Decode(c)), a, b, c), fine
}

// working returns the format in which x86-64 computes for another.
func working(f floats.Format) floats.Format { return max(f, floats.F32) }

// integerPower squares and multiplies, and rounds as the compiler's run-time library does.
func integerPower(p *params, a, b, _ uint64) (uint64, cause) {
	f, n := working(p.format), signed(b, 32)
	x, result := p.format.Decode(a), 1.0
	for left := max(n, -n); left > 0; left >>= 1 {
		if left&1 != 0 {
			result = f.Round(result * x)
		}
		x = f.Round(x * x)
	}
	if n < 0 {
		result = f.Round(1 / result)
	}
	return p.number(result, a, 0, 0), fine
}

func toInteger(order flags) *operation {
	whole := func(p *params, a uint64) (float64, bool) {
		x := math.Trunc(p.format.Decode(a))
		least := 0.0
		limit := math.Ldexp(1, int(p.toWidth))
		if order == signedOrder {
			least, limit = -math.Ldexp(1, int(p.toWidth)-1), math.Ldexp(1, int(p.toWidth)-1)
		}
		return x, least <= x && x < limit
	}
	return &operation{
		arity: 1, floats: true,
		narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
			switch x, fits := whole(p, a); {
			case !fits:
				return 0, castOutOfRange
			case x < 0:
				return uint64(int64(x)), fine
			default:
				return uint64(x), fine
			}
		},
		wide: func(p *params, a, _, _ *big.Int) (*big.Int, cause) {
			x, fits := whole(p, a.Uint64())
			if !fits {
				return a, castOutOfRange
			}
			n, _ := big.NewFloat(x).Int(nil)
			return n, fine
		},
	}
}

func fromInteger(order flags) *operation {
	// nearest rounds magnitude * 2^scale once. Bits that float64 would drop are
	// kept as one, which is enough to break a tie in a narrower format.
	nearest := func(p *params, negative bool, magnitude uint64, scale int) uint64 {
		if extra := bits.Len64(magnitude) - 53; extra > 0 && p.toFormat != floats.F64 {
			magnitude, scale = magnitude>>extra|bit(magnitude&lowBits(extra) != 0), scale+extra
		}
		x := float64(magnitude)
		if scale != 0 {
			x = math.Ldexp(x, scale)
		}
		return p.toFormat.Encode(x) | bit(negative)*p.toFormat.SignBit()
	}
	return &operation{
		arity: 1,
		narrow: func(p *params, a, _, _ uint64) (uint64, cause) {
			n := p.signed(a)
			if order == signedOrder && n < 0 {
				return nearest(p, true, uint64(-n), 0), fine
			}
			return nearest(p, false, a, 0), when(p.has(nonNegative) && n < 0, negative)
		},
		wide: func(p *params, a, _, _ *big.Int) (*big.Int, cause) {
			n := p.ordered(order, a)
			scale := uint(max(n.BitLen()-64, 0))
			top := new(big.Int).Abs(n)
			x := nearest(p, n.Sign() < 0, top.Rsh(top, scale).Uint64()|bit(n.TrailingZeroBits() < scale), int(scale))
			return new(big.Int).SetUint64(x), when(p.has(nonNegative) && p.signedWide(a).Sign() < 0, negative)
		},
	}
}

// The outcomes of comparing two floats.
const (
	isEqual = 1 << iota
	isGreater
	isLess
	isUnordered
)

// floatPredicates holds the outcomes that each predicate of llvm.fcmp accepts.
var floatPredicates = [...]uint64{
	0, isEqual, isGreater, isGreater | isEqual, isLess, isLess | isEqual, isLess | isGreater, isLess | isGreater | isEqual,
	isUnordered | isEqual, isUnordered | isGreater, isUnordered | isGreater | isEqual, isUnordered | isLess,
	isUnordered | isLess | isEqual, isUnordered | isLess | isGreater, isUnordered, isUnordered | isLess | isGreater | isEqual,
}

// floatCompare takes the accepted outcomes as a third operand.
var floatCompare = &operation{arity: 3, floats: true, narrow: func(p *params, a, b, accepted uint64) (uint64, cause) {
	x, y := p.format.Decode(a), p.format.Decode(b)
	outcome := cmp.Or(bit(x == y)*isEqual|bit(x > y)*isGreater|bit(x < y)*isLess, isUnordered)
	return bit(outcome&accepted != 0), fine
}}

// floatClass is llvm.intr.is.fpclass, with its mask as a second operand. The
// mask's bits are the two kinds of NaN, and then run from -inf to +inf.
var floatClass = &operation{arity: 2, floats: true, narrow: func(p *params, a, classes, _ uint64) (uint64, cause) {
	f := p.format
	magnitude := a &^ f.SignBit()
	fromZero := bit(magnitude > 0) + bit(magnitude >= 2*f.QuietBit()) + bit(f.IsInf(a))
	switch {
	case f.IsNaN(a):
		return classes >> bit(a&f.QuietBit() != 0), fine
	case magnitude != a:
		return classes >> (5 - fromZero), fine
	}
	return classes >> (6 + fromZero), fine
}}

// checkFastMath passes on its second operand, which is poison if the first breaks nnan or ninf.
var checkFastMath = &operation{
	arity: 2, floats: true,
	narrow: func(p *params, a, b, _ uint64) (uint64, cause) {
		if p.has(noNaNs) && p.format.IsNaN(a) {
			return b, unexpectedNaN
		}
		return b, when(p.has(noInfinities) && p.format.IsInf(a), unexpectedInfinity)
	},
}
