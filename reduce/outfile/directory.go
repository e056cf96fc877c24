package outfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ledgerFile has a line of JSON for each file that has been written in its directory or below. It is only
// appended to, and before the file is written, so neither a kill nor a second process can lose the proof.
const (
	ledgerFile    = ".mlir-reduce-diff-written"
	ledgerVersion = 1
)

type entry struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Digest  Digest `json:"sha256"`
}

// Directory holds results under fixed names.
type Directory struct {
	Dir string
	// SetAside, if not nil, is told when someone else's file has to make room, and where it now is.
	SetAside func(from, to string)
}

// Path returns that of a file in the directory.
func (f Directory) Path(name string) string { return filepath.Join(f.Dir, name) }

// Write writes a file in one step. One of that name which is not ours is kept beside it, as NAME.kept.ENDING.
func (f Directory) Write(name, text string) error {
	path, digest := f.Path(name), DigestOf(text)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := f.Adopt(name, digest); err != nil {
		return err
	}
	// The ledger is read after the file, since another process adds to it first.
	if found := DigestAt(path); Exists(path) && !f.has(name, found) {
		if err := f.setAside(path); err != nil {
			return err
		}
	}
	return Replace(path, text)
}

func (f Directory) setAside(path string) error {
	kept := withInfix(path, "kept")
	for number := 2; Exists(kept); number++ {
		kept = withInfix(path, fmt.Sprint("kept-", number))
	}
	if err := os.Rename(path, kept); err != nil {
		return err
	}
	if f.SetAside != nil {
		f.SetAside(path, kept)
	}
	return nil
}

// Adopt records that a file with some digest is ours.
func (f Directory) Adopt(name string, digest Digest) error {
	if digest == "" || f.has(name, digest) {
		return nil
	}
	ledger, err := os.OpenFile(f.Path(ledgerFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	// A full disk may have left the last line without its end.
	_, err = ledger.WriteString("\n" + lineFor(name, digest))
	return errors.Join(err, ledger.Close())
}

// HasLedger reports whether anything has been written or adopted here.
func (f Directory) HasLedger() bool { return Exists(f.Path(ledgerFile)) }

// Owns reports whether a file is as we wrote it.
func (f Directory) Owns(name string) bool { return f.has(name, DigestAt(f.Path(name))) }

func (f Directory) has(name string, digest Digest) bool {
	text, _ := os.ReadFile(f.Path(ledgerFile))
	return bytes.Contains(text, []byte(lineFor(name, digest)))
}

func lineFor(name string, digest Digest) string {
	line, _ := json.Marshal(entry{ledgerVersion, name, digest}) // strings and a number cannot fail
	return string(line)
}

// entries leaves out a line that it cannot read, which can only keep a file from being replaced.
func (f Directory) entries() (all []entry) {
	text, _ := os.ReadFile(f.Path(ledgerFile))
	for line := range strings.Lines(string(text)) {
		var e entry
		if json.Unmarshal([]byte(line), &e) == nil && e.Version == ledgerVersion && filepath.IsLocal(e.Name) {
			all = append(all, e)
		}
	}
	return all
}

// Remove deletes a file if it is ours.
func (f Directory) Remove(name string) error {
	if !f.Owns(name) {
		return nil
	}
	if err := os.Remove(f.Path(name)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// Clear deletes all files that are ours, and the directories below that this leaves empty.
// A directory below in which one file has been edited stays whole, since its files belong together.
func (f Directory) Clear() error {
	entries, edited := f.entries(), map[string]bool{}
	for _, e := range entries {
		if below := filepath.Dir(e.Name); below != "." && Exists(f.Path(e.Name)) && !f.Owns(e.Name) {
			edited[below] = true
		}
	}
	for _, e := range entries {
		below := filepath.Dir(e.Name)
		if edited[below] {
			continue
		}
		if err := f.Remove(e.Name); err != nil {
			return err
		}
		if below != "." {
			_ = os.Remove(f.Path(below)) // fails if it is not empty
		}
	}
	return nil
}
