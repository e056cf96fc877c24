package floats_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext/floats"
)

func TestEverySmallFloatSurvivesDecoding(t *testing.T) {
	for _, f := range []floats.Format{floats.F8E5M2, floats.F8E4M3, floats.BF16, floats.F16} {
		for bits := range 2 * f.SignBit() {
			require.Equal(t, bits, f.Encode(f.Decode(bits)), "format %d", f)
		}
	}
}

func TestRoundingGoesToTheEvenNeighbour(t *testing.T) {
	for x, want := range map[float64]float64{2049: 2048, 2051: 2052, 65519: 65504, 65520: math.Inf(1), 0x1p-25: 0, 0x1.8p-24: 0x1p-23} {
		assert.Equal(t, want, floats.F16.Round(x), x)
	}
	assert.Equal(t, 0x1p-24, floats.F16.Least())
	assert.Equal(t, math.SmallestNonzeroFloat64, floats.F64.Least())
}

func TestFMARoundsOnce(t *testing.T) {
	// The product lies halfway between two f32, and only the addend, which a float64 would lose, breaks the tie.
	const x, tiny = 1 + 0x1p-12, 0x1p-80
	assert.Equal(t, 1+0x1p-11+0x1p-23, floats.F32.Round(floats.F32.FMA(x, x, tiny)))
	assert.Equal(t, 1+0x1p-11, floats.F32.Round(floats.F32.FMA(x, x, -tiny)))
}
