package passes_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

const divider = "// RESULT\n"

// golden is a file that holds an input, the divider and the expected result.
// Comments in the input name the reduction passes to run ("// PASS: cut") and
// the texts that a candidate must keep ("// KEEP: arith.addi").
type golden struct {
	path, input, want string
	header            map[string][]string
}

func forEachGolden(t *testing.T, pattern string, test func(*testing.T, golden)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			g := golden{path: path, header: map[string][]string{}}
			g.input, g.want, _ = strings.Cut(string(data), divider)
			for line := range strings.Lines(g.input) {
				if key, value, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && strings.HasPrefix(key, "// ") {
					g.header[key[3:]] = append(g.header[key[3:]], value)
				}
			}
			test(t, g)
		})
	}
}

func (g golden) number(t *testing.T, key string) int {
	t.Helper()
	require.Len(t, g.header[key], 1, key)
	n, err := strconv.Atoi(g.header[key][0])
	require.NoError(t, err)
	return n
}

func (g golden) options(t *testing.T, config passes.Config) reduce.Options {
	t.Helper()
	selected := slices.DeleteFunc(passes.All(config), func(p reduce.Pass) bool { return !slices.Contains(g.header["PASS"], p.Name) })
	require.Len(t, selected, len(g.header["PASS"]), "a reduction pass is unknown")
	return reduce.Options{Passes: selected, Test: interestingness.Func(func(_ context.Context, program string) (bool, error) {
		return !slices.ContainsFunc(g.header["KEEP"], func(text string) bool { return !strings.Contains(program, text) }), nil
	})}
}

// check compares a result with the file's, or with UPDATE=1 writes it there.
func (g golden) check(t *testing.T, got string) {
	t.Helper()
	got = strings.TrimSpace(got) + "\n"
	if os.Getenv("UPDATE") != "" {
		require.NoError(t, os.WriteFile(g.path, []byte(g.input+divider+got), 0o600))
		return
	}
	assert.Equal(t, g.want, got)
}
