package floats

import (
	"math"
	"math/big"
)

// Go's sine, cosine and tangent lose most of their digits near a multiple of π/2, so the argument is reduced here.

func sin(x float64) float64 {
	turns, rest := quarterTurns(x)
	return sineAfter(turns, rest)
}

func cos(x float64) float64 {
	turns, rest := quarterTurns(x)
	return sineAfter(turns+1, rest)
}

func tan(x float64) float64 {
	turns, rest := quarterTurns(x)
	if turns%2 != 0 {
		return -1 / math.Tan(rest)
	}
	return math.Tan(rest)
}

func sineAfter(quarterTurns int, rest float64) float64 {
	switch quarterTurns & 3 {
	case 0:
		return math.Sin(rest)
	case 1:
		return math.Cos(rest)
	case 2:
		return -math.Sin(rest)
	}
	return -math.Cos(rest)
}

// halfPi is the sum of these.
const halfPiHigh, halfPiMiddle, halfPiLow = 0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110

// piDigits has enough digits to reduce the greatest float64.
const piDigits = "3.14159265358979323846264338327950288419716939937510582097494459230781640628620899862803482534211706" +
	"7982148086513282306647093844609550582231725359408128481117450284102701938521105559644622948954930381" +
	"9644288109756659334461284756482337867831652712019091456485669234603486104543266482133936072602491412" +
	"73724587006606315588174881520920962829254091715364367892590360"

const piPrecision = 1190

var pi, _, _ = big.ParseFloat(piDigits, 10, piPrecision, big.ToNearestEven)

// quarterTurns splits an angle into a multiple of π/2, of which the two lowest bits count, and a rest of at most about π/4.
func quarterTurns(x float64) (turns int, rest float64) {
	switch size := math.Abs(x); {
	case size <= math.Pi/4 || math.IsInf(x, 0) || math.IsNaN(x):
		return 0, x
	case size < 1<<30:
		k := math.Round(x / halfPiHigh)
		middle := product(-k, halfPiMiddle)
		sum := pair{high: math.FMA(-k, halfPiHigh, x)}.plus(middle)
		return int(k), sum.high + (sum.low - k*halfPiLow)
	}
	quotient := new(big.Float).SetPrec(piPrecision).SetFloat64(x)
	quotient.Quo(quotient, pi).SetMantExp(quotient, 1)
	k, _ := new(big.Float).Add(quotient, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	fraction, _ := quotient.Sub(quotient, new(big.Float).SetInt(k)).Float64()
	return int(k.And(k, big.NewInt(3)).Int64()), fraction * halfPiHigh
}
