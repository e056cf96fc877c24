package scan

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
)

const (
	// markerFile is empty, and says that its directory holds the results of a scan.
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
	// Reads is nil in an older state.
	Reads campaign.Reads `json:"reads,omitzero"`
	Entry
}

// store has a directory for each input, with a state and a directory for each finding.
type store struct{ campaign.Store }

func openStore(directory outfile.Directory, inputs []campaign.Input) (store, error) {
	s := store{campaign.NewStore(directory)}
	claim := campaign.Claim{Command: "scan", Marker: markerFile, Versions: map[string]int{}}
	for _, in := range inputs {
		claim.Names = append(claim.Names, in.Directory)
		claim.Versions[s.DirectoryOf(in).Path(stateFile)] = stateVersion
	}
	return s, s.Open(claim)
}

// hasCase reports whether a directory still holds both files of a finding.
func hasCase(directory string) bool {
	description := filepath.Join(directory, campaign.CaseFile)
	program := filepath.Join(directory, campaign.CaseProgram)
	return outfile.Exists(description) && outfile.Exists(program)
}

// load returns the state of a finished input. One that is damaged, or has lost a finding, counts as none.
func (s store) load(in campaign.Input) (stored state, ok bool) {
	if err := campaign.ReadJSON(s.DirectoryOf(in).Path(stateFile), &stored); err != nil {
		return stored, false
	}
	if stored.Version != stateVersion || stored.Name != in.Name {
		return stored, false
	}
	for _, f := range stored.Findings {
		if !hasCase(s.Path(f.Directory)) {
			return stored, false
		}
	}
	suspects := stored.Cleared // an older state has the inconclusive ones among them
	stored.Cleared = nil
	stored.dismiss(suspects)
	return stored, true
}

// begin marks an input as unfinished, and clears the findings of an earlier run. Those that the user has made or edited stay.
func (s store) begin(in campaign.Input) error {
	directory := s.DirectoryOf(in)
	if err := adoptOlder(directory); err != nil {
		return err
	}
	if err := directory.Remove(stateFile); err != nil {
		return err
	}
	return directory.Clear()
}

// adoptOlder takes over the JSON files of a directory from before there were ledgers.
// There is no proof for its programs, so its findings stay.
func adoptOlder(directory outfile.Directory) error {
	var older state
	isOlder := !directory.HasLedger() && campaign.ReadJSON(directory.Path(stateFile), &older) == nil
	if !isOlder {
		return nil
	}
	err := directory.Adopt(stateFile, campaign.DigestAsWritten(older))
	for _, f := range older.Findings {
		var described describedCase
		name := filepath.Join(filepath.Base(f.Directory), campaign.CaseFile)
		if campaign.ReadJSON(directory.Path(name), &described) == nil {
			err = errors.Join(err, directory.Adopt(name, campaign.DigestAsWritten(described)))
		}
	}
	return err
}

func (s store) finish(in campaign.Input, done state) error {
	return campaign.WriteJSON(s.DirectoryOf(in), stateFile, done)
}

// describedCase is a case.json with what a person wants to know of it.
type describedCase struct {
	campaign.Case
	Source   string `json:"source"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
}

func (s store) writeFinding(in campaign.Input, f Finding, c campaign.Case, source, program string) error {
	directory, name := s.DirectoryOf(in), filepath.Base(f.Directory)
	if err := directory.Write(filepath.Join(name, campaign.CaseProgram), program); err != nil {
		return err
	}
	return campaign.WriteJSON(directory, filepath.Join(name, campaign.CaseFile), describedCase{c, source, f.Line, f.Function})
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
