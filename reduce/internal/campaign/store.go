package campaign

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"mlir-reduce-diff/reduce/finding"
)

// Store is an output folder. Shards share it without locks, since each writes only its own inputs' folders.
type Store string

// Path returns that of a file in the store.
func (s Store) Path(elements ...string) string {
	return filepath.Join(string(s), filepath.Join(elements...))
}

// Claim is what a command is going to write in a store.
type Claim struct {
	Command  string         // for messages
	Marker   string         // an empty file which says that the store is that command's
	Names    []string       // at the top of the store
	Versions map[string]int // for the path of each JSON file, the newest format that is known
}

// Open makes the store ready, unless that would put someone else's files, or a newer program's, at risk.
func (s Store) Open(c Claim) error {
	for _, name := range c.Names {
		// In this order, because another shard may be starting: it makes the marker before all else.
		if Exists(s.Path(name)) && !Exists(s.Path(c.Marker)) {
			return fmt.Errorf("%s is in the way, and no %s wrote it; name another output folder", s.Path(name), c.Command)
		}
	}
	for path, newest := range c.Versions {
		data, _ := os.ReadFile(path) // without the file there is no version to refuse
		if err := CheckVersion(path, data, newest); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return fmt.Errorf("cannot make the output folder: %w", err)
	}
	return finding.WriteFile(s.Path(c.Marker), "")
}

// ReadJSON reads a file that [WriteJSON] has written.
func ReadJSON[T any](path string, value *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// WriteJSON writes a value as [finding.WriteFile] does a text.
func WriteJSON[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return finding.WriteFile(path, string(data)+"\n")
}
