// Package reduce searches for the smallest interesting module. Reduction passes
// propose edits and a test judges candidates; the search knows no dialect and runs no process.
//
// The search goes in rounds. In each, a planner applies sets of edits to the best module so far, the test judges the
// results as one batch, and the first winner becomes the new best. One planner sweeps through all edits, for a test that
// takes many candidates cheaply. The other bets on the likeliest, for a test with [Options.FlatCost].
//
// A candidate is tested only if it is smaller than the best by a total order,
// so the search ends. Nothing in it depends on the number of jobs.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
)

// Edit is one way to make a module smaller. Exactly one of Apply and Body is set.
type Edit struct {
	// Key tells the edit from the others of its reduction pass, also after the module has changed.
	Key string
	// Apply changes a draft, which other edits may have changed before. It
	// returns false, having changed nothing, if the edit no longer makes sense.
	Apply func(*Draft) bool
	// Body returns new top-level ops for the module, or nil.
	Body func() *mlirtext.Block
}

// Pass is a reduction pass: one kind of edit.
type Pass struct {
	Name, Description string
	// Edits lists the edits for a module, the most promising first, and must not change it.
	Edits func(context.Context, *mlirtext.Module) ([]Edit, error)
	// Together is how many of the edits are worth trying in one candidate. Zero means one.
	Together int
	// Delay holds the edits back: at 2 they get half the share of checks that they would at 1. Zero means 1.
	Delay float64
	// Expensive says that Edits takes long, so its list is kept while the module changes little.
	Expensive bool
	// Alternatives says that many edits change the same thing, so that one win makes the rest needless.
	// A round takes few while most of them win.
	Alternatives bool
	// Last says that the edits are tried only when no others gain anything.
	Last bool
}

// Options configure a search. Test and Passes are required.
type Options struct {
	Test   interestingness.Test
	Passes []Pass
	// Removable says whether an op goes when an edit takes its last use. By
	// default those with results and no regions do.
	Removable func(*mlirtext.Op) bool
	// BatchOps is how many ops of small candidates cost the test as much as taking a batch at all.
	BatchOps int
	// RunOps, if set, estimates what running a module costs the test, in those ops.
	RunOps func(*mlirtext.Module) int
	// FlatCost says that each check takes long, however small the candidate. Candidates are then tried in the order
	// of their expected gain, and those that remove nothing only while they have a fair chance.
	// One that the test finds invalid is taken to have cost nothing, and is not counted as a check.
	FlatCost bool
	// MaxRounds, if not zero, ends the search early.
	MaxRounds int
	// Jobs is how many candidates are built at once; zero means one for each core.
	Jobs int
	// Save is given each better module that the test has confirmed, and an
	// earlier one again if the search has to go back to it.
	Save func(*mlirtext.Module) error
	// Finish, if set, confirms the final module in place of the test, and saves
	// it in place of Save. Once it has said no, it is called again.
	Finish func(context.Context, *mlirtext.Module) (bool, error)
	// Progress is called after each round.
	Progress func(Progress)
}

// Progress is the state of a search.
type Progress struct {
	Ops, Checks, Rounds int
	Pass                string // the last to gain
}

// PassStats is what a reduction pass cost and gained. The engine's own merging of winners is listed as "merge".
type PassStats struct {
	Name                             string
	Checks, Wins, Invalid, OpsGained int
	Panics                           int // while listing or applying edits; the search goes on without those
	Time                             time.Duration
	FirstPanic                       string // its value and place, as in "no such block (cut.go:42)"
}

// Result is the outcome of a search.
type Result struct {
	Module *mlirtext.Module // the smallest that the test confirmed
	Progress
	Passes    []PassStats
	Rollbacks int // confirmations that failed
}

// Reduce returns the smallest interesting module that it can reach from m,
// which must be interesting and is not changed. With an error, as when ctx
// ends, the result is the best so far.
//
// If the final confirmation of a module fails, Reduce goes back through the
// latest confirmed ones to m, and searches on from the first that passes it.
// If none does, the error is [ErrNotConfirmed] and the result is m.
func Reduce(ctx context.Context, m *mlirtext.Module, opts Options) (Result, error) {
	if opts.Test == nil {
		return Result{Module: m}, errors.New("reduce: there is no test")
	}
	s := newSearch(m, opts)
	err := s.run(ctx)
	if ctx.Err() != nil {
		err = cmp.Or(s.finishInterrupted(ctx), ctx.Err())
	}
	return s.result(), err
}
