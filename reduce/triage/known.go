package triage

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/samebug"
	"mlir-reduce-diff/reduce/stored"
)

// This file reads earlier triages, so that a campaign shows only what is new.

// earlierTriage is the bugs that one has found, without those that it has seen fixed.
type earlierTriage struct {
	dir  string
	bugs []samebug.Group
}

func readEarlier(dirs []string) (triages []earlierTriage, err error) {
	for _, dir := range dirs {
		findings, err := findingsIn(dir)
		if err != nil {
			return nil, fmt.Errorf("--known needs the output directory of a triage: %w", err)
		}
		triages = append(triages, earlierTriage{dir, samebug.Groups(findings)})
	}
	return triages, nil
}

func findingsIn(dir string) (findings []samebug.Finding, err error) {
	path := filepath.Join(dir, summaryFile)
	text, err := campaign.ReadText(path)
	if err != nil {
		return nil, err
	}
	if err := campaign.CheckVersion(path, []byte(text), summaryVersion); err != nil {
		return nil, err
	}
	var summary Summary
	if err := json.Unmarshal([]byte(text), &summary); err != nil || summary.Version == 0 {
		return nil, fmt.Errorf("%s is not a whole summary", path)
	}
	for _, entry := range summary.Findings {
		if entry.OpsAfter == 0 || entry.Status == Fixed {
			continue
		}
		// Users delete the directory of a finding to have it done again.
		result, err := stored.ReadResult(filepath.Join(dir, filepath.Base(entry.Directory)))
		if err == nil {
			findings = append(findings, samebug.Finding{Name: entry.Name, Result: result})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return findings, nil
}

// knownFrom returns where a bug has been seen before, or nil.
func knownFrom(triages []earlierTriage, bug samebug.Group) *Sighting {
	for _, t := range triages {
		if i := bug.Among(t.bugs); i >= 0 {
			return &Sighting{Triage: t.dir, Finding: t.bugs[i].Names[0]}
		}
	}
	return nil
}
