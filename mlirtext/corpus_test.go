package mlirtext_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/mlirtext"
)

// corpus returns the real files under a directory of the optional syntax corpus.
func corpus(t *testing.T, directory string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(examples.Shared(t, "syntax", directory), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".mlir") {
			return err
		}
		text, err := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

func TestCorpusPrintsBackUnchanged(t *testing.T) {
	for path, text := range corpus(t, "") {
		m, err := mlirtext.Parse(path, text)
		if assert.NoError(t, err) {
			assert.True(t, m.Clone().String() == text, path)
		}
	}
}

var stdinLocation = regexp.MustCompile(`^loc\("<stdin>":(\d+):(\d+)\)$`)

func TestCorpusAgainstMLIR(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a toolchain")
	}
	// Each file takes three processes, so a sample has to do unless ALL_FILES is set.
	step := 10
	if os.Getenv("ALL_FILES") != "" {
		step = 1
	}
	var located, agreed int
	for directory, release := range map[string]int{"upstream/22": 22, "upstream/19": 19, "unregistered/22": 22, "runnable": 22} {
		opt := func(text string, flags ...string) string {
			return examples.Opt(t, release, text, append(flags, "--allow-unregistered-dialect", "--mlir-print-op-generic")...)
		}
		files := corpus(t, directory)
		for group := range slices.Chunk(slices.Sorted(maps.Keys(files)), step) {
			path, text := group[0], files[group[0]]
			generic := opt(text)
			m, err := mlirtext.Parse(path, generic)
			require.NoError(t, err)
			require.True(t, m.Generic(), path)
			m.Normalize() // so that every op is printed from the tree
			// mlir-opt itself changes a few files a little on a second trip.
			again := opt(m.String())
			assert.True(t, again == generic || again == opt(generic), path)

			custom, err := mlirtext.Parse(path, text)
			require.NoError(t, err)
			starts := map[mlirtext.Position]bool{}
			for op := range custom.Ops() {
				starts[op.Pos] = true
			}
			withLocations, err := mlirtext.Parse(path, opt(text, "--mlir-print-debuginfo", "--mlir-print-local-scope"))
			require.NoError(t, err)
			for op := range withLocations.Ops() {
				if at := stdinLocation.FindStringSubmatch(op.Location); at != nil && at[1] != "0" {
					line, _ := strconv.Atoi(at[1])
					column, _ := strconv.Atoi(at[2])
					located++
					if starts[mlirtext.Position{Line: line, Column: column}] {
						agreed++
					}
				}
			}
		}
	}
	t.Logf("%d of %d ops start where mlir-opt says", agreed, located)
	assert.GreaterOrEqual(t, float64(agreed), 0.98*float64(located))
}
