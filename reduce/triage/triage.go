// Package triage reduces and explains the findings of a fuzzing campaign, and
// groups those that are the same bug.
//
// All that it knows lies in its output folder, one folder for each finding. A
// run does the findings that have no folder yet or whose folder is out of date,
// so the same code serves a first run, a resumed one, a shard and the summing up.
package triage

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
)

// Config says what to triage, and how.
type Config struct {
	// Paths are programs, bug reports, folders with a case.json, and folders that hold any of these.
	Paths []string
	Dir   string // for the results

	// Shared holds the flags or commands for programs and reports. A case.json has its own.
	Shared finding.Request
	// Trust runs a report's program whatever it calls.
	Trust bool
	// Options apply to every finding. Their pool is the one limit on jobs.
	Options finding.Options
	// NamedToolchains is set if the user chose the toolchains, so that results from others are out of date.
	NamedToolchains bool

	MaxTime time.Duration // for each finding, with its explanation; zero is no limit
	Shard   Shard
	// Progress, if set, is called for each finding that is done, one call at a time.
	Progress func(Progress)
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
	s, err := openStore(config.Dir, inputsOf(found))
	if err != nil {
		return Summary{}, err
	}
	records, left := config.processAll(ctx, s, inputsOf(campaign.Part(found, campaign.Shard(config.Shard))))
	groups := groupRecords(records)
	summary := summarize(records, groups, left)
	if config.Shard.Whole() {
		if err = writeJSON(s.path(summaryFile), summary); err == nil {
			err = writePage(s.path(pageFile), summary, groups)
		}
	}
	return summary, cmp.Or(err, ctx.Err())
}

// processAll returns the records in the order of the inputs, and the names of those that were interrupted.
func (c Config) processAll(ctx context.Context, s store, inputs []input) (records []record, left []string) {
	var mu sync.Mutex
	done := map[string]record{}
	// More findings at once than jobs would only spend their budgets on waiting.
	workers := pool.New().WithMaxGoroutines(c.Options.Pool.Jobs())
	for _, in := range inputs {
		workers.Go(func() {
			r, reused, err := c.process(ctx, s, in)
			if err != nil {
				return
			}
			mu.Lock()
			defer mu.Unlock()
			if done[in.name] = r; c.Progress != nil {
				c.Progress(Progress{r.entry(), reused, len(done), len(inputs)})
			}
		})
	}
	workers.Wait()
	for _, in := range inputs {
		if r, ok := done[in.name]; ok {
			records = append(records, r)
		} else {
			left = append(left, in.name)
		}
	}
	return records, left
}
