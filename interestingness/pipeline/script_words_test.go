package pipeline

import (
	"path/filepath"
	"testing"

	"mlir-reduce-diff/interestingness/toolchain"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWordsAreReplacedWhole(t *testing.T) {
	onB := func(word Word) []string {
		if word.Tool {
			return []string{"/b c/" + filepath.Base(word.Text), "-x"}
		}
		return []string{word.Text}
	}
	for command, want := range map[string]string{
		`timeout 5 '/a b/t-compile' in.mlir "a/t-compile ; x #'" > log`: `timeout 5 '/b c/t-compile' -x f.mlir "a/t-compile ; x #'" > log`,
		`T="/a/t-compile -O2"; $T in.mlir $(date) $unset_/x`:            `T="/a/t-compile -O2"; '/b c/t-compile' -x -O2 f.mlir $(date) $unset_/x`,
	} {
		line, err := Parse(command, "in.mlir")
		require.NoError(t, err)
		assert.Equal(t, want, line.ReplaceWords(onB).Shell("f.mlir"))
	}

	product := toolchain.Product{Opt: "iree-opt", Compilers: []string{"iree-compile"}, Runner: "iree-run-module"}
	line, err := Parse("iree-compile in.mlir -o m && iree-run-module --module=m --input=1", "in.mlir", product)
	require.NoError(t, err)
	for _, line := range []Command{line, line.WithRunStep(line.RunStep())} {
		line = line.ReplaceWords(onB)
		assert.Equal(t, []string{"/b c/iree-run-module", "-x", "--module=m", "--input=1"}, line.RunStep())
		assert.Equal(t, "'/b c/iree-compile' -x f.mlir -o m && '/b c/iree-run-module' -x --module=m --input=1", line.Shell("f.mlir"))
		assert.Len(t, line.Words(), 8)
	}
}
