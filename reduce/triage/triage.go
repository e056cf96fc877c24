// Package triage reduces and explains the findings of a fuzzing campaign, and
// groups those that are the same bug.
//
// All that it knows lies in its output directory, one directory for each finding. A
// run does the findings that have no directory yet or whose directory is out of date,
// so the same code serves a first run, a resumed one, a shard and the summing up.
//
// It is no library API, and may change.
package triage

import (
	"cmp"
	"context"
	"time"

	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/task"
)

// Config says what to triage, and how.
type Config struct {
	// Paths are programs, bug reports, directories with a case.json, and directories that hold any of these.
	Paths []string
	Dir   string // for the results
	// Known are the output directories of earlier triages, whose bugs are listed apart.
	Known []string

	// Shared holds the flags or commands for programs and reports. A case.json has its own.
	Shared task.Request
	// Trust runs a report's program whatever it calls.
	Trust bool
	// Options apply to every finding. Their pool is the one limit on jobs.
	Options task.Options
	// NamedToolchains is set if the user chose the toolchains, so that results from others are out of date.
	NamedToolchains bool

	MaxTime time.Duration // for each finding, with its explanation; zero is no limit
	Shard   Shard
	// Progress, if set, is called for each finding that is done, one call at a time.
	Progress func(Progress)
	// SetAside, if set, is told of each file that is not ours and has had to make room.
	SetAside func(from, to string)
}

// Progress tells of one more finding that is done.
type Progress struct {
	Entry
	Reused      bool // from an earlier run
	Done, Total int
}

// Run does the findings that are left and sums up. A shard's summary covers only
// its part and is not written. What goes wrong with one finding is that entry's
// error. If ctx ends, Run sums up what is done and returns ctx's error too.
func Run(ctx context.Context, config Config) (Summary, error) {
	found, err := findInputs(config.Paths, config.Dir)
	if err != nil {
		return Summary{}, err
	}
	earlier, err := readEarlier(config.Known)
	if err != nil {
		return Summary{}, err
	}
	s, err := openStore(outfile.Directory{Dir: config.Dir, SetAside: config.SetAside}, found)
	if err != nil {
		return Summary{}, err
	}
	inputs := campaign.Part(found, campaign.Shard(config.Shard))
	work := func(in campaign.Input) (record, bool, error) { return config.process(ctx, s, in) }
	records, left := campaign.Each(inputs, config.Options.Pool.Jobs(), work, func(r record, reused bool, done int) {
		if config.Progress != nil {
			config.Progress(Progress{r.entry(), reused, done, len(inputs)})
		}
	})
	groups := groupRecords(records, earlier)
	summary := summarize(records, groups, left)
	if config.Shard.Whole() {
		if err = campaign.WriteJSON(s.Directory, summaryFile, summary); err == nil {
			err = writePage(s.Directory, summary, groups)
		}
	}
	return summary, cmp.Or(err, ctx.Err())
}
