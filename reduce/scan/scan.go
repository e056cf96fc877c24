// Package scan tries programs against many passes, and writes a finding directory for each failure.
//
// A fast screen names the suspects, and only what [finding.Run] then reproduces is written. All that a scan
// knows lies in its output directory, so the same code serves a first run, a resumed one and a shard.
//
// It is no library API, and may change.
package scan

import (
	"context"
	"regexp"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/screen"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

// Shard is one of several parts of a scan. The zero value is the whole.
type Shard = campaign.Shard

// Config says what to scan, and how.
type Config struct {
	// Paths are programs, finding directories, and directories that hold any of these.
	Paths []string
	Dir   string // for the findings

	// Flags are tried one by one, each with all its passes. Without any, the toolchain's passes are, and those of RUN lines.
	Flags [][]pipeline.Pass
	// TestPasses adds the toolchain's test passes to its others, and Errors makes a pass's error a finding.
	TestPasses, Errors bool
	// Except, if not nil, matches the names of the toolchain's passes that are left out.
	Except *regexp.Regexp
	Seed   uint64 // for the inputs of functions
	// Options give the toolchain, which is the first of theirs. Their pool is the one limit on jobs.
	Options task.Options

	MaxTime time.Duration // for each input; zero is no limit
	Shard   Shard
	// Started, if set, is told of each input that work begins on. Progress is called for each that is done, one call at a time.
	Started  func(name string)
	Progress func(Progress)
	// SetAside, if set, is told of each file that is not ours and has had to make room.
	SetAside func(from, to string)
}

// Progress tells of one more input that is done.
type Progress struct {
	Entry
	Reused      bool // from an earlier run
	Done, Total int
}

// Summary is what a scan has covered and found.
type Summary struct {
	Toolchain toolchain.Toolchain
	Passes    []string // as flags
	Inputs    []Entry
	Left      int // inputs that an interruption has left
}

// Entry is what became of one input.
type Entry struct {
	Name string `json:"name"`
	// Programs counts the parts of the input that were screened to the end, and Refused those that the toolchain does not accept.
	Programs int `json:"programs"`
	Refused  int `json:"refused"`
	// Refusal is the toolchain's reason for one of those, and RefusalGist is that in one line.
	Refusal     string `json:"refusal,omitempty"`
	RefusalGist string `json:"refusal_gist,omitempty"`
	// Ported counts the programs that were written for another release.
	Ported    int       `json:"ported,omitempty"`
	Functions Functions `json:"functions"`
	Findings  []Finding `json:"findings"`
	// Cleared are the suspects in which the exact commands showed no bug, and
	// Inconclusive those that they could not check. Neither has a directory.
	Cleared      []Finding `json:"cleared,omitempty"`
	Inconclusive []Finding `json:"inconclusive,omitempty"`
	// RanOutOf is the budget in seconds, if it was not enough.
	RanOutOf float64 `json:"ran_out_of,omitempty"`
	// Unfinished has the programs that were then left. An older state has none.
	Unfinished []Unfinished `json:"unfinished,omitempty"`
	// Stalled says that the last run got no further than the one before, so that only a larger budget will.
	Stalled bool   `json:"stalled,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Functions says how much of an input could be run. A @main counts as one.
type Functions struct {
	Run    int `json:"run"`
	NotRun int `json:"not_run"`
	// OnlyCompiled says why each was not run. An older state has none.
	OnlyCompiled []screen.NotRun `json:"only_compiled,omitempty"`
	// LeftOut names those that the toolchain does not accept, in programs of which it accepts the rest.
	LeftOut []string `json:"left_out,omitempty"`
}

// Unfinished is a program that the next run goes on with.
type Unfinished struct {
	Part int `json:"part"` // its place among the input's, from 0
	// Done and Left count its functions. Both are 0 if the work has not got to those.
	Done int `json:"done"`
	Left int `json:"left"`
}

// Finding is the verdict on one program with one pass.
type Finding struct {
	Directory string       `json:"folder,omitempty"` // within the output directory
	Flag      string       `json:"flag"`
	Verdict   verdict.Kind `json:"verdict"`
	Reason    string       `json:"reason,omitempty"`
	// Line is where the program starts in the input, and Function is set if only that one was run.
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
	// Program is a digest of the one that was judged. An older state has none.
	Program string `json:"program,omitempty"`
	// Alike are the passes that did the same in screening. They have not been tried alone.
	Alike []string `json:"alike,omitempty"`
}

// scanner is what all inputs share.
type scanner struct {
	Config
	store     store
	toolchain toolchain.Toolchain
	catalogue catalogue // empty if the user has named the passes
	screen    *screen.Screen
	// conditions and reads are all but the input that a result depends on.
	conditions string
	reads      campaign.Reads
	// programs has a slot for each that may be worked on at once. More would only hold memory while they wait for a job.
	programs chan struct{}
}

// Run scans the inputs that are left. What goes wrong with one input is that
// entry's error. If ctx ends, Run sums up what is done and returns ctx's error too.
func Run(ctx context.Context, config Config) (Summary, error) {
	search := campaign.Search{
		Output:  config.Dir,
		What:    "programs",
		Endings: []string{".mlir", ".mlirbc"},
		Markers: []string{markerFile, campaign.TriageMarker},
	}
	inputs, err := search.Find(config.Paths)
	if err != nil {
		return Summary{}, err
	}
	s, err := newScanner(ctx, config)
	if err != nil {
		return Summary{}, err
	}
	if s.store, err = openStore(outfile.Directory{Dir: config.Dir, SetAside: config.SetAside}, inputs); err != nil {
		return Summary{}, err
	}
	s.reads = s.store.ReadsOf(ctx, task.Request{Flags: slices.Concat(config.Flags...)}, s.Options)
	inputs = campaign.Part(inputs, config.Shard)
	work := func(in campaign.Input) (Entry, bool, error) { return s.scanInput(ctx, in) }
	entries, left := campaign.Each(inputs, config.Options.Pool.Jobs(), work, func(entry Entry, reused bool, done int) {
		if config.Progress != nil {
			config.Progress(Progress{entry, reused, done, len(inputs)})
		}
	})
	summary := Summary{Toolchain: s.toolchain, Passes: flagsOf(s.screen.Trials()), Inputs: entries, Left: len(left)}
	return summary, ctx.Err()
}

func newScanner(ctx context.Context, config Config) (s *scanner, err error) {
	o := config.Options
	s = &scanner{Config: config, programs: make(chan struct{}, o.Pool.Jobs())}
	if s.toolchain, err = setup.FirstToolchain(ctx, o); err != nil {
		return nil, err
	}
	s.Options.Toolchains = []toolchain.Toolchain{s.toolchain}
	trials, err := s.chooseTrials(ctx)
	if err != nil {
		return nil, err
	}
	empty, err := screen.New(ctx, screen.Config{
		Pool: o.Pool, Toolchain: s.toolchain, Timeout: o.Timeout,
		Tolerance: o.ToleranceOr(output.Tolerance{}), Seed: config.Seed, Errors: config.Errors,
	})
	if err != nil {
		return nil, err
	}
	if s.screen, err = empty.With(ctx, trials); err != nil {
		return nil, err
	}
	s.conditions, err = s.describe(ctx)
	return s, err
}

func (s *scanner) chooseTrials(ctx context.Context) (trials []screen.Trial, err error) {
	for _, passes := range s.Flags {
		if trial := (screen.Trial{Passes: passes}); !slices.Contains(flagsOf(trials), trial.String()) && len(passes) > 0 {
			trials = append(trials, trial)
		}
	}
	if len(trials) > 0 {
		return trials, nil
	}
	if s.catalogue, err = s.readCatalogue(ctx, s.toolchain); err != nil {
		return nil, err
	}
	return s.trialsIn(s.catalogue, s.toolchain)
}

func flagsOf(trials []screen.Trial) []string {
	flags := make([]string, len(trials))
	for i, trial := range trials {
		flags[i] = trial.String()
	}
	return flags
}
