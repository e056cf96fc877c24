package triage

import (
	"cmp"
	"context"
	"errors"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/task"
	"slices"
	"strings"
)

// This file tells which findings another build has fixed. That it shows nothing is not enough: the witness that there
// was a bug is an earlier result, or a run on an installed toolchain of the finding's own release, or what its case.json says.

// retest is the verdict on a build that does not show a bug which another has. If that is not-reproduced, the bug is fixed.
type retest struct {
	Verdict verdict.Kind `json:"verdict"`
	Reason  string       `json:"reason,omitempty"`
	Release int          `json:"release,omitempty"`
	// Was and Flags are from the case.json, if that is the only witness.
	Was   verdict.Kind `json:"was,omitempty"`
	Flags string       `json:"flags,omitempty"`
}

func retestOf(now finding.Result) *retest {
	return &retest{Verdict: now.Verdict, Reason: now.Reason, Release: now.Release}
}

// after returns the retest of a bug that some result has shown.
func (r retest) after(was finding.Result) *retest {
	if flaky := was.Reliability(); flaky != "" && r.Verdict == verdict.NotReproduced {
		r.Verdict, r.Reason = verdict.Inconclusive, "it does not show here, but that may be chance. "+flaky
	}
	return &r
}

// hadBug reports whether a stored record shows a bug for the same input and commands.
// A fingerprint of a run that named no tool is a subject too.
func (j *job) hadBug(earlier record) bool {
	return earlier.hasProgram() && earlier.result.Verdict.IsBug() && j.Subject == cmp.Or(earlier.Subject, earlier.Fingerprint)
}

// retestAfter tries the finding. If this is another build and shows nothing, the earlier result is kept beside a retest.
func (j *job) retestAfter(ctx context.Context, earlier record) error {
	request, options, err := j.begin(ctx)
	if err != nil {
		return err
	}
	request.QuotesAssertion = request.QuotesAssertion || earlier.result.NeedsAssertions()
	now, err := finding.Run(ctx, request, options)
	if err != nil {
		return err
	}
	if earlier.Build != "" {
		j.OtherBuild = j.buildOf(ctx, now) != earlier.Build
	} else {
		j.OtherBuild = now.Opt != earlier.result.Opt || j.store.Changed(earlier.Reads)
	}
	if !j.OtherBuild || now.Verdict.Reproduced() {
		return nil
	}
	if err := j.store.adoptOlderFinding(j.Input); err != nil {
		return err
	}
	j.noteTime(now)
	j.Retest = retestOf(now).after(*earlier.result)
	j.result, j.HasResult, j.Build, j.Digests = earlier.result, true, earlier.Build, earlier.Digests
	return j.store.writeState(j.record)
}

// compareWithCase holds the job's result against the build that its case.json is for.
func (j *job) compareWithCase(ctx context.Context, request task.Request, options task.Options) error {
	c, now := j.findingCase, *j.result
	j.OtherBuild = j.OtherBuild || c.Release > 0 && now.Release != c.Release || c.Build != "" && c.Build != j.Build
	if now.Verdict != verdict.NotReproduced {
		return nil
	}
	own, installed := c.WithOwnBuild(ctx, options, now.Opt)
	if !installed {
		if j.OtherBuild && c.Kind.IsBug() {
			j.Retest = retestOf(now)
			j.Retest.Was, j.Retest.Flags = c.Kind, flagsUnderTest(c.Request)
		}
		return nil
	}
	ownRequest, _ := c.RequestFor(own, false)
	witness := *j
	if err := witness.reduce(ctx, ownRequest, own); err != nil || !witness.result.Verdict.IsBug() {
		return errors.Join(ctx.Err(), j.store.FolderOf(j.Input).Clear())
	}
	if witness.result.NeedsAssertions() && !request.QuotesAssertion {
		request.QuotesAssertion = true
		var err error
		if now, err = finding.Run(ctx, request, options); err != nil {
			return err
		}
	}
	j.record = witness.record
	j.OtherBuild, j.Retest = true, retestOf(now).after(*witness.result)
	return nil
}

// flagsUnderTest returns a request's flags, or else the passes that only one of its commands has.
func flagsUnderTest(request task.Request) string {
	baseline, variant := request.Baseline.Passes(), request.Variant.Passes()
	var flags []string
	for _, pass := range slices.Concat(request.Flags, baseline, variant) {
		if !slices.ContainsFunc(baseline, pass.Same) || !slices.ContainsFunc(variant, pass.Same) {
			flags = append(flags, pass.String())
		}
	}
	return strings.Join(flags, " ")
}
