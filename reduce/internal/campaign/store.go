package campaign

import (
	"encoding/json"
	"fmt"
	"os"

	"mlir-reduce-diff/reduce/outfile"
)

// Store is an output directory. Shards share it without locks, since each writes only its own inputs' directories.
type Store struct {
	outfile.Directory
	*Stamper
}

// NewStore returns the store in a directory, which is yet to be opened.
func NewStore(directory outfile.Directory) Store { return Store{directory, NewStamper()} }

// DirectoryOf returns the directory for an input's results.
func (s Store) DirectoryOf(in Input) outfile.Directory {
	return outfile.Directory{Dir: s.Path(in.Directory), SetAside: s.SetAside}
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
		if outfile.Exists(s.Path(name)) && !outfile.Exists(s.Path(c.Marker)) {
			return fmt.Errorf("%s is in the way, and no %s wrote it; name another output directory", s.Path(name), c.Command)
		}
	}
	for path, newest := range c.Versions {
		data, _ := os.ReadFile(path) // without the file there is no version to refuse
		if err := CheckVersion(path, data, newest); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the output directory: %w", err)
	}
	if outfile.Exists(s.Path(c.Marker)) {
		return nil
	}
	return outfile.Replace(s.Path(c.Marker), "")
}

// ReadJSON reads a file that [WriteJSON] has written.
func ReadJSON[T any](path string, value *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// WriteJSON writes a value as a file of a directory.
func WriteJSON[T any](directory outfile.Directory, name string, value T) error {
	text, err := jsonText(value)
	if err != nil {
		return err
	}
	return directory.Write(name, text)
}

// DigestAsWritten returns the digest of the file that [WriteJSON] would write.
// A file from which the value was read has that, unless a user has added to it.
func DigestAsWritten[T any](value T) outfile.Digest {
	text, _ := jsonText(value)
	return outfile.DigestOf(text)
}

func jsonText[T any](value T) (string, error) {
	data, err := json.MarshalIndent(value, "", "  ")
	return string(data) + "\n", err
}
