package scan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/screen"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

// This file is the work on one input.

// describe returns the conditions of the scan. The tool's size and date are among them, since a developer's changes with each build.
func (s *scanner) describe(ctx context.Context) (string, error) {
	info, err := os.Stat(s.toolchain.Opt)
	if err != nil {
		return "", err
	}
	build, err := s.toolchain.Build(ctx, s.Options.Pool)
	return fmt.Sprintf("%q %v %d %d %q %q %v %v %v %d", s.toolchain.Opt, build, info.Size(), info.ModTime().Unix(), s.toolchain.Runner,
		flagsOf(s.trials), s.Options.ToleranceKey(), s.Options.Timeout, s.Errors, s.Seed), err
}

// scanInput returns the entry of an input: the stored one if it still stands, or else a new one.
// It returns ctx's error, and leaves the input unfinished, if ctx ends first.
func (s *scanner) scanInput(ctx context.Context, in campaign.Input) (entry Entry, reused bool, err error) {
	path := in.Path
	if in.IsCase {
		path = filepath.Join(path, campaign.CaseProgram)
	}
	failed := func(err error) (Entry, bool, error) { return Entry{Name: in.Name, Error: err.Error()}, false, nil }
	text, err := campaign.ReadText(path)
	if err != nil {
		return failed(err)
	}
	fingerprint := fmt.Sprintf("%x", sha256.Sum256([]byte(s.conditions+text)))
	if stored, ok := s.store.load(in); ok && stored.Fingerprint == fingerprint && s.satisfiedBy(in, stored) {
		return stored.Entry, true, nil
	}
	if ctx.Err() != nil {
		return entry, false, ctx.Err()
	}
	if s.Started != nil {
		s.Started(in.Name)
	}
	if err := s.store.begin(in); err != nil {
		return failed(err)
	}
	entry = s.scanText(ctx, in, path, text)
	if ctx.Err() != nil {
		return entry, false, ctx.Err()
	}
	if err := s.store.finish(in, state{stateVersion, fingerprint, s.reads, entry}); err != nil {
		entry.Error = err.Error()
	}
	return entry, false, nil
}

// satisfiedBy reports whether scanning again could only repeat an entry. An error may have been the machine's.
func (s *scanner) satisfiedBy(in campaign.Input, stored state) bool {
	switch {
	case stored.Error != "", campaign.MoreTime(stored.RanOutOf, s.MaxTime):
		return false
	case stored.Reads == nil:
		return !s.reads.NewerThan(s.store.FolderOf(in).Path(stateFile))
	}
	return !s.store.Changed(stored.Reads)
}

// scanText scans each program of an input, within the budget.
func (s *scanner) scanText(ctx context.Context, in campaign.Input, path, text string) Entry {
	entry := Entry{Name: in.Name, Findings: []Finding{}}
	texts, err := setup.Programs(path, text)
	if err != nil {
		entry.Error = err.Error()
		return entry
	}
	if s.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.MaxTime)
		defer cancel()
	}
	programs := make([]program, len(texts))
	var running conc.WaitGroup
	for i, text := range texts {
		programs[i] = program{scanner: s, input: in, path: path, text: text, isPart: len(texts) > 1}
		select {
		case s.programs <- struct{}{}:
			running.Go(func() {
				defer func() { <-s.programs }()
				programs[i].scan(ctx)
			})
		case <-ctx.Done():
			programs[i].err = ctx.Err()
		}
	}
	running.Wait()
	for _, p := range programs {
		p.addTo(&entry)
	}
	return entry
}

// program is the whole of an input or one part of it, and what has come of scanning that.
type program struct {
	*scanner
	input      campaign.Input
	path, text string
	isPart     bool

	judged              []judgement
	coverage            screen.Coverage
	findings, dismissed []Finding
	err                 error
}

type judgement struct {
	trial   int
	program string
}

