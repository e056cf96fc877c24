package harness_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/mlirtext"
)

func TestAnInputIsTakenAsItIsWrittenOrNotAtAll(t *testing.T) {
	for _, c := range []struct{ typ, text, refusal string }{
		{"i8", "0xFF", ""}, {"i8", "-128", ""}, {"i8", "0255", ""}, {"i1", "true", ""}, {"i1", "-1", ""},
		{"i64", "18446744073709551615", ""}, {"f32", "0x7FC00000", ""}, {"f32", "99999999999999999999", ""},
		{"i8", "i8=0x1FF", "does not fit"}, {"i8", "-129", "does not fit"}, {"f16", "0x7FC00000", "does not fit"},
		{"i32", "i32=99999999999999999999", "does not fit"}, {"i64", "18446744073709551616", "does not fit"},

		{"tensor<2x3xi8>", "[1 2 3][4 5 6]", ""}, {"tensor<2x3xi8>", "[[1, 2, 3], [4, 5, 6]]", ""},
		{"tensor<2x3xi8>", "[1 2 3 4 5 6]", ""}, {"tensor<2x3xi8>", "[1]", ""}, {"tensor<2x0xi8>", "2x0xi8=[][]", ""},
		{"tensor<2x3xi8>", "[1 2][3 4 5 6]", "rows have 2 and 4"}, {"tensor<2x3xi8>", "[1 2][3 4][5 6]", "rows of 2"},
		{"tensor<2x3xi8>", "[1 2 3][4 5 6", "brackets"},
	} {
		input, err := harness.ParseInput(c.text)
		if err == nil {
			_, err = input.Constant(mlirtext.Type(c.typ))
		}
		if c.refusal == "" {
			assert.NoError(t, err, c.text)
		} else {
			assert.ErrorContains(t, err, c.refusal, c.text)
		}
	}
}
