package output

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestComparingOutputs(t *testing.T) {
	loose := Tolerance{Relative: 0.01, Absolute: 0.001}
	for _, c := range []struct {
		a, b                      string
		exact, tolerant, rounding bool // whether they differ exactly, with tolerance, and beyond rounding
	}{
		{"Unranked Memref base@ = 0x55a0 rank = 1 offset = 0 sizes = [1] strides = [1] data = \n[1]\n",
			"Unranked Memref base@ = 0x7f10 rank = 1 offset = 4 sizes = [1] strides = [2] data = \n[1]\n", false, false, false},
		{"-0\n", "0\n", true, false, true},
		{"nan\n", "-nan\n", true, false, false},
		{"[1.00001, 2]", "[1, 2]", true, false, false},
		{"1000000\n", "1000001\n", true, false, true},
		{"1\n", "-nan\n", true, true, true},
		{"inf\n", "3.4e+38\n", true, true, true},
		{"1\n", "", true, true, true},
	} {
		assert.Equal(t, c.exact, Tolerance{}.Differ(c.a, c.b), c)
		assert.Equal(t, c.tolerant, loose.Differ(c.a, c.b), c)
		assert.Equal(t, c.rounding, !WithinRounding(c.a, c.b), c)
	}
}

func TestAScaledToleranceShrinksWithSmallResults(t *testing.T) {
	scaled := Tolerance{Absolute: 1e-4, Scaled: true}
	assert.False(t, scaled.Differ("2xf32=3 1E-06\n", "2xf32=3 2E-06\n"))
	assert.True(t, scaled.Differ("1xf32=3\n1xf32=1E-06\n", "1xf32=3\n1xf32=2E-06\n"))
	assert.False(t, scaled.Differ("1xf32=1E-40\n", "1xf32=0\n"), "a subnormal number may be flushed")
}
