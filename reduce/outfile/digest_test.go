package outfile_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce/outfile"
)

func TestWritingMakesNoCopyOfTheText(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "model.mlir"), strings.Repeat("0123456789ABCDEF", 1<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, outfile.Write(path, text))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(text)/4))
	assert.Equal(t, outfile.DigestAt(path), outfile.DigestOf(text))
}
