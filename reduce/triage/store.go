package triage

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/report"
)

// The files of the output folder.
const (
	markerFile  = campaign.TriageMarker
	summaryFile = "summary.json"
	pageFile    = "index.html"
)

// The files of one finding's folder.
const (
	programFile = "reduced.mlir"
	otherFile   = "other.mlir" // another bug that the reduction came upon
	reportFile  = "report.md"
	resultFile  = "result.json"
	stateFile   = "state.json" // written last, so a finding without one is unfinished
)

const stateVersion = 1

// state says under what conditions a finding was done, so that a later run can tell whether to do it again.
type state struct {
	Version int `json:"version"`
	// Fingerprint is a hash of the input and the commands.
	Fingerprint string   `json:"fingerprint"`
	Toolchains  []string `json:"toolchains"`
	// RanOutOf is the budget in seconds, if it was not enough.
	RanOutOf  float64 `json:"ran_out_of,omitempty"`
	HasResult bool    `json:"has_result"`
	Error     string  `json:"error,omitempty"`
	// Retry is set if the error is the machine's and not the finding's.
	Retry bool `json:"retry,omitempty"`
	// Digests has the SHA-256 of each of the finding's other files. An older state has none.
	Digests map[string]string `json:"digests,omitempty"`
}

// record is what became of an input. It has a result, an error, or both.
type record struct {
	campaign.Input
	state
	result *finding.Result
}

// reproduced reports whether the finding has a program and a report. Not each that has is reduced.
func (r record) reproduced() bool {
	return r.result != nil && (r.result.After != nil || r.result.Verdict.Reproduced() && r.Error == "")
}

// size returns that of the result's program.
func (r record) size() finding.Size { return *cmp.Or(r.result.After, &r.result.Before) }

// store has a folder for each finding, and the files that sum them up.
type store struct{ campaign.Store }

func openStore(dir string, inputs []campaign.Input) (store, error) {
	s := store{campaign.Store(dir)}
	claim := campaign.Claim{Command: "triage", Marker: markerFile, Names: []string{summaryFile, pageFile}, Versions: map[string]int{s.Path(summaryFile): summaryVersion}}
	for _, in := range inputs {
		claim.Names = append(claim.Names, in.Folder)
		claim.Versions[s.Path(in.Folder, stateFile)], claim.Versions[s.Path(in.Folder, resultFile)] = stateVersion, finding.ResultVersion
	}
	if err := s.Open(claim); err != nil {
		return s, err
	}
	return s, finding.Writable(s.Path(summaryFile))
}

// load returns the record of a finished input. A damaged one counts as none.
func (s store) load(in campaign.Input) (record, bool) {
	r := record{Input: in}
	if campaign.ReadJSON(s.Path(in.Folder, stateFile), &r.state) != nil || r.Version == 0 {
		return r, false
	}
	if r.Digests != nil && !maps.Equal(r.Digests, s.digests(in)) {
		return r, false
	}
	if !r.HasResult {
		return r, r.Error != ""
	}
	r.result = &finding.Result{}
	if campaign.ReadJSON(s.Path(in.Folder, resultFile), r.result) != nil || !whole(*r.result) {
		return r, false
	}
	if !r.reproduced() {
		return r, true
	}
	program, programErr := os.ReadFile(s.Path(in.Folder, programFile))
	report, reportErr := os.ReadFile(s.Path(in.Folder, reportFile))
	return r, programErr == nil && reportErr == nil && string(program) == r.result.Program && len(report) > 0
}

// whole reports whether a result that was read has all that one which was written has.
func whole(r finding.Result) bool {
	return r.Version > 0 && slices.Contains(verdicts, r.Verdict) && (r.After == nil && !r.Verdict.Reproduced() || r.Program != "" && r.Baseline != nil && r.Variant != nil)
}

// begin marks an input as unfinished, and clears what an earlier run made of it.
func (s store) begin(in campaign.Input) error {
	for _, name := range []string{stateFile, resultFile, reportFile, programFile, otherFile} {
		if err := os.Remove(s.Path(in.Folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.MkdirAll(s.Path(in.Folder), 0o777)
}

// finish writes all of a record but a reduced program, which is saved as it shrinks.
func (s store) finish(r record) error {
	if r.reproduced() && r.result.After == nil {
		if err := finding.WriteFile(s.Path(r.Folder, programFile), r.result.Program); err != nil {
			return err
		}
	}
	if r.reproduced() {
		if err := finding.WriteFile(s.Path(r.Folder, reportFile), report.Markdown(*r.result)); err != nil {
			return err
		}
	}
	if r.HasResult = r.result != nil; r.HasResult {
		if err := campaign.WriteJSON(s.Path(r.Folder, resultFile), *r.result); err != nil {
			return err
		}
	}
	r.Digests = s.digests(r.Input)
	return campaign.WriteJSON(s.Path(r.Folder, stateFile), r.state)
}

func (s store) digests(in campaign.Input) map[string]string {
	digests := map[string]string{}
	for _, name := range []string{resultFile, reportFile, programFile} {
		if data, err := os.ReadFile(s.Path(in.Folder, name)); err == nil {
			digests[name] = fmt.Sprintf("%x", sha256.Sum256(data))
		}
	}
	return digests
}
