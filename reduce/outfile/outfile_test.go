package outfile_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"mlir-reduce-diff/reduce/outfile"
)

func writeAsUser(t *testing.T, path string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte("mine"), 0o600))
}

// contents returns the text of each file below the working directory that is not hidden.
func contents(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name()[0] == '.' {
			return err
		}
		text, err := os.ReadFile(path)
		texts[path] = string(text)
		return err
	}))
	return texts
}

func TestAnOutputIsNeverWhatIsReadOrAnotherOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	writeAsUser(t, "in.mlir")
	require.NoError(t, os.Link("in.mlir", "hard.mlir"))
	require.NoError(t, os.Symlink("in.mlir", "soft.mlir"))
	require.NoError(t, os.Symlink(".", "here"))
	var plan outfile.Plan
	plan.Reads("the input", "in.mlir")
	for _, path := range []string{"in.mlir", "./in.mlir", "hard.mlir", "soft.mlir", "here/in.mlir"} {
		require.ErrorContains(t, plan.Named(path), "is the input", path)
	}
	require.NoError(t, plan.Named("out.mlir"))
	for _, path := range []string{"out.mlir", "./out.mlir", "here/here/out.mlir"} {
		require.ErrorContains(t, plan.Named(path), "two outputs", path)
	}
}

func TestAMadeUpNameReplacesOnlyOurOwnFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := unix.Setxattr(".", "user.test", []byte("x"), 0); err != nil {
		t.Skip("this file system has no extended attributes:", err)
	}
	run := func(text string) {
		path, err := new(outfile.Plan).Unnamed("a.mlir")
		require.NoError(t, err)
		require.NoError(t, outfile.Write(path, text))
	}
	run("first")
	run("second")
	assert.Equal(t, map[string]string{"a.mlir": "second"}, contents(t))
	writeAsUser(t, "a.mlir")
	run("third")
	run("fourth")
	assert.Equal(t, map[string]string{"a.mlir": "mine", "a.2.mlir": "fourth"}, contents(t))
}

func TestADirectorySetsAsideWhatIsNotOurs(t *testing.T) {
	t.Chdir(t.TempDir())
	directory := outfile.Directory{Dir: "."}
	require.NoError(t, directory.Write("report.md", "first"))
	require.NoError(t, directory.Write("report.md", "second"))
	assert.Equal(t, map[string]string{"report.md": "second"}, contents(t))
	for range 2 {
		writeAsUser(t, "report.md")
		require.NoError(t, directory.Write("report.md", "third"))
	}
	assert.Equal(t, map[string]string{"report.md": "third", "report.kept.md": "mine", "report.kept-2.md": "mine"}, contents(t))
}

func TestClearingADirectoryLeavesWhatIsNotOurs(t *testing.T) {
	t.Chdir(t.TempDir())
	directory := outfile.Directory{Dir: "."}
	for _, name := range []string{"ours", "edited", "whole/a", "whole/b", "gone/a"} {
		require.NoError(t, directory.Write(name, "ours"))
	}
	for _, name := range []string{"edited", "whole/a", "added"} {
		writeAsUser(t, name)
	}
	require.NoError(t, directory.Clear())
	assert.Equal(t, map[string]string{"edited": "mine", "added": "mine", "whole/a": "mine", "whole/b": "ours"}, contents(t))
	assert.NoDirExists(t, "gone")
}
