package minimize

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counting returns a judge for which the places from first on are bad, and the count of its calls for each place.
func counting(first int, unknown map[int]bool) (func(int) (Answer, error), map[int]int) {
	calls := map[int]int{}
	return func(place int) (Answer, error) {
		switch calls[place]++; {
		case unknown[place]:
			return Unknown, nil
		case place >= first:
			return Bad, nil
		}
		return Good, nil
	}, calls
}

func TestBoundaryIsAsNarrowAsTheAnswersAllow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		end := 1 + random.IntN(60)
		first, unknown := 1+random.IntN(end), map[int]bool{}
		for range random.IntN(2) * end / 2 {
			unknown[random.IntN(end)] = true
		}
		judge, calls := counting(first, unknown)
		good, bad, err := Boundary(0, end, judge)
		require.NoError(t, err)
		require.True(t, good < first && first <= bad)
		for place := good + 1; place < bad; place++ {
			require.True(t, unknown[place])
		}
		for place, count := range calls {
			require.True(t, count == 1 && 0 < place && place < end)
		}
		if len(unknown) == 0 {
			require.LessOrEqual(t, len(calls), bits.Len(uint(end)))
		}
	}
}

func TestHintsSaveCallsAndNeverMislead(t *testing.T) {
	judge, calls := counting(700, nil)
	good, bad, err := Boundary(0, 1000, judge, []int{699, 700})
	require.NoError(t, err)
	assert.Equal(t, []int{699, 700, 2}, []int{good, bad, len(calls)})

	judge, _ = counting(700, nil)
	good, bad, err = Boundary(0, 1000, judge, []int{3, 4, 5000}, []int{-1, 900})
	require.NoError(t, err)
	assert.Equal(t, []int{699, 700}, []int{good, bad})
}
