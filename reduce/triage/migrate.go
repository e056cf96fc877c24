package triage

import (
	"errors"
	"maps"

	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
)

// Directories from before there were ledgers have other proof of what we wrote. A file without any is kept like a user's.

func (s store) adoptOlderFinding(in campaign.Input) error {
	directory := s.DirectoryOf(in)
	stored, _ := s.load(in)
	if directory.HasLedger() || stored.Fingerprint == "" {
		return nil
	}
	digests := map[string]outfile.Digest{stateFile: campaign.DigestAsWritten(stored.state)}
	if r := stored.result; r != nil {
		digests[resultFile], digests[programFile] = campaign.DigestAsWritten(*r), outfile.DigestOf(r.Program)
		if r.OtherBug != nil {
			digests[otherFile] = outfile.DigestOf(r.OtherBug.Program)
		}
	}
	maps.Copy(digests, stored.Digests)
	var err error
	for name, digest := range digests {
		err = errors.Join(err, directory.Adopt(name, digest))
	}
	return err
}

func (s store) adoptOlderSummary() error {
	var summary Summary
	if !s.HasLedger() && campaign.ReadJSON(s.Path(summaryFile), &summary) == nil {
		return s.Adopt(summaryFile, campaign.DigestAsWritten(summary))
	}
	return nil
}
