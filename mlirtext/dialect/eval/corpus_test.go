package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Programs that others wrote, with what the runner prints for them.
func TestNoFalseAlarmOnRealPrograms(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(examples.Shared(t, "syntax", "runnable"), "*", "*.mlir"))
	require.NoError(t, err)
	count := map[eval.Status]int{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		expected, err := os.ReadFile(strings.TrimSuffix(file, ".mlir") + ".expected")
		require.NoError(t, err)
		result := runAll(t, 22, eval.Options{PrintResult: true, Samples: true}, string(text))[0]
		count[result.Status]++
		if result.Fault != nil {
			// Five of them show on purpose what a masked access does out of bounds.
			assert.Regexp(t, `^vector\.(gather|scatter|maskedstore|compressstore|expandload)$`,
				result.Fault.Op.Name, "%s: %s", file, result.Fault.What)
		}
		if result.Predicts() && result.Judge(string(expected)) != eval.Legal {
			assert.Equal(t, string(expected), result.Output, file)
		}
	}
	t.Logf("%d clean, %d faulty, %d unknown", count[eval.Clean], count[eval.Faulty], count[eval.Unknown])
	assert.Greater(t, count[eval.Clean], len(files)*3/4)
}
