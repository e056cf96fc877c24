package finding

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFile replaces a file in one step, so that whatever happens to this
// process the file is either as it was or whole. A device or a pipe is written to directly.
func WriteFile(path, text string) error {
	if err := writeFile(path, text); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func writeFile(path, text string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, []byte(text), 0o644)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%.100s.%d.tmp", filepath.Base(path), os.Getpid()))
	file, err := os.Create(temporary)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary) }()
	_, err = file.WriteString(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// Writable reports, without changing it, whether [WriteFile] can be expected to write a file.
func Writable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".mlir-reduce-diff-*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
