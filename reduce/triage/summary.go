package triage

import (
	"mlir-reduce-diff/interestingness/verdict"
)

const summaryVersion = 1

// Summary is the outcome of a triage. Its JSON form is summary.json.
type Summary struct {
	Version int `json:"version"`
	// Groups hold each finding that reproduces, once.
	Groups []Group `json:"groups"`
	// Findings are all that are done, by name, and Left the names of the rest.
	Findings []Entry  `json:"findings"`
	Left     []string `json:"left,omitempty"`
}

// Group is some findings that seem to be one bug.
type Group struct {
	Findings []string     `json:"findings"`
	Verdict  verdict.Kind `json:"verdict"`
	Smallest string       `json:"smallest"`
	// Title names the bug in a few words, and Shared says in a sentence what the members have in common.
	Title  string `json:"title"`
	Shared string `json:"shared"`
}

// Entry is one finding. It has a verdict, an error, or both.
type Entry struct {
	Name    string       `json:"name"`
	Path    string       `json:"path"`
	Folder  string       `json:"folder"` // within the output folder
	Verdict verdict.Kind `json:"verdict,omitempty"`
	Reason  string       `json:"reason,omitempty"`
	Error   string       `json:"error,omitempty"`

	Release   int     `json:"release,omitempty"`
	OpsBefore int     `json:"ops_before,omitempty"`
	OpsAfter  int     `json:"ops_after,omitempty"`
	Seconds   float64 `json:"seconds,omitempty"`
	OutOfTime bool    `json:"out_of_time,omitempty"`
}

func (r record) entry() Entry {
	e := Entry{Name: r.Name, Path: r.Path, Folder: r.Folder, Error: r.Error, OutOfTime: r.RanOutOf > 0}
	if result := r.result; result != nil {
		e.Verdict = result.Verdict
		e.Reason = result.Reason
		e.Release = result.Release
		e.OpsBefore = result.Before.Ops
		e.Seconds = result.Seconds
	}
	if r.reproduced() {
		e.OpsAfter = r.size().Ops
	}
	return e
}

func summarize(records []record, groups []group, left []string) Summary {
	summary := Summary{Version: summaryVersion, Groups: []Group{}, Findings: []Entry{}, Left: left}
	for _, g := range groups {
		summary.Groups = append(summary.Groups, g.Group)
	}
	for _, r := range records {
		summary.Findings = append(summary.Findings, r.entry())
	}
	return summary
}
