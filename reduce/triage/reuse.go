package triage

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/campaign"
)

// This file tells whether a stored record still stands.

// satisfiedBy reports whether doing the job could only repeat a stored record.
func (j *job) satisfiedBy(ctx context.Context, earlier record) bool {
	switch {
	case earlier.Fingerprint != j.Fingerprint, earlier.Retry, campaign.MoreTime(earlier.RanOutOf, j.MaxTime):
		return false
	case !earlier.reproduced() && !slices.Equal(earlier.Toolchains, j.Toolchains):
		return false
	case earlier.Reads != nil:
		return !j.store.Changed(earlier.Reads)
	}
	// An older state has no stamps, and may have taken a full disk for a verdict.
	if earlier.result != nil && strings.Contains(earlier.result.Reason, "No space left on device") {
		return false
	}
	return !j.store.ReadsOf(ctx, j.Shared, j.Options).NewerThan(j.store.DirectoryOf(j.Input).Path(stateFile))
}

// chosenTools are those that the user has named. Toolchains that were merely
// found are not among them, so that a machine with others, or with none, can sum up.
type chosenTools struct {
	opt, runner string
	toolchains  []string
}

func (j *job) tools() chosenTools {
	tools := chosenTools{opt: j.Options.Opt, runner: j.Options.Runner}
	if !j.NamedToolchains {
		return tools
	}
	used, _ := j.findingCase.ToolchainAmong(j.Options.Toolchains, true)
	for _, t := range j.Options.Toolchains {
		if !j.IsCase || t.Release == used.Release {
			tools.toolchains = append(tools.toolchains, t.Opt)
		}
	}
	return tools
}

// fingerprint covers what the user has said about the finding.
func (j *job) fingerprint(readErr error, tools chosenTools) string {
	o := j.Options
	settings := fmt.Sprintf("%s %v %v", o.ToleranceKey(), o.Timeout, o.Exact)
	parts := []string{j.text, fmt.Sprint(readErr), tools.opt, tools.runner, settings}
	if o.Good != nil {
		parts = append(parts, "good "+o.Good.Opt)
	}
	if o.Diagnostic != nil {
		parts = append(parts, "diagnostic "+o.Diagnostic.String())
	}
	if j.Shared.Seed != 0 {
		parts = append(parts, fmt.Sprint("seed ", j.Shared.Seed))
	}
	if j.IsCase {
		parts = append(parts, fmt.Sprintf("%d %q %q", j.findingCase.Release, j.findingCase.Baseline, j.findingCase.Variant))
		if len(j.findingCase.Flags) > 0 {
			parts = append(parts, fmt.Sprintf("%q %d", j.findingCase.Flags, j.findingCase.Seed))
		}
	} else {
		parts = append(parts, j.Shared.Baseline.Shell(programFile), j.Shared.Variant.Shell(programFile), fmt.Sprint(j.Trust))
		for _, flag := range j.Shared.Flags {
			parts = append(parts, fmt.Sprint(flag, flag.Anchors))
		}
	}
	parts = append(parts, tools.toolchains...)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// described is how a state names a toolchain.
func described(t toolchain.Toolchain) string {
	return strings.Join(append([]string{t.String(), t.Opt}, t.Missing()...), ", ")
}

func optOfDescribed(text string) string {
	_, rest, _ := strings.Cut(text, ", ")
	opt, _, _ := strings.Cut(rest, ", ")
	return opt
}
