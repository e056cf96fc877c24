package scan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/panics"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/screen"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/task"
)

// This file is the work on one program.

// program is the whole of an input or one part of it, and what has come of scanning that.
type program struct {
	*scanner
	input      campaign.Input
	path, text string
	isPart     bool
	screen     *screen.Screen // with the passes of the input's RUN lines
	// from is how far an earlier run has got, and earlier has the suspects of the input that it has judged.
	from    Unfinished
	earlier []Finding

	read                readable
	coverage            screen.Coverage
	findings, dismissed []Finding
	err                 error
}

func (p *program) scan(ctx context.Context) {
	if recovered := panics.Try(func() { p.err = p.scanWhatIsRead(ctx) }); recovered != nil {
		p.err = fmt.Errorf("a bug in mlir-reduce-diff: %v\n%s", recovered.Value, recovered.Stack)
	}
}

func (p *program) scanWhatIsRead(ctx context.Context) error {
	refusal := p.screenText(ctx, p.text)
	if _, refused := errors.AsType[*lowering.StuckError](refusal); !refused {
		return refusal
	}
	var err error
	if p.read, err = p.makeReadable(ctx, p.text); err != nil || p.read.text == "" {
		return cmp.Or(err, refusal)
	}
	return p.screenText(ctx, p.read.text)
}

func (p *program) screenText(ctx context.Context, text string) (err error) {
	var failure error // one suspect's trouble does not stop the others
	p.coverage, err = p.screen.Run(ctx, text, p.from.Done, func(suspect screen.Suspect) error {
		if err := p.confirm(ctx, suspect); ctx.Err() == nil {
			failure = cmp.Or(failure, err)
		}
		return ctx.Err()
	})
	return cmp.Or(failure, err)
}

func (p *program) addTo(entry *Entry) {
	entry.Findings = append(entry.Findings, p.findings...)
	entry.dismiss(p.dismissed)
	entry.Functions.Run += p.coverage.Run
	entry.Functions.NotRun += len(p.coverage.NotRun)
	entry.Functions.OnlyCompiled = append(entry.Functions.OnlyCompiled, p.coverage.NotRun...)
	switch why, refused := errors.AsType[*lowering.StuckError](p.err); {
	case p.err == nil:
		entry.Programs++
		entry.Functions.LeftOut = append(entry.Functions.LeftOut, p.read.leftOut...)
		if p.read.ported {
			entry.Ported++
		}
	case refused:
		entry.Refused++
		entry.Refusal = cmp.Or(entry.Refusal, why.Reason().In(p.path).String())
		entry.RefusalGist = cmp.Or(entry.RefusalGist, why.Reason().In(p.path).Gist())
	case errors.Is(p.err, context.DeadlineExceeded):
		done := p.from.Done + p.coverage.Run + len(p.coverage.NotRun)
		entry.RanOutOf = p.MaxTime.Seconds()
		entry.Unfinished = append(entry.Unfinished, Unfinished{p.from.Part, done, cmp.Or(p.coverage.Left, p.from.Left)})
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

// confirm judges a suspect as the command check does, and writes its directory if it shows a bug.
func (p *program) confirm(ctx context.Context, suspect screen.Suspect) error {
	trial := suspect.Trials[0]
	if p.knows(trial, suspect) {
		return nil
	}
	result, err := finding.Run(ctx, task.Request{Name: p.path, Program: suspect.Program, Flags: trial.Passes, Seed: p.Seed}, p.Options)
	if err != nil {
		return err
	}
	f := Finding{
		Flag: trial.String(), Verdict: result.Verdict, Reason: result.Reason,
		Line: p.line(), Function: suspect.Function, Program: digestOf(suspect),
	}
	for _, other := range suspect.Trials[1:] {
		f.Alike = append(f.Alike, other.String())
	}
	if !p.counts(result.Verdict) || outOfOrder(trial, result) {
		p.dismissed = append(p.dismissed, f)
		return nil
	}
	f.Directory = filepath.Join(p.input.Directory, p.directoryFor(f))
	c := campaign.Case{Version: campaign.CaseVersion, Release: p.toolchain.Release, Flags: []string{f.Flag}, Seed: p.Seed}
	build := p.store.BuildOf(ctx, p.Options.Pool, p.toolchain.Opt)
	c.Seen = campaign.Seen{Kind: f.Verdict, Build: build}
	if f.Verdict == verdict.Crash {
		c.Assertion = new(result.NeedsAssertions())
	}
	if err := p.store.writeFinding(p.input, f, c, p.path, suspect.Program); err != nil {
		return err
	}
	p.findings = append(p.findings, f)
	return nil
}

// knows reports whether judging a suspect would add nothing.
// A pass is judged at every level at once, and one value of an option is enough to show its bug.
func (p *program) knows(trial screen.Trial, suspect screen.Suspect) bool {
	flag, program := trial.String(), digestOf(suspect)
	return slices.ContainsFunc(slices.Concat(p.earlier, p.findings, p.dismissed), func(f Finding) bool {
		showsOption := trial.Guessed && f.Directory != "" && passAndOptionNames(f.Flag) == passAndOptionNames(flag)
		return f.Line == p.line() && f.Program == program && (f.Flag == flag || showsOption)
	})
}

func digestOf(suspect screen.Suspect) string {
	digest := sha256.Sum256([]byte(suspect.Program))
	return fmt.Sprintf("%x", digest[:8])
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

// directoryFor names a finding by its pass and by as much of its place as tells it from the input's others.
func (p *program) directoryFor(f Finding) string {
	name := strings.TrimLeft(f.Flag, "-")
	if p.isPart {
		name += fmt.Sprint(".line-", f.Line)
	}
	if f.Function != "" {
		name += "." + f.Function
	}
	// Functions of different modules may share a name.
	taken := slices.Concat(p.earlier, p.findings)
	for slices.ContainsFunc(taken, func(other Finding) bool { return filepath.Base(other.Directory) == fileName(name) }) {
		name += ".again"
	}
	return fileName(name)
}
