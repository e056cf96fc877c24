package output_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/mlirtext/output"
)

func TestTheWorstDifferenceAndItsPlace(t *testing.T) {
	const header = "7\nUnranked Memref base@ = 0x10 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data = \n"
	d, ok := output.Compare(header+"[[0.5,   1.25], \n [0,   2]]\n", header+"[[0.5001,   1.2502], \n [4,   2]]\n")
	assert.True(t, ok)
	assert.InDelta(t, 0.0002, d.Noise, 1e-9)
	d.Noise = 0
	assert.Equal(t, output.Difference{Numbers: 5, Differing: 3, Line: 4, Index: []int{1, 0}, Baseline: "0", Variant: "4", Worst: 4}, d)

	d, _ = output.Compare("1.5\n2.5\n", "900\nnan\n")
	assert.Equal(t, output.Difference{Numbers: 2, Differing: 2, Line: 2, Baseline: "2.5", Variant: "nan", Worst: math.Inf(1)}, d)

	for _, other := range []string{"1 2\n", "1\n2\n", "1 two\n"} {
		_, ok := output.Compare("1 2\n", other)
		assert.False(t, ok, other)
	}
}

func TestAToleranceLeavesOutResultsThatAreIntegers(t *testing.T) {
	tolerance := output.Tolerance{Absolute: 1e-4, Relative: 1e-5}
	for result, differ := range map[string]bool{
		"i32=%d": true, "hal.buffer_view\n1x2xui64=[3 %d]": true, "hal.buffer_view\nsi32=%d": true,
		"f32=%d": false, "hal.buffer_view\n2xi8=1 2\nresult[1]: hal.buffer_view\n2xf32=3 %d": false,
	} {
		output := "EXEC @main\nresult[0]: " + result + "\n"
		assert.Equal(t, differ, tolerance.Differ(fmt.Sprintf(output, 1000000), fmt.Sprintf(output, 1000005)), result)
	}
}
