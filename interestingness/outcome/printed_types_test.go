package outcome_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/outcome"
)

func TestOnlyTheSameBitsInOtherElementsAreRecoded(t *testing.T) {
	prints := func(typ string) string {
		return `"vector.print"(%1) : (vector<2xi32>) -> ()` + "\n" + `"vector.print"(%0) : (` + typ + ") -> ()\n"
	}
	for types, want := range map[[2]string]bool{
		{"i64", "vector<2xi32>"}: true, {"vector<3xi64>", "vector<3x2xi32>"}: true,
		{"i64", "i64"}: false, {"i32", "vector<1xi32>"}: false,
		{"vector<4xi32>", "vector<2x2xi32>"}: false, {"vector<4xi64>", "vector<4xi32>"}: false,
	} {
		assert.Equal(t, want, outcome.Recoded(prints(types[0]), prints(types[1])), types)
	}
}
