package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/screen"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/task"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/panics"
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
	judged              []judgement
	coverage            screen.Coverage
	findings, dismissed []Finding
	err                 error
}

type judgement struct{ flag, program string }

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
		failure = cmp.Or(failure, p.confirm(ctx, suspect))
		return ctx.Err()
	})
	return cmp.Or(err, failure)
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

// confirm judges a suspect as the command check does, and writes its folder if it shows a bug.
func (p *program) confirm(ctx context.Context, suspect screen.Suspect) error {
	trial := suspect.Trials[0]
	if p.knows(trial, suspect) {
		return nil
	}
	p.judged = append(p.judged, judgement{trial.String(), suspect.Program})
	result, err := finding.Run(ctx, task.Request{Name: p.path, Program: suspect.Program, Flags: trial.Passes, Seed: p.Seed}, p.Options)
	if err != nil {
		return err
	}
	f := Finding{Flag: trial.String(), Verdict: result.Verdict, Reason: result.Reason, Line: p.line(), Function: suspect.Function}
	for _, other := range suspect.Trials[1:] {
		f.Alike = append(f.Alike, other.String())
	}
	if !p.counts(result.Verdict) || outOfOrder(trial, result) {
		p.dismissed = append(p.dismissed, f)
		return nil
	}
	f.Folder = filepath.Join(p.input.Folder, p.folderFor(f))
	c := campaign.Case{Version: campaign.CaseVersion, Release: p.toolchain.Release, Flags: []string{f.Flag}, Seed: p.Seed}
	build := p.store.BuildOf(ctx, p.Options.Pool, p.toolchain.Opt)
	c.Seen = campaign.Seen{Kind: f.Verdict, Assertion: result.NeedsAssertions(), Build: build}
	if err := p.store.writeFinding(p.input, f, c, p.path, suspect.Program); err != nil {
		return err
	}
	p.findings = append(p.findings, f)
	return nil
}

// knows reports whether judging a suspect would add nothing.
func (p *program) knows(trial screen.Trial, suspect screen.Suspect) bool {
	flag := trial.String()
	isHere := func(f Finding) bool { return f.Line == p.line() && f.Function == suspect.Function }
	// The pass is judged at every level at once, so there is no more to learn if it is a suspect at two.
	if slices.Contains(p.judged, judgement{flag, suspect.Program}) {
		return true
	}
	if slices.ContainsFunc(p.earlier, func(f Finding) bool { return isHere(f) && f.Flag == flag }) {
		return true
	}
	// One value of an option is enough to show its bug.
	return trial.Guessed && slices.ContainsFunc(slices.Concat(p.earlier, p.findings), func(f Finding) bool {
		return isHere(f) && f.Folder != "" && withoutValues(f.Flag) == withoutValues(flag)
	})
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
	taken := slices.Concat(p.earlier, p.findings)
	for slices.ContainsFunc(taken, func(other Finding) bool { return filepath.Base(other.Folder) == fileName(name) }) {
		name += ".again"
	}
	return fileName(name)
}
