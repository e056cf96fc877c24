package output

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongOutputIsKeptAroundTheDifference(t *testing.T) {
	for _, c := range []struct{ left, right string }{{"0\n", "0\n"}, {"0, ", "0, "}, {"0", "0"}, {"0.5 ", "0.500001 "}} {
		for _, before := range []int{0, 20_000, 32_760, 100_000} {
			a := strings.Repeat(c.left, before) + "123\n" + strings.Repeat(c.left, 100_000)
			b := strings.Repeat(c.right, before) + "789\n" + strings.Repeat(c.right, 100_000)
			for want, text := range map[string]string{"123\n": Clip(a, b), "789\n": Clip(b, a)} {
				assert.True(t, strings.Contains(text, want), "%q after %d", c, before)
				assert.Greater(t, len(text), longestKept/2)
				assert.Less(t, len(text), 3*longestKept)
			}
		}
	}
	assert.Equal(t, "1\n", Clip("1\n", strings.Repeat("2\n", longestKept)))
}
