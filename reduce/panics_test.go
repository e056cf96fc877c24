package reduce_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

func TestAPanicIsReportedAndTheSearchGoesOn(t *testing.T) {
	m, opts := countdown(t, 3)
	opts.Passes = append(opts.Passes,
		reduce.Pass{Name: "listing", Edits: func(context.Context, *mlirtext.Module) ([]reduce.Edit, error) { panic("no list") }},
		reduce.Pass{Name: "applying", Edits: func(context.Context, *mlirtext.Module) ([]reduce.Edit, error) {
			return []reduce.Edit{{Apply: func(d *reduce.Draft) bool {
				d.Body.Ops = slices.Delete(d.Body.Ops, 98, 99)
				return true
			}}}, nil
		}})
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.NoError(t, err)
	assert.Equal(t, 1, result.Ops)
	assert.Empty(t, result.Passes[0].FirstPanic)
	assert.Regexp(t, `^no list \(panics_test\.go:\d+\)$`, result.Passes[1].FirstPanic)
	assert.Regexp(t, `^runtime error: slice bounds .* \(panics_test\.go:\d+\)$`, result.Passes[2].FirstPanic)
	assert.Positive(t, result.Passes[2].Panics)
}
