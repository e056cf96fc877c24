package triage

import (
	"mlir-reduce-diff/interestingness/verdict"
)

const summaryVersion = 1

// Summary is the outcome of a triage. Its JSON form is summary.json.
type Summary struct {
	Version int `json:"version"`
	// Groups are the bugs that are there to be filed, Known those that an earlier triage has, and Fixed those that show no more.
	// Each finding that reproduces or is fixed is in one of them.
	Groups []Group `json:"groups"`
	Known  []Group `json:"known,omitempty"`
	Fixed  []Group `json:"fixed,omitempty"`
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
	// Search is the address of a search for the bug in its project's tracker.
	Search string `json:"search,omitempty"`

	// Status is set if the findings were tried on another build than they were found on. Fixed names those that do not show there.
	Status    Status    `json:"status,omitempty"`
	Fixed     []string  `json:"fixed,omitempty"`
	KnownFrom *Sighting `json:"known_from,omitempty"`
}

// Status is how a bug does on another build.
type Status string

// The statuses.
const (
	Fixed      Status = "fixed"
	StillFails Status = "still-fails"
)

// Sighting is a finding of an earlier triage.
type Sighting struct {
	Triage  string `json:"triage"`
	Finding string `json:"finding"`
}

// Entry is one finding. It has a verdict, an error, or both.
type Entry struct {
	Name      string       `json:"name"`
	Path      string       `json:"path"`
	Directory string       `json:"folder"` // within the output directory
	Verdict   verdict.Kind `json:"verdict,omitempty"`
	Reason    string       `json:"reason,omitempty"`
	Error     string       `json:"error,omitempty"`
	Status    Status       `json:"status,omitempty"`

	Release   int     `json:"release,omitempty"`
	OpsBefore int     `json:"ops_before,omitempty"`
	OpsAfter  int     `json:"ops_after,omitempty"`
	Seconds   float64 `json:"seconds,omitempty"`
	OutOfTime bool    `json:"out_of_time,omitempty"`
}

func (r record) entry() Entry {
	e := Entry{Name: r.Name, Path: r.Path, Directory: r.Directory, Error: r.Error, OutOfTime: r.RanOutOf > 0}
	if result := r.result; result != nil {
		e.Verdict = result.Verdict
		e.Reason = result.Reason
		e.Release = result.Release
		e.OpsBefore = result.Before.Ops
		e.Seconds = result.Seconds
	}
	if r.hasProgram() {
		e.OpsAfter = r.size().Ops
	}
	if r.Retest != nil {
		e.Verdict, e.Reason, e.Release = r.Retest.Verdict, r.Retest.Reason, r.Retest.Release
	}
	switch {
	case r.fixed():
		e.Status = Fixed
	case r.OtherBuild && e.Verdict.IsBug():
		e.Status = StillFails
	}
	return e
}

// section is one of the lists of groups, in the order in which they are shown.
type section int

const (
	newBugs section = iota
	knownBugs
	fixedBugs
)

func (g Group) section() section {
	switch {
	case g.Status == Fixed:
		return fixedBugs
	case g.KnownFrom != nil:
		return knownBugs
	}
	return newBugs
}

func summarize(records []record, groups []group, left []string) Summary {
	summary := Summary{Version: summaryVersion, Groups: []Group{}, Findings: []Entry{}, Left: left}
	for _, g := range groups {
		switch g.section() {
		case newBugs:
			summary.Groups = append(summary.Groups, g.Group)
		case knownBugs:
			summary.Known = append(summary.Known, g.Group)
		case fixedBugs:
			summary.Fixed = append(summary.Fixed, g.Group)
		}
	}
	for _, r := range records {
		summary.Findings = append(summary.Findings, r.entry())
	}
	return summary
}
