package triage

import (
	"cmp"
	"errors"
	"os"

	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/report"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/stored"
)

// The files of the output directory.
const (
	markerFile  = campaign.TriageMarker
	summaryFile = "summary.json"
	pageFile    = "index.html"
)

// The files of one finding's directory.
const (
	programFile = campaign.ReducedFile
	otherFile   = "other.mlir" // another bug that the reduction came upon
	reportFile  = campaign.ReportFile
	resultFile  = campaign.ResultFile
	runTestFile = "test-run.mlir"
	irTestFile  = "test-ir.mlir"
	stateFile   = "state.json" // written last, so a finding without one is unfinished
)

// stateVersion is the newest format. The second has added the retest, beside which a result no longer says that the finding reproduces.
const stateVersion = 2

// state says under what conditions a finding was done, so that a later run can tell whether to do it again.
type state struct {
	Version int `json:"version"`
	// Fingerprint is a hash of the input and the commands.
	Fingerprint string `json:"fingerprint"`
	// Subject is that hash without the tools. An older state has none.
	Subject    string   `json:"subject,omitempty"`
	Toolchains []string `json:"toolchains"`
	// Build is the stamp of the tool that the result comes from.
	Build string `json:"build,omitempty"`
	// OtherBuild says that the finding was found on another build than it has now been tried on.
	OtherBuild bool `json:"other_build,omitempty"`
	// Retest is set if it does not show there. The result is then still that of the build with the bug, if there is one.
	Retest *retest `json:"retest,omitempty"`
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

// hasProgram reports whether the finding has a program and a report. Not each that has is reduced.
func (r record) hasProgram() bool {
	return r.result != nil && (r.result.After != nil || r.result.Verdict.Reproduced() && r.Error == "")
}

// reproduced reports whether it shows on the build that it was last tried on.
func (r record) reproduced() bool { return r.hasProgram() && r.Retest == nil }

func (r record) fixed() bool { return r.Retest != nil && r.Retest.Fixed }

// size returns that of the result's program.
func (r record) size() setup.Size { return *cmp.Or(r.result.After, &r.result.Before) }

// store has a directory for each finding, and the files that sum them up.
type store struct{ campaign.Store }

func openStore(directory outfile.Directory, inputs []campaign.Input) (store, error) {
	s := store{campaign.NewStore(directory)}
	claim := campaign.Claim{
		Command: "triage", Marker: markerFile, Names: []string{summaryFile, pageFile},
		Versions: map[string]int{s.Path(summaryFile): summaryVersion},
	}
	for _, in := range inputs {
		claim.Names = append(claim.Names, in.Directory)
		claim.Versions[s.DirectoryOf(in).Path(stateFile)] = stateVersion
		claim.Versions[s.DirectoryOf(in).Path(resultFile)] = finding.ResultVersion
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
	r, directory := record{Input: in}, s.DirectoryOf(in)
	if campaign.ReadJSON(directory.Path(stateFile), &r.state) != nil || r.Version == 0 {
		return r, false
	}
	if r.Digests != nil && r.Digests[resultFile] != outfile.DigestAt(directory.Path(resultFile)) && r.HasResult {
		return r, false
	}
	if !r.HasResult {
		return r, r.Error != ""
	}
	var err error
	if r.result, err = stored.ReadResult(directory.Dir); err != nil {
		return r, false
	}
	return r, !r.hasProgram() || hasText(directory.Path(programFile)) && hasText(directory.Path(reportFile))
}

func hasText(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// begin marks an input as unfinished, and clears what an earlier run made of it.
func (s store) begin(in campaign.Input) error {
	if err := s.adoptOlderFinding(in); err != nil {
		return err
	}
	directory := s.DirectoryOf(in)
	if err := directory.Remove(stateFile); err != nil {
		return err
	}
	return directory.Clear()
}

// finish writes all of a record but a reduced program, which is saved as it shrinks.
func (s store) finish(r record) error {
	directory := s.DirectoryOf(r.Input)
	if r.hasProgram() && r.result.After == nil {
		if err := directory.Write(programFile, r.result.Program); err != nil {
			return err
		}
	}
	if r.hasProgram() {
		if err := writeForMaintainers(directory, *r.result); err != nil {
			return err
		}
	}
	r.HasResult = r.result != nil
	if r.HasResult {
		if err := campaign.WriteJSON(directory, resultFile, *r.result); err != nil {
			return err
		}
	}
	r.Digests = map[string]outfile.Digest{}
	for _, name := range []string{resultFile, reportFile, programFile} {
		if directory.Owns(name) {
			r.Digests[name] = outfile.DigestAt(directory.Path(name))
		}
	}
	return s.writeState(r)
}

func (s store) writeState(r record) error {
	return campaign.WriteJSON(s.DirectoryOf(r.Input), stateFile, r.state)
}

// writeForMaintainers writes the report, and each kind of test that the result allows.
func writeForMaintainers(directory outfile.Directory, result finding.Result) error {
	err := directory.Write(reportFile, report.Markdown(result))
	for name, testFor := range map[string]func(finding.Result) (string, error){runTestFile: report.Lit, irTestFile: report.LitIR} {
		if test, none := testFor(result); none == nil {
			err = errors.Join(err, directory.Write(name, test))
		}
	}
	return err
}
