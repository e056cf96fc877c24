package triage

import (
	"cmp"
	"os"

	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/report"
	"mlir-reduce-diff/reduce/setup"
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
	// Reads is nil in an older state.
	Reads campaign.Reads `json:"reads,omitzero"`
	// RanOutOf is the budget in seconds, if it was not enough.
	RanOutOf  float64 `json:"ran_out_of,omitempty"`
	HasResult bool    `json:"has_result"`
	Error     string  `json:"error,omitempty"`
	// Retry is set if the error is the machine's and not the finding's.
	Retry bool `json:"retry,omitempty"`
	// Digests has those of the finding's other files. An older state has none.
	Digests map[string]outfile.Digest `json:"digests,omitempty"`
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
func (r record) size() setup.Size { return *cmp.Or(r.result.After, &r.result.Before) }

// store has a folder for each finding, and the files that sum them up.
type store struct{ campaign.Store }

func openStore(folder outfile.Folder, inputs []campaign.Input) (store, error) {
	s := store{campaign.NewStore(folder)}
	claim := campaign.Claim{
		Command: "triage", Marker: markerFile, Names: []string{summaryFile, pageFile},
		Versions: map[string]int{s.Path(summaryFile): summaryVersion},
	}
	for _, in := range inputs {
		claim.Names = append(claim.Names, in.Folder)
		claim.Versions[s.FolderOf(in).Path(stateFile)] = stateVersion
		claim.Versions[s.FolderOf(in).Path(resultFile)] = finding.ResultVersion
	}
	if err := s.Open(claim); err != nil {
		return s, err
	}
	if err := outfile.Writable(s.Path(summaryFile)); err != nil {
		return s, err
	}
	return s, s.adoptOlderSummary()
}

// load returns the record of a finished input. One whose state or result is damaged counts as none.
// The program and the report are there to be worked on, so they only have to be there.
func (s store) load(in campaign.Input) (record, bool) {
	r, folder := record{Input: in}, s.FolderOf(in)
	if campaign.ReadJSON(folder.Path(stateFile), &r.state) != nil || r.Version == 0 {
		return r, false
	}
	if r.Digests != nil && r.Digests[resultFile] != outfile.DigestAt(folder.Path(resultFile)) && r.HasResult {
		return r, false
	}
	if !r.HasResult {
		return r, r.Error != ""
	}
	r.result = &finding.Result{}
	if campaign.ReadJSON(folder.Path(resultFile), r.result) != nil || !whole(*r.result) {
		return r, false
	}
	return r, !r.reproduced() || hasText(folder.Path(programFile)) && hasText(folder.Path(reportFile))
}

func hasText(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// whole reports whether a result that was read has all that one which was written has.
func whole(r finding.Result) bool {
	if r.Version == 0 || r.Verdict.Order() < 0 {
		return false
	}
	hasProgram := r.Program != "" && r.Baseline != nil && r.Variant != nil
	return hasProgram || r.After == nil && !r.Verdict.Reproduced()
}

// begin marks an input as unfinished, and clears what an earlier run made of it.
func (s store) begin(in campaign.Input) error {
	if err := s.adoptOlderFinding(in); err != nil {
		return err
	}
	folder := s.FolderOf(in)
	if err := folder.Remove(stateFile); err != nil {
		return err
	}
	return folder.Clear()
}

// finish writes all of a record but a reduced program, which is saved as it shrinks.
func (s store) finish(r record) error {
	folder := s.FolderOf(r.Input)
	if r.reproduced() && r.result.After == nil {
		if err := folder.Write(programFile, r.result.Program); err != nil {
			return err
		}
	}
	if r.reproduced() {
		if err := folder.Write(reportFile, report.Markdown(*r.result)); err != nil {
			return err
		}
	}
	r.HasResult = r.result != nil
	if r.HasResult {
		if err := campaign.WriteJSON(folder, resultFile, *r.result); err != nil {
			return err
		}
	}
	r.Digests = map[string]outfile.Digest{}
	for _, name := range []string{resultFile, reportFile, programFile} {
		if folder.Owns(name) {
			r.Digests[name] = outfile.DigestAt(folder.Path(name))
		}
	}
	return campaign.WriteJSON(folder, stateFile, r.state)
}
