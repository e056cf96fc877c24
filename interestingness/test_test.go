package interestingness_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/internal/together"
)

func TestVerdictsDoNotDependOnWorkers(t *testing.T) {
	const no, yes = interestingness.Uninteresting, interestingness.Confirmed
	for workers := 1; workers <= 8; workers++ {
		verdicts, err := together.UntilWin(t.Context(), workers, 8, func(ctx context.Context, i int) (interestingness.Verdict, error) {
			switch i {
			case 3, 5:
				return yes, nil
			case 6:
				<-ctx.Done() // would never end if a win did not cancel it
			}
			return no, ctx.Err()
		})
		require.NoError(t, err)
		assert.Equal(t, slices.Concat([]interestingness.Verdict{no, no, no, yes}, make([]interestingness.Verdict, 4)), verdicts)
	}
}