func (p *program) scan(ctx context.Context) {
	if recovered := panics.Try(func() {
		var failure error // one suspect's trouble does not stop the others
		p.coverage, p.err = p.screen.Run(ctx, p.text, func(suspect screen.Suspect) error {
			failure = cmp.Or(failure, p.confirm(ctx, suspect))
			return ctx.Err()
		})
		p.err = cmp.Or(p.err, failure)
	}); recovered != nil {
		p.err = fmt.Errorf("a bug in mlir-reduce-diff: %v\n%s", recovered.Value, recovered.Stack)
	}
}

func (p *program) addTo(entry *Entry) {
	entry.Findings = append(entry.Findings, p.findings...)
	entry.dismiss(p.dismissed)
	entry.Functions.Run += p.coverage.Run
	entry.Functions.NotRun += p.coverage.NotRun
	switch why, refused := errors.AsType[*lowering.StuckError](p.err); {
	case p.err == nil:
		entry.Programs++
	case refused:
		entry.Refused++
		entry.Refusal = cmp.Or(entry.Refusal, why.Reason().In(p.path).String())
		entry.RefusalGist = cmp.Or(entry.RefusalGist, why.Reason().In(p.path).Gist())
	case errors.Is(p.err, context.DeadlineExceeded):
		entry.RanOutOf = p.MaxTime.Seconds()
	default:
		entry.Error = cmp.Or(entry.Error, p.err.Error())
	}
}

// dismiss adds some suspects that are no findings.
func (e *Entry) dismiss(suspects []Finding) {
	for _, f := range suspects {
		if f.Verdict == verdict.Inconclusive {
			e.Inconclusive = append(e.Inconclusive, f)
		} else {
			e.Cleared = append(e.Cleared, f)
		}
	}
}

// confirm judges a suspect as the command check does, and writes its folder if it shows a bug.
func (p *program) confirm(ctx context.Context, suspect screen.Suspect) error {
	trial := p.trials[suspect.Trials[0]]
	// The pass is judged at every level at once, so there is no more to learn if it is a suspect at two.
	key := judgement{suspect.Trials[0], suspect.Program}
	if slices.Contains(p.judged, key) {
		return nil
	}
	p.judged = append(p.judged, key)
	result, err := finding.Run(ctx, task.Request{Name: p.path, Program: suspect.Program, Flags: trial, Seed: p.Seed}, p.Options)
	if err != nil {
		return err
	}
	f := Finding{Flag: trial.String(), Verdict: result.Verdict, Reason: result.Reason, Line: p.line(), Function: suspect.Function}
	for _, other := range suspect.Trials[1:] {
		f.Alike = append(f.Alike, p.trials[other].String())
	}
	if !p.counts(result.Verdict) {
		p.dismissed = append(p.dismissed, f)
		return nil
	}
	f.Folder = filepath.Join(p.input.Folder, p.folderFor(f))
	c := campaign.Case{Version: campaign.CaseVersion, Release: p.toolchain.Release, Flags: []string{f.Flag}, Seed: p.Seed}
	c.Seen = campaign.Seen{Kind: f.Verdict, Assertion: result.NeedsAssertions(), Build: p.store.BuildOf(ctx, p.Options.Pool, p.toolchain.Opt)}
	if err := p.store.writeFinding(p.input, f, c, p.path, suspect.Program); err != nil {
		return err
	}
	p.findings = append(p.findings, f)
	return nil
}

func (s *scanner) counts(kind verdict.Kind) bool {
	return kind.IsBug() && (kind != verdict.CompileError || s.Errors)
}

// line returns where the program starts in its input. A part comes after the lines of the others, left empty.
func (p *program) line() int {
	if mlirtext.IsBytecode(p.text) {
		return 1
	}
	return 1 + len(p.text) - len(strings.TrimLeft(p.text, "\n"))
}

// folderFor names a finding by its pass and by as much of its place as tells it from the input's others.
func (p *program) folderFor(f Finding) string {
	name := strings.TrimLeft(f.Flag, "-")
	if p.isPart {
		name += fmt.Sprint(".line-", f.Line)
	}
	if f.Function != "" {
		name += "." + f.Function
	}
	// Functions of different modules may share a name.
	for slices.ContainsFunc(p.findings, func(other Finding) bool { return filepath.Base(other.Folder) == fileName(name) }) {
		name += ".again"
	}
	return fileName(name)
}
