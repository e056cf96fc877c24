package scan

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/conc"

	"mlir-reduce-diff/interestingness/screen"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/setup"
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
		flagsOf(s.screen.Trials()), s.Options.ToleranceKey(), s.Options.Timeout, s.Errors, s.Seed), err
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
	stored, ok := s.store.load(in)
	stands := ok && stored.Fingerprint == fingerprint && s.stillStands(in, stored)
	if stands && (len(stored.Unfinished) == 0 || stored.Stalled && !campaign.MoreTime(stored.RanOutOf, s.MaxTime)) {
		return stored.Entry, true, nil
	}
	if ctx.Err() != nil {
		return entry, false, ctx.Err()
	}
	if s.Started != nil {
		s.Started(in.Name)
	}
	entry = stored.Entry
	if !stands {
		entry = Entry{Name: in.Name, Findings: []Finding{}}
		if err := s.store.begin(in); err != nil {
			return failed(err)
		}
	}
	entry = s.scanText(ctx, in, path, text, entry)
	if ctx.Err() != nil {
		return entry, false, ctx.Err()
	}
	if err := s.store.finish(in, state{stateVersion, fingerprint, s.reads, entry}); err != nil {
		entry.Error = err.Error()
	}
	return entry, false, nil
}

// stillStands reports whether starting again could only repeat an entry. An error may have been the machine's.
func (s *scanner) stillStands(in campaign.Input, stored state) bool {
	switch {
	case stored.Error != "":
		return false
	case stored.RanOutOf > 0 && len(stored.Unfinished) == 0: // an older state does not say how far it got
		return false
	case stored.Reads == nil:
		return !s.reads.NewerThan(s.store.DirectoryOf(in).Path(stateFile))
	}
	return !s.store.Changed(stored.Reads)
}

// scanText scans each program of an input that an entry leaves to do, within the budget, and returns the entry with those.
func (s *scanner) scanText(ctx context.Context, in campaign.Input, path, text string, entry Entry) Entry {
	texts, err := setup.Programs(path, text)
	var screen *screen.Screen
	if err == nil {
		screen, err = s.screen.With(ctx, slices.DeleteFunc(s.catalogue.runLineTrials(text, s.screen.Trials()), s.excepts))
	}
	if err != nil {
		entry.Error = err.Error()
		return entry
	}
	if s.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.MaxTime)
		defer cancel()
	}
	var programs []*program
	judged := slices.Concat(entry.Findings, entry.Cleared, entry.Inconclusive)
	for _, at := range entry.toDo(len(texts)) {
		programs = append(programs, &program{
			scanner: s, screen: screen, input: in, path: path, text: texts[at.Part], isPart: len(texts) > 1, from: at, earlier: judged,
		})
	}
	s.scanAll(ctx, programs)
	before := entry.stepsDone()
	entry.RanOutOf, entry.Unfinished = 0, nil
	for _, p := range programs {
		p.addTo(&entry)
	}
	entry.Stalled = entry.RanOutOf > 0 && entry.stepsDone() == before
	return entry
}

// stepsDone counts the work that a later run does not repeat.
func (e *Entry) stepsDone() int {
	suspects := len(e.Findings) + len(e.Cleared) + len(e.Inconclusive)
	return e.Programs + e.Refused + e.Functions.Run + e.Functions.NotRun + suspects
}

// toDo returns the programs that an entry has left unfinished, or all if it is new.
func (e *Entry) toDo(parts int) (all []Unfinished) {
	if len(e.Unfinished) > 0 {
		return slices.DeleteFunc(slices.Clone(e.Unfinished), func(at Unfinished) bool {
			return at.Part < 0 || at.Part >= parts || at.Done < 0 // as in a damaged state
		})
	}
	for part := range parts {
		all = append(all, Unfinished{Part: part})
	}
	return all
}

func (s *scanner) scanAll(ctx context.Context, programs []*program) {
	var running conc.WaitGroup
	for _, p := range programs {
		select {
		case s.programs <- struct{}{}:
			running.Go(func() {
				defer func() { <-s.programs }()
				p.scan(ctx)
			})
		case <-ctx.Done():
			p.err = ctx.Err()
		}
	}
	running.Wait()
}
