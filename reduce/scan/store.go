package scan

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
)

const (
	// markerFile is empty, and says that its folder holds the results of a scan.
	markerFile = ".mlir-reduce-diff-scan"
	// stateFile is written last, so an input without one is unfinished.
	stateFile    = "state.json"
	stateVersion = 1
)

// state is what became of an input, and under what conditions.
type state struct {
	Version int `json:"version"`
	// Fingerprint is a hash of the input, the passes, the tools and the flags.
	Fingerprint string `json:"fingerprint"`
	Entry
}

// store has a folder for each input, with a state and a folder for each finding.
type store struct{ campaign.Store }

func openStore(dir string, inputs []campaign.Input) (store, error) {
	s, claim := store{campaign.Store(dir)}, campaign.Claim{Command: "scan", Marker: markerFile, Versions: map[string]int{}}
	for _, in := range inputs {
		claim.Names, claim.Versions[s.Path(in.Folder, stateFile)] = append(claim.Names, in.Folder), stateVersion
	}
	return s, s.Open(claim)
}

// load returns the state of a finished input. One that is damaged, or has lost a finding, counts as none.
func (s store) load(in campaign.Input) (stored state, ok bool) {
	if campaign.ReadJSON(s.Path(in.Folder, stateFile), &stored) != nil || stored.Version != stateVersion || stored.Name != in.Name {
		return stored, false
	}
	for _, f := range stored.Findings {
		if !campaign.Exists(s.Path(f.Folder, campaign.CaseFile)) || !campaign.Exists(s.Path(f.Folder, campaign.CaseProgram)) {
			return stored, false
		}
	}
	suspects := stored.Cleared // an older state has the inconclusive ones among them
	stored.Cleared = nil
	stored.dismiss(suspects)
	return stored, true
}

// begin marks an input as unfinished, and clears the findings of an earlier run. Files that the user has added stay.
func (s store) begin(in campaign.Input) error {
	if err := os.MkdirAll(s.Path(in.Folder), 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.Path(in.Folder))
	if err = errors.Join(err, removeIfThere(s.Path(in.Folder, stateFile))); err != nil {
		return err
	}
	for _, entry := range entries {
		if folder := s.Path(in.Folder, entry.Name()); entry.IsDir() {
			if err := errors.Join(removeIfThere(filepath.Join(folder, campaign.CaseFile)), removeIfThere(filepath.Join(folder, campaign.CaseProgram))); err != nil {
				return err
			}
			_ = os.Remove(folder) // fails if it is not empty
		}
	}
	return nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s store) finish(in campaign.Input, done state) error {
	return campaign.WriteJSON(s.Path(in.Folder, stateFile), done)
}

// describedCase is a case.json with what a person wants to know of it.
type describedCase struct {
	campaign.Case
	Kind     interestingness.Kind `json:"kind"`
	Source   string               `json:"source"`
	Line     int                  `json:"line"`
	Function string               `json:"function,omitempty"`
}

func (s store) writeFinding(f Finding, c campaign.Case, source, program string) error {
	if err := os.MkdirAll(s.Path(f.Folder), 0o777); err != nil {
		return err
	}
	if err := finding.WriteFile(s.Path(f.Folder, campaign.CaseProgram), program); err != nil {
		return err
	}
	return campaign.WriteJSON(s.Path(f.Folder, campaign.CaseFile), describedCase{c, f.Verdict, source, f.Line, f.Function})
}

var unfitForName = regexp.MustCompile(`[^a-z0-9_.=-]+|^\.`)

// fileName returns the text itself if it can be a name on any file system, and else a likeness that a hash keeps unique.
func fileName(text string) string {
	const longest = 120
	likeness := unfitForName.ReplaceAllString(strings.ToLower(text), "_")
	if likeness == text && len(text) <= longest && text != stateFile && text != campaign.CaseFile {
		return text
	}
	hash := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%.*s-%x", longest, likeness, hash[:4])
}
