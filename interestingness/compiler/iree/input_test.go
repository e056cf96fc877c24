package iree

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/mlirtext"
)

func TestInputsAreReadAsCDoes(t *testing.T) {
	for _, c := range []struct {
		input string
		t     mlirtext.Type
		want  string
	}{
		{"3xi32=010 -0x10 0", "tensor<3xi32>", "3xi32=8 -16 0"},
		{"2x2xi8=[017,1][2,07]", "tensor<2x2xi8>", "2x2xi8=[15,1][2,7]"},
		{"4xf32=0x3F800000 010 1.05 0x1.8p1", "tensor<4xf32>", "4xf32=1.065353216e+09 010 1.05 3"},
		{"011", "i32", "9"},
		{"2xi32", "tensor<2xi32>", "2xi32=0"},
		{"2xi32=@010.bin", "tensor<2xi32>", "2xi32=@010.bin"},
	} {
		assert.Equal(t, c.want, inDecimal(c.input, c.t))
	}
}
