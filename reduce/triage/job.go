package triage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sourcegraph/conc/panics"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/abandon"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/task"
)

// job is the work on one input.
type job struct {
	Config
	store store
	record

	programPath, text string
	findingCase       findingCase
}

// process returns the record of an input: the stored one if it still stands, or else a new one.
// It returns ctx's error, and stores nothing, if ctx ends first.
func (c Config) process(ctx context.Context, s store, in campaign.Input) (r record, reused bool, err error) {
	j := &job{Config: c, store: s, record: record{Input: in, state: state{Version: stateVersion, Reads: campaign.Reads{}}}}
	for _, t := range c.Options.Toolchains {
		j.Toolchains = append(j.Toolchains, strings.Join(append([]string{t.String(), t.Opt}, t.Missing()...), ", "))
	}
	readErr := j.read()
	j.Fingerprint = j.fingerprint(readErr)
	stored, ok := s.load(in)
	switch {
	case ok && j.satisfiedBy(ctx, stored):
		return stored, true, nil
	case ctx.Err() != nil:
		return r, false, ctx.Err()
	case ok && stored.result != nil && machineFault(readErr):
		j.fail(readErr) // the stored result is kept for when the input can be read again
		return j.record, false, nil
	}
	if err := s.begin(in); err != nil {
		j.fail(err)
		return j.record, false, nil
	}
	j.fail(readErr)
	if readErr == nil {
		j.guard(func() error { return j.work(ctx) })
	}
	if ctx.Err() != nil {
		return r, false, ctx.Err()
	}
	j.guard(func() error { return s.finish(j.record) })
	return j.record, false, nil
}

// guard makes an error or a panic the finding's own.
func (j *job) guard(step func() error) {
	if recovered := panics.Try(func() { j.fail(step()) }); recovered != nil {
		j.Error = fmt.Sprintf("a bug in mlir-reduce-diff: %v\n%s", recovered.Value, recovered.Stack)
	}
}

func (j *job) fail(err error) {
	if err != nil {
		j.Error, j.Retry = err.Error(), machineFault(err)
	}
}

func machineFault(err error) bool {
	_, fromSystem := errors.AsType[syscall.Errno](err)
	return fromSystem || errors.Is(err, exec.ErrNotFound) || errors.Is(err, errNotInstalled) || errors.Is(err, toolchain.ErrMachine)
}

// satisfiedBy reports whether doing the job could only repeat a stored record.
func (j *job) satisfiedBy(ctx context.Context, stored record) bool {
	switch {
	case stored.Fingerprint != j.Fingerprint, stored.Retry, campaign.MoreTime(stored.RanOutOf, j.MaxTime):
		return false
	case !stored.reproduced() && !slices.Equal(stored.Toolchains, j.Toolchains):
		return false
	case stored.Reads != nil:
		return !j.store.Changed(stored.Reads)
	}
	// An older state has no stamps, and may have taken a full disk for a verdict.
	if stored.result != nil && strings.Contains(stored.result.Reason, "No space left on device") {
		return false
	}
	return !j.store.ReadsOf(ctx, j.Shared, j.Options).NewerThan(j.store.FolderOf(j.Input).Path(stateFile))
}

func (j *job) read() (err error) {
	j.programPath = j.Path
	if j.IsCase {
		j.programPath = filepath.Join(j.Path, campaign.CaseProgram)
		if j.findingCase.Case, err = campaign.ReadCase(j.Path); err != nil {
			return err
		}
	}
	j.text, err = campaign.ReadText(j.programPath)
	return err
}

// fingerprint covers what the user has said about the finding. It leaves out the toolchains
// that were merely found, so that a machine with others, or with none, can sum up.
func (j *job) fingerprint(readErr error) string {
	o := j.Options
	parts := []string{j.text, fmt.Sprint(readErr), o.Opt, o.Runner, fmt.Sprintf("%s %v %v", o.ToleranceKey(), o.Timeout, o.Exact)}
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
	for _, t := range o.Toolchains {
		if j.NamedToolchains && (!j.IsCase || t.Release == j.findingCase.Release) {
			parts = append(parts, t.Opt)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func (j *job) request() (request task.Request, err error) {
	if j.IsCase {
		request, err = j.findingCase.request(j.Options)
		request.Name, request.Program = j.programPath, j.text
		return request, err
	}
	request = j.Shared
	request.Name, request.Program = j.programPath, j.text
	if issue.Is(j.programPath, j.text) {
		return issue.Read(issue.WithOpt(j.text, j.Options.FirstOpt()), request, j.Trust)
	}
	return request, nil
}

// work reproduces, reduces and explains the finding within its budget.
func (j *job) work(ctx context.Context) error {
	started := time.Now()
	reading, cancel := abandon.Within(ctx, j.MaxTime)
	defer cancel()
	request, err := abandon.OnCancel(reading, j.request)
	if errors.Is(err, abandon.ErrOutOfTime) {
		j.RanOutOf = j.MaxTime.Seconds()
	}
	if err != nil {
		return err
	}
	j.Reads = j.store.ReadsOf(ctx, request, j.Options)
	options, folder := j.Options, j.store.FolderOf(j.Input)
	options.Started = started
	options.MaxTime = j.MaxTime
	options.File = programFile
	options.Thorough = true // it writes a report
	options.Save = func(program string) error { return folder.Write(programFile, program) }
	result, err := finding.Run(ctx, request, options, task.Reducing, task.Explaining)
	if result.Stopped == task.StoppedByMaxTime || result.Unexplained == task.StoppedByMaxTime {
		j.RanOutOf = j.MaxTime.Seconds()
	}
	if result.Stats != nil {
		result.Stats.Stages = nil // they are the pool's, which all findings share
	}
	if other := result.OtherBug; other != nil && err == nil {
		other.File, err = otherFile, folder.Write(otherFile, other.Program)
	}
	if err == nil || result.After != nil {
		j.result = &result
	}
	return err
}
