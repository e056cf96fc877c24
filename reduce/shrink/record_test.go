package shrink

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce"
)

func TestAPanicInAReductionPassIsOwnedUpTo(t *testing.T) {
	var r reducer
	r.record(reduce.Result{Passes: []reduce.PassStats{
		{Name: "sound"}, {Name: "cut", Panics: 2, FirstPanic: "index out of range at cut.go:7"},
	}})
	require.Len(t, r.notes, 1)
	assert.Regexp(t, "cut panicked.*cut.go:7", r.notes[0].String())
}
