package dialect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
)

func TestUnwrittenReadsLookThroughViews(t *testing.T) {
	const (
		start = `%one = "arith.constant"() <{value = 1 : i32}> : () -> i32
%cell = "fir.alloca"() : () -> !fir.ref<i32>
%name = "hlfir.declare"(%cell) : (!fir.ref<i32>) -> !fir.ref<i32>`
		write = `"hlfir.assign"(%one, %cell) : (i32, !fir.ref<i32>) -> ()`
		load  = `%0 = "fir.load"(%name) : (!fir.ref<i32>) -> i32`
		call  = `"fir.call"(%name) <{callee = @show}> : (!fir.ref<i32>) -> ()`
	)
	for want, ops := range map[string][]string{
		"":                         {write, load, call},
		"fir.load":                 {load, write, call},
		"fir.load, fir.call @show": {load, call},
	} {
		m, err := mlirtext.Parse("", start+"\n"+strings.Join(ops, "\n"))
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(UnwrittenReads(m), ", "))
	}
}
