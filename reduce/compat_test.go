package reduce_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

func TestDearStillMeansExpensive(t *testing.T) {
	listings := func(pass reduce.Pass) (count int) {
		pass.Edits = func(context.Context, *mlirtext.Module) ([]reduce.Edit, error) { count++; return nil, nil }
		m, opts := countdown(t, 30)
		opts.Passes, opts.BatchOps = append(opts.Passes, pass), 1
		_, err := reduce.Reduce(t.Context(), m, opts)
		require.NoError(t, err)
		return count
	}
	expensive := listings(reduce.Pass{Expensive: true})
	assert.Less(t, expensive, listings(reduce.Pass{}))
	assert.Equal(t, expensive, listings(reduce.Pass{Dear: true})) //nolint:staticcheck // the deprecated field is under test
}
