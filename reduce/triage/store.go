package triage

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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
	input
	state
	result *finding.Result
}

// reproduced reports whether the finding has a program and a report. Not each that has is reduced.
func (r record) reproduced() bool {
	return r.result != nil && (r.result.After != nil || r.result.Verdict.Reproduced() && r.Error == "")
}

// size returns that of the result's program.
func (r record) size() finding.Size { return *cmp.Or(r.result.After, &r.result.Before) }

// store is the output folder. Shards share it without locks, since each writes only its own findings' folders.
type store string

func (s store) path(elements ...string) string {
	return filepath.Join(append([]string{string(s)}, elements...)...)
}

// openStore makes the folder ready, unless that would put someone else's files, or a newer program's, at risk.
func openStore(dir string, inputs []input) (store, error) {
	s := store(dir)
	wanted := []string{summaryFile, pageFile}
	versions := map[string]int{s.path(summaryFile): summaryVersion}
	for _, in := range inputs {
		wanted = append(wanted, in.folder)
		versions[s.path(in.folder, stateFile)], versions[s.path(in.folder, resultFile)] = stateVersion, finding.ResultVersion
	}
	for _, name := range wanted {
		// In this order, because another shard may be starting: it makes the marker before all else.
		if campaign.Exists(s.path(name)) && !campaign.Exists(s.path(markerFile)) {
			return s, fmt.Errorf("%s is in the way, and no triage wrote it; name another output folder", s.path(name))
		}
	}
	for path, newest := range versions {
		if data, err := os.ReadFile(path); err == nil {
			if err := campaign.CheckVersion(path, data, newest); err != nil {
				return s, err
			}
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return s, fmt.Errorf("cannot make the output folder: %w", err)
	}
	if err := finding.Writable(s.path(summaryFile)); err != nil || campaign.Exists(s.path(markerFile)) {
		return s, err
	}
	return s, os.WriteFile(s.path(markerFile), nil, 0o666)
}

// load returns the record of a finished input. A damaged one counts as none.
func (s store) load(in input) (record, bool) {
	r := record{input: in}
	if readJSON(s.path(in.folder, stateFile), &r.state) != nil || r.Version == 0 {
		return r, false
	}
	if r.Digests != nil && !maps.Equal(r.Digests, s.digests(in)) {
		return r, false
	}
	if !r.HasResult {
		return r, r.Error != ""
	}
	r.result = &finding.Result{}
	if readJSON(s.path(in.folder, resultFile), r.result) != nil || !whole(*r.result) {
		return r, false
	}
	if !r.reproduced() {
		return r, true
	}
	program, programErr := os.ReadFile(s.path(in.folder, programFile))
	report, reportErr := os.ReadFile(s.path(in.folder, reportFile))
	return r, programErr == nil && reportErr == nil && string(program) == r.result.Program && len(report) > 0
}

// whole reports whether a result that was read has all that one which was written has.
func whole(r finding.Result) bool {
	return r.Version > 0 && slices.Contains(verdicts, r.Verdict) && (r.After == nil && !r.Verdict.Reproduced() || r.Program != "" && r.Baseline != nil && r.Variant != nil)
}

// begin marks an input as unfinished, and clears what an earlier run made of it.
func (s store) begin(in input) error {
	for _, name := range []string{stateFile, resultFile, reportFile, programFile, otherFile} {
		if err := os.Remove(s.path(in.folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.MkdirAll(s.path(in.folder), 0o777)
}

// finish writes all of a record but a reduced program, which is saved as it shrinks.
func (s store) finish(r record) error {
	if r.reproduced() && r.result.After == nil {
		if err := finding.WriteFile(s.path(r.folder, programFile), r.result.Program); err != nil {
			return err
		}
	}
	if r.reproduced() {
		if err := finding.WriteFile(s.path(r.folder, reportFile), report.Markdown(*r.result)); err != nil {
			return err
		}
	}
	if r.HasResult = r.result != nil; r.HasResult {
		if err := writeJSON(s.path(r.folder, resultFile), *r.result); err != nil {
			return err
		}
	}
	r.Digests = s.digests(r.input)
	return writeJSON(s.path(r.folder, stateFile), r.state)
}

func (s store) digests(in input) map[string]string {
	digests := map[string]string{}
	for _, name := range []string{resultFile, reportFile, programFile} {
		if data, err := os.ReadFile(s.path(in.folder, name)); err == nil {
			digests[name] = fmt.Sprintf("%x", sha256.Sum256(data))
		}
	}
	return digests
}

func readJSON[T state | finding.Result](path string, value *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func writeJSON[T state | finding.Result | Summary](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return finding.WriteFile(path, string(data)+"\n")
}
