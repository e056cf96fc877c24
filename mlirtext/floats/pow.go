package floats

import "math"

// Pow is the C library's. Go's multiplies step by step, and so loses a digit for each digit of the exponent.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	isSpecial := func(v float64) bool { return v == 0 || math.IsInf(v, 0) }
	if isSpecial(x) || isSpecial(y) || math.IsNaN(rough) {
		return rough
	}
	exponent := preciseLog(math.Abs(x)).times(pair{high: y})
	if !(math.Abs(exponent.high) < 2*nearOverflow) {
		return rough
	}
	size := exp(exponent.high)
	if !math.IsInf(size, 0) {
		size += size * exponent.low
	}
	if math.Abs(math.Abs(rough)-size) <= 2*F64.Epsilon()*size { // Go's is exact where the result is
		return rough
	}
	return math.Copysign(size, rough)
}

// pair is a number with twice the precision of a float64.
type pair struct{ high, low float64 }

func sum(x, y float64) pair {
	high, low := TwoSum(x, y)
	return pair{high, low}
}

func product(x, y float64) pair {
	high := float64(x * y)
	return pair{high, math.FMA(x, y, -high)}
}

func (a pair) plus(b pair) pair {
	highs := sum(a.high, b.high)
	return sum(highs.high, highs.low+a.low+b.low)
}

func (a pair) times(b pair) pair {
	highs := product(a.high, b.high)
	return sum(highs.high, highs.low+a.high*b.low+a.low*b.high)
}

func (a pair) over(b pair) pair {
	high := a.high / b.high
	rest := a.plus(b.times(pair{high: -high}))
	return sum(high, rest.high/b.high)
}

var ln2 = pair{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}

// preciseLog sums the series of 2 atanh(s), where s = (m-1)/(m+1) and m is the mantissa, taken near 1.
func preciseLog(x float64) pair {
	mantissa, exponent := math.Frexp(x)
	if mantissa < math.Sqrt2/2 {
		mantissa, exponent = 2*mantissa, exponent-1
	}
	s := pair{high: mantissa - 1}.over(sum(mantissa, 1))
	square := s.times(s)
	const lastPower = 29
	var series pair
	for power := lastPower; power > 0; power -= 2 {
		series = series.times(square).plus(pair{high: 2}.over(pair{high: float64(power)}))
	}
	return ln2.times(pair{high: float64(exponent)}).plus(series.times(s))
}
