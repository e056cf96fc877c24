package minimize_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/minimize"
)

// The test passes if a list has one item of each group, so that the items of a group stand in for one another.
func TestListKeepsOneOfEachGroup(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		items, size := random.Perm(1+random.IntN(30)), 1+random.IntN(3)
		shuffled := random.Perm(len(items))
		groups := slices.Collect(slices.Chunk(shuffled[:random.IntN(len(items)+1)], size))
		passes := func(list []int) bool {
			return !slices.ContainsFunc(groups, func(group []int) bool {
				return !slices.ContainsFunc(group, func(item int) bool { return slices.Contains(list, item) })
			})
		}
		calls := 0
		kept, err := minimize.List(items, func(trials [][]int) (passed []bool, _ error) {
			calls++
			for _, trial := range trials {
				passed = append(passed, passes(trial))
			}
			return passed, nil
		})
		require.NoError(t, err)
		require.True(t, passes(kept))
		require.Len(t, kept, len(groups))
		if size == 1 {
			require.LessOrEqual(t, calls, 2)
		}
		require.LessOrEqual(t, calls, 2*(len(groups)+1))
	}
}

func TestListStopsAtAnError(t *testing.T) {
	broken := errors.New("broken")
	kept, err := minimize.List([]int{1, 2}, func([][]int) ([]bool, error) { return nil, broken })
	require.ErrorIs(t, err, broken)
	assert.Equal(t, []int{1, 2}, kept)
}
