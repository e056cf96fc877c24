package triage

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/sourcegraph/conc/panics"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/abandon"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/stored"
	"mlir-reduce-diff/reduce/task"
)

// job is the work on one input.
type job struct {
	Config
	store store
	record

	programPath, text string
	findingCase       stored.Finding
	writtenFor        int // the release that an earlier run has read the program on, or 0
}

// process returns the record of an input: the stored one if it still stands, or else a new one.
// It returns ctx's error, and stores nothing, if ctx ends first.
func (c Config) process(ctx context.Context, s store, in campaign.Input) (r record, reused bool, err error) {
	j := &job{Config: c, store: s, record: record{Input: in, state: state{Version: stateVersion, Reads: campaign.Reads{}}}}
	for _, t := range c.Options.Toolchains {
		j.Toolchains = append(j.Toolchains, described(t))
	}
	readErr := j.read()
	j.Fingerprint, j.Subject = j.fingerprint(readErr, j.tools()), j.fingerprint(readErr, chosenTools{})
	earlier, ok := s.load(in)
	switch {
	case ok && j.satisfiedBy(ctx, earlier):
		return earlier, true, nil
	case ctx.Err() != nil:
		return r, false, ctx.Err()
	case ok && earlier.result != nil && machineFault(readErr):
		j.fail(readErr) // the stored result is kept for when the input can be read again
		return j.record, false, nil
	case ok && j.hadBug(earlier):
		j.writtenFor = earlier.result.Release
		if ported := earlier.result.Ported; ported != nil {
			j.writtenFor = ported.From
		}
		// Its reduced program and its report stay, unless the bug still shows.
		j.guard(func() error { return j.retestAfter(ctx, earlier) })
		if ctx.Err() != nil || j.Error != "" || j.Retest != nil {
			return j.record, false, ctx.Err()
		}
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
	toolMissing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, stored.ErrNotInstalled)
	return fromSystem || toolMissing || errors.Is(err, toolchain.ErrMachine)
}

func (j *job) read() (err error) {
	if j.IsCase {
		j.findingCase, err = stored.ReadCase(j.Path)
		j.programPath, j.text = j.findingCase.Request.Name, j.findingCase.Request.Program
		return err
	}
	j.programPath = j.Path
	j.text, err = campaign.ReadText(j.programPath)
	return err
}

func (j *job) request() (request task.Request, err error) {
	if j.IsCase {
		return j.findingCase.RequestFor(j.Options, j.NamedToolchains)
	}
	request = j.Shared
	request.Name, request.Program, request.WrittenFor = j.programPath, j.text, j.writtenFor
	if issue.Is(j.programPath, j.text) {
		return issue.Read(issue.WithOpt(j.text, j.Options.FirstOpt()), request, j.Trust)
	}
	return request, nil
}

// begin reads the request, and returns it with the options under which the budget has started.
func (j *job) begin(ctx context.Context) (task.Request, task.Options, error) {
	options := j.Options
	options.Started, options.MaxTime = time.Now(), j.MaxTime
	reading, cancel := abandon.Within(ctx, j.MaxTime)
	defer cancel()
	request, err := abandon.OnCancel(reading, j.request)
	if errors.Is(err, abandon.ErrOutOfTime) {
		j.RanOutOf = j.MaxTime.Seconds()
	}
	if err == nil {
		j.Reads = j.store.ReadsOf(ctx, request, j.Options)
	}
	return request, options, err
}

// work reproduces, reduces and explains the finding within its budget.
func (j *job) work(ctx context.Context) error {
	request, options, err := j.begin(ctx)
	if err != nil {
		return err
	}
	if err := j.reduce(ctx, request, options); err != nil || !j.IsCase {
		return err
	}
	return j.compareWithCase(ctx, request, options)
}

// reduce takes a request through all steps, and makes that the job's result.
func (j *job) reduce(ctx context.Context, request task.Request, options task.Options) error {
	directory := j.store.DirectoryOf(j.Input)
	options.File = programFile
	options.Thorough = true // it writes a report
	options.Save = func(program string) error { return directory.Write(programFile, program) }
	result, err := finding.Run(ctx, request, options, task.Reducing, task.Explaining)
	j.noteTime(result)
	if result.Stats != nil {
		result.Stats.Stages = nil // they are the pool's, which all findings share
	}
	if other := result.OtherBug; other != nil && err == nil {
		other.File, err = otherFile, directory.Write(otherFile, other.Program)
	}
	if err == nil || result.After != nil {
		j.result, j.Build = &result, j.buildOf(ctx, result)
	}
	return err
}

func (j *job) noteTime(result finding.Result) {
	if result.Stopped == task.StoppedByMaxTime || result.Unexplained == task.StoppedByMaxTime {
		j.RanOutOf = j.MaxTime.Seconds()
	}
}

func (j *job) buildOf(ctx context.Context, result finding.Result) string {
	return j.store.BuildOf(ctx, j.Options.Pool, result.Opt)
}
