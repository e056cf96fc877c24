package output_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/mlirtext/output"
)

func TestAnExcerptStartsNearTheDifference(t *testing.T) {
	window := output.Window{Rows: 4, Width: 20, Context: 1}
	zeros := strings.Repeat("0\n", 100)
	for _, c := range []struct{ name, own, other, want string }{
		{"all fits", "0\n0\n0\n1\n", "0\n0\n0\n2\n", "0\n0\n0\n1\n"},
		{"no difference", zeros, zeros, "0\n0\n0\n0\n[96 lines left out]\n"},
		{"a late one", zeros + "1\n", zeros + "2\n", "[99 lines left out]\n0\n1\n"},
		{"the other goes on", zeros, zeros + "2\n", "[99 lines left out]\n0\n"},
		{"a clipped output", "[500 lines left out]\n" + zeros + "1\n", "[500 lines left out]\n" + zeros, "[599 lines left out]\n0\n1\n"},
		{"a long line", strings.Repeat("0 ", 50) + "1", strings.Repeat("0 ", 50) + "2", "[...]0 0 0 0 0 1\n"},
		{"nothing", "", "1\n", ""},
	} {
		assert.Equal(t, c.want, window.Excerpt(c.own, c.other).String(), c.name)
	}
}

func TestRunnersAreComparedByTheirNumbers(t *testing.T) {
	const memref = "Unranked Memref base@ = ADDR rank = 1 data = \n[1e+10,  -nan, inf]\n3\n"
	const listed = "EXEC @f\nresult[0]: hal.buffer_view\n3xf32=1E+10 NAN INF\nresult[1]: i32=3\n"
	assert.Equal(t, output.Numbers(memref), output.Numbers(listed))

	respelled, ok := output.WithNumbers(strings.Replace(listed, "=3", "=4", 1), memref)
	assert.True(t, ok)
	assert.Equal(t, listed, respelled)
	_, ok = output.WithNumbers(listed, memref+"5\n")
	assert.False(t, ok)
}
