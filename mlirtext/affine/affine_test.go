package affine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext/affine"
)

func bracketed(e *affine.Expr) string {
	switch {
	case e.Operator != "":
		return fmt.Sprintf("(%s %s %s)", bracketed(e.Left), e.Operator, bracketed(e.Right))
	case e.Input < 0:
		return fmt.Sprint(e.Constant)
	}
	return fmt.Sprint("in", e.Input)
}

func TestExpressionsAndConstraints(t *testing.T) {
	for text, want := range map[string]string{
		"d0 + s0 * 2":           "(in0 + (in1 * 2))",
		"d0 - 1 - s0":           "((in0 - 1) - in1)",
		"-(d0 mod 3) ceildiv 2": "((0 - (in0 mod 3)) ceildiv 2)",
		"d0 >= 4":               "(in0 - 4)",
		"d0 <= 4":               "(4 - in0)",
		"d0 == s0":              "(in0 - in1)",
	} {
		e, isEquality, err := affine.Parse(text, []string{"d0", "s0"})
		require.NoError(t, err)
		assert.Equal(t, want, bracketed(e))
		assert.Equal(t, text == "d0 == s0", isEquality)
	}
	for _, text := range []string{"", "d1", "d0 +", "d0 d0"} {
		_, _, err := affine.Parse(text, []string{"d0"})
		assert.Error(t, err, text)
	}
}

func TestSplit(t *testing.T) {
	text, ok := affine.Split("affine_set<(i, j)[n] : (i >= 0, (j + n) mod 2 == 0)>")
	require.True(t, ok)
	want := affine.Text{Dims: []string{"i", "j"}, Symbols: []string{"n"}, Results: []string{"i >= 0", "(j + n) mod 2 == 0"}, IsSet: true}
	assert.Equal(t, want, text)
	_, ok = affine.Split("#map")
	assert.False(t, ok)
}
