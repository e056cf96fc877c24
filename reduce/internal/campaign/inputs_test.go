package campaign

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func namesOf(inputs []Input) (names []string) {
	for _, in := range inputs {
		names = append(names, in.Name)
	}
	return names
}

func into(dir string) Search {
	return Search{
		Output:   dir,
		Reserved: []string{"summary.json", "index.html"},
		What:     "findings",
		Endings:  []string{".mlir", ".md"},
		Markers:  []string{TriageMarker},
	}
}

func TestFindInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{
		"in/a/bug.mlir",
		"in/b/bug.mlir", "in/-it's odd.mlir", "in/issue.md", "in/case/case.json", "in/case/input.mlir", "in/case/best.mlir",
		"in/fuzzer.log", "in/.git/hidden.mlir", "in/out/x/reduced.mlir", "in/older/" + TriageMarker, "in/older/x/reduced.mlir", "named.log",
	} {
		writeFile(t, path, "")
	}
	require.NoError(t, os.Symlink("..", "in/a/cycle"))
	require.NoError(t, os.Symlink("nowhere", "in/broken.mlir"))
	want := []string{"-it's odd.mlir", "a/bug.mlir", "b/bug.mlir", "broken.mlir", "case", "issue.md", "named.log"}
	for _, paths := range [][]string{{"in", "named.log"}, {"named.log", "in/b/bug.mlir", "in/case/", "./in", "in"}} {
		inputs, err := into("in/out").Find(paths)
		require.NoError(t, err)
		assert.Equal(t, want, namesOf(inputs))
	}

	for dir, path := range map[string]string{"in": "in", ".": "in/issue.md"} {
		_, err := into(dir).Find([]string{path})
		assert.ErrorContains(t, err, "lies in the output directory")
	}
	_, err := into("out").Find([]string{"in", "absent"})
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = into("out").Find([]string{t.TempDir()})
	assert.ErrorContains(t, err, "no findings")
}

func TestEveryInputHasItsOwnDirectory(t *testing.T) {
	found := map[string]Input{}
	for _, at := range []string{
		"/summary.json", "/Index.html", "/" + TriageMarker, "/a/x", "/b/x", "/a_x", "/x", "/Bug", "/bug", "/\xff",
		"/" + strings.Repeat("é", 120) + "1", "/" + strings.Repeat("é", 120) + "2",
	} {
		found[at] = Input{Path: at}
	}
	taken := map[string]bool{"summary.json": true, "index.html": true, TriageMarker: true}
	for _, in := range into("out").named(found) {
		assert.False(t, taken[strings.ToLower(in.Directory)], in.Directory)
		assert.Equal(t, filepath.Base(in.Directory), in.Directory)
		assert.NoError(t, os.Mkdir(filepath.Join(t.TempDir(), in.Directory), 0o777))
		taken[strings.ToLower(in.Directory)] = true
	}
}

func TestShardsSplitTheNames(t *testing.T) {
	shards := make([]Shard, 3)
	for i, text := range []string{"1/3", "2/3", "3/3"} {
		require.NoError(t, shards[i].UnmarshalText([]byte(text)))
	}
	sizes, total := map[Shard]int{}, 0
	for length := range 60 {
		for _, shard := range shards {
			if shard.holds(strings.Repeat("x", length)) {
				sizes[shard]++
				total++
			}
		}
		require.Equal(t, length+1, total)
	}
	assert.Len(t, sizes, len(shards))
	for _, text := range []string{"", "1", "0/2", "3/2", "1/0", "-1/2", "1/2/3"} {
		assert.Error(t, new(Shard).UnmarshalText([]byte(text)), text)
	}
}
