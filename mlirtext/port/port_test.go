package port

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The rules are tested against the real tools, in package porter.

func TestMisreads(t *testing.T) {
	update := func(kind int) string {
		const format = `func.func @f(%%m: memref<i32>, %%x: i32) {
  %%0 = "memref.atomic_rmw"(%%x, %%m) <{kind = %d : i64}> : (i32, memref<i32>) -> i32
  return
}
`
		return fmt.Sprintf(format, kind)
	}
	const addi, oriIn21, oriIn22 = 1, 11, 14
	assert.True(t, Misreads(22, update(oriIn21), 21))
	assert.True(t, Misreads(19, update(oriIn22), 22))
	assert.False(t, Misreads(21, update(oriIn21), 19))
	assert.False(t, Misreads(22, update(addi), 19))
	assert.False(t, Misreads(22, "not MLIR }", 21))
}

func TestAnOpThatIsBehindItsReleaseKeepsTheOlderForm(t *testing.T) {
	m, err := Read(`%0 = "tosa.const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
%1 = tosa.int_div %0, %0 : (tensor<i32>, tensor<i32>) -> tensor<i32>`)
	require.NoError(t, err)
	changes, err := To(m, 0, Target{Release: 21, Behind: []string{"tosa.intdiv"}})
	require.NoError(t, err)
	assert.Equal(t, []Change{{Op: "tosa.const", Old: "value", New: "values"}}, changes)
	assert.Contains(t, m.String(), "tosa.int_div")
}

// Programs that no release accepts come here too, so no rule may count on an op's operands or results.
func TestMalformedOpsDoNotPanic(t *testing.T) {
	for _, r := range rules {
		for name := range strings.FieldsSeq(r.ops) {
			for _, form := range []string{
				`%q() : () -> ()`, `%%r = %q() : () -> i32`, `%q(%%x) : (i32) -> ()`, `%%r = %q(%%x, %%x) : (i32, i32) -> i32`,
				`%%r = %q(%%x, %%x, %%x) : (i32, i32, i32) -> tensor<*xf32>`,
			} {
				text := `%x = "a.b"() : () -> i32` + "\n" + fmt.Sprintf(form, name)
				for _, release := range []int{19, 22} {
					m, err := Read(text)
					require.NoError(t, err, text)
					assert.NotPanics(t, func() { _, _ = To(m, 0, Target{Release: release}) }, text)
				}
			}
		}
	}
}
