package campaign

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
)

// TriageMarker is an empty file which says that its directory holds the results of a triage, and not inputs.
const TriageMarker = ".mlir-reduce-diff-triage"

// The files of a finding directory.
const (
	CaseFile    = "case.json"
	CaseProgram = "input.mlir"
)

// The files of a finding's directory in a triage.
const (
	ReducedFile = "reduced.mlir"
	ReportFile  = "report.md"
	ResultFile  = "result.json"
)

// CaseVersion is the newest format of a case.json. Version 2 has added flags and the seed, and a file without a version is of the first.
const CaseVersion = 2

// Case is what a case.json says about how to show the bug.
type Case struct {
	Version int `json:"version"`
	Release int `json:"mlir"`
	// Baseline and Variant list stages, each the arguments of one mlir-opt, quoted as for a shell.
	Baseline []string `json:"baseline,omitempty"`
	Variant  []string `json:"variant,omitempty"`
	// Flags are as --flag takes them, and stand in place of Variant.
	Flags []string `json:"flags,omitempty"`
	// Seed is for the inputs of a function without a @main.
	Seed uint64 `json:"seed,omitempty"`
	Seen
}

// Seen is what the writer of a case.json has seen. Any part may be missing.
type Seen struct {
	Kind verdict.Kind `json:"kind,omitempty"`
	// Assertion says that the bug is a failed assertion. It is nil if that is not known.
	Assertion *bool `json:"assertion,omitempty"`
	// Build is what [Stamper.BuildOf] gave for the tool.
	Build string `json:"build,omitempty"`
}

// ReadCase reads the case.json in a directory.
func ReadCase(directory string) (c Case, err error) {
	path := filepath.Join(directory, CaseFile)
	text, err := ReadText(path)
	if err != nil {
		return c, err
	}
	if err := CheckVersion(path, []byte(text), CaseVersion); err != nil {
		return c, err
	}
	// In the first version, which needs a variant, these keys were free for the user's own notes. Those of [Seen] still are.
	var file struct {
		Case
		Flags     json.RawMessage `json:"flags"`
		Seed      json.RawMessage `json:"seed"`
		Kind      json.RawMessage `json:"kind"`
		Assertion json.RawMessage `json:"assertion"`
		Build     json.RawMessage `json:"build"`
	}
	if err = json.Unmarshal([]byte(text), &file); err == nil && (file.Version >= 2 || len(file.Variant) == 0) {
		err = errors.Join(decodeIfSet(file.Flags, &file.Case.Flags), decodeIfSet(file.Seed, &file.Case.Seed))
	}
	if err != nil {
		return c, fmt.Errorf("cannot read %s: %w", path, err)
	}
	_ = json.Unmarshal([]byte(text), &file.Seen) // a note of another type says nothing
	if !buildStamp.MatchString(file.Seen.Build) {
		file.Seen.Build = ""
	}
	return file.Case, nil
}

func decodeIfSet[T any](data json.RawMessage, value *T) error {
	if data == nil {
		return nil
	}
	return json.Unmarshal(data, value)
}

// CheckVersion refuses JSON of a newer format. Damaged JSON is left for its reader to find.
func CheckVersion(path string, data []byte, newest int) error {
	var header struct{ Version int }
	if json.Unmarshal(data, &header) == nil && header.Version > newest {
		return fmt.Errorf("%s has format version %d, and this mlir-reduce-diff reads up to %d; use a newer one",
			path, header.Version, newest)
	}
	return nil
}

// ReadText reads a regular file as [task.ReadText] does.
func ReadText(path string) (string, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return task.ReadText(path, file)
}
