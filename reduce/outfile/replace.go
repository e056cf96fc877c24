package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Replace replaces a file in one step, so that whatever happens to this
// process the file is either as it was or whole. A device or a pipe is written to directly.
func Replace(path, text string) error {
	if err := replace(path, text); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func replace(path, text string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, []byte(text), 0o644)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Unlike renameio.WriteFile, this needs no copy of the text.
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o666),
		renameio.WithExistingPermissions(), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if _, err := file.WriteString(text); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Writable reports, without changing it, whether [Replace] can be expected to write a file.
func Writable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("cannot write %s: it is a directory", path)
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".mlir-reduce-diff-*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
