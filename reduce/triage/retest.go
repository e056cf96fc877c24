package triage

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/stored"
	"mlir-reduce-diff/reduce/task"
)

// This file tells which findings another build has fixed. That it shows nothing is not enough: the witness that there
// was a bug is an earlier result, or a run on an installed toolchain of the finding's own release, or what its case.json says.

// retest is the verdict on a build that does not show a bug which another has.
type retest struct {
	Verdict verdict.Kind `json:"verdict"`
	Reason  string       `json:"reason,omitempty"`
	Release int          `json:"release,omitempty"`
	Fixed   bool         `json:"fixed"`
	// Was and Flags are from the case.json, if that is the only witness.
	Was   verdict.Kind `json:"was,omitempty"`
	Flags string       `json:"flags,omitempty"`
}

// retestOf is for a bug that was found on some release. An older one has not fixed it, but has yet to get it.
func retestOf(now finding.Result, foundOn int) *retest {
	isOlder := now.Release != 0 && now.Release < foundOn
	return &retest{Verdict: now.Verdict, Reason: now.Reason, Release: now.Release, Fixed: stored.Gone(now.Verdict) && !isOlder}
}

// hadBug reports whether a stored record shows a bug for the same input and commands.
func (j *job) hadBug(earlier record) bool {
	if !earlier.hasProgram() || !earlier.result.Verdict.IsBug() {
		return false
	}
	if earlier.Subject != "" {
		return earlier.Subject == j.Subject
	}
	// An older state has only a fingerprint, with whichever tools were named.
	var all []string
	for _, described := range earlier.Toolchains {
		all = append(all, optOfDescribed(described))
	}
	own := earlier.result.Opt
	guesses := []chosenTools{{}, {opt: own}, {toolchains: []string{own}}, {toolchains: all}}
	return slices.ContainsFunc(guesses, func(tools chosenTools) bool { return j.fingerprint(nil, tools) == earlier.Fingerprint })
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
	if !j.OtherBuild || now.Verdict.IsBug() {
		return nil
	}
	if err := j.store.adoptOlderFinding(j.Input); err != nil {
		return err
	}
	j.noteTime(now)
	j.Retest = retestOf(stored.Retested(earlier.result, now), earlier.result.Release)
	j.result, j.HasResult, j.Build, j.Digests = earlier.result, true, earlier.Build, earlier.Digests
	return j.store.writeState(j.record)
}

// compareWithCase holds the job's result against the build that its case.json is for.
func (j *job) compareWithCase(ctx context.Context, request task.Request, options task.Options) error {
	c, now := j.findingCase, *j.result
	releaseDiffers := c.Release > 0 && now.Release != c.Release
	buildDiffers := c.Build != "" && c.Build != j.Build
	j.OtherBuild = j.OtherBuild || releaseDiffers || buildDiffers
	if now.Verdict != verdict.NotReproduced {
		return nil
	}
	own, installed := c.WithOwnBuild(ctx, options, now.Opt)
	if !installed {
		return j.retestByCase(ctx, request, options)
	}
	ownRequest, _ := c.RequestFor(own, false)
	witness := *j
	if err := witness.reduce(ctx, ownRequest, own); err != nil || !witness.result.Verdict.IsBug() {
		j.RanOutOf = witness.RanOutOf
		if !machineFault(err) {
			err = nil // that release cannot tell
		}
		return errors.Join(err, ctx.Err(), j.store.DirectoryOf(j.Input).Clear())
	}
	now, err := j.verdictKnowing(ctx, witness.result.NeedsAssertions(), request, options)
	j.record = witness.record
	j.OtherBuild, j.Retest = true, retestOf(stored.Retested(witness.result, now), c.Release)
	return err
}

// retestByCase takes the word of the case.json. A crash of which that says no more may be a failed assertion.
func (j *job) retestByCase(ctx context.Context, request task.Request, options task.Options) error {
	c := j.findingCase
	if !j.OtherBuild || !c.Kind.IsBug() {
		return nil
	}
	now, err := j.verdictKnowing(ctx, c.Kind == verdict.Crash && c.Assertion == nil, request, options)
	if err != nil {
		return err
	}
	j.Retest = retestOf(now, c.Release)
	j.Retest.Was, j.Retest.Flags = c.Kind, flagsUnderTest(c.Request)
	return nil
}

// verdictKnowing returns the job's result, or a new one if it has only now become known that the bug may need assertions.
func (j *job) verdictKnowing(ctx context.Context, assertion bool, request task.Request, options task.Options) (finding.Result, error) {
	if !assertion || request.QuotesAssertion {
		return *j.result, nil
	}
	request.QuotesAssertion = true
	return finding.Run(ctx, request, options)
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
