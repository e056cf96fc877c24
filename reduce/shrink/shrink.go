// Package shrink reduces an attempt that has shown something. It joins the search of package reduce to the
// attempt's test, and keeps only programs that the user's own commands have confirmed.
// It is no library API, and may change.
package shrink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

// Case is an attempt with the program at hand, which may be a reduced one. The evidence of its diagnosis is on that program.
type Case struct {
	setup.Attempt
	// Test is for the bug of the diagnosis. It is nil for a script, and if there is nothing to reduce.
	Test *differential.Test
	// Reduction is nil until the program has been through one.
	Reduction *Reduction
	// Input is the size from which the reduction counts.
	Input setup.Size
}

// CaseOf returns the case for an attempt as it was found.
func CaseOf(a setup.Attempt) Case {
	c := Case{Attempt: a, Input: a.Program.InputSize()}
	if a.Diagnosis != nil && a.Verdict.Reproduced() && !a.Irreducible {
		c.Test = differential.New(*a.Diagnosis)
	}
	return c
}

// IsReduced reports whether the program is a reduction's result.
func (c Case) IsReduced() bool { return c.Reduction != nil && c.Verdict.Reproduced() }

// File returns the name by which commands read the program.
func (c Case) File(options task.Options) string {
	if c.IsReduced() {
		return cmp.Or(options.File, c.Program.File())
	}
	return c.Program.File()
}

// Name returns the name by which messages speak of the program.
func (c Case) Name(options task.Options) string {
	if c.IsReduced() {
		return c.File(options)
	}
	return c.Program.Name
}

// Located returns the case with the pass at which compiling fails, so that no candidate has to go further.
func (c Case) Located(ctx context.Context) (Case, error) {
	if c.Test == nil || !c.Diagnosis.Compiling || c.Diagnosis.Culprit != nil {
		return c, nil
	}
	d, err := differential.Locate(ctx, *c.Diagnosis)
	if err == nil {
		c.Diagnosis, c.Test = &d, differential.New(d)
	}
	return c, err
}

// Plan says how a case is reduced.
type Plan struct {
	task.Options
	// ThenExplain leaves time for an explanation.
	ThenExplain bool
	// Stricter, if not nil, wraps the test for candidates. Why says so, after "Reducing".
	Stricter func(interestingness.Test) interestingness.Test
	Why      string
}

// shareFor returns how much of the time that is left the search gets. The rest is for confirming the result and for
// explaining it, which take some runs of the commands however large the budget is.
func (p Plan) shareFor(c Case) float64 {
	const toolsInARun, forAnyProgram = 3, 2 * time.Second
	least, runs := 0.9, time.Duration(2)
	if p.ThenExplain {
		least, runs = 0.7, 6
	}
	if c.Diagnosis == nil {
		return least
	}
	needed := forAnyProgram + runs*toolsInARun*max(c.Diagnosis.Baseline.Slowest, c.Diagnosis.Variant.Slowest)
	return max(least, 1-needed.Seconds()/max(p.MaxTime-time.Since(p.Started), needed).Seconds())
}

// Reduce shrinks a case that reproduces. If ctx is cancelled, it returns ctx's error with the best program so far.
func Reduce(ctx context.Context, c Case, plan Plan) (Case, error) {
	if c.Test == nil && c.Script == nil {
		return c, nil
	}
	on, against := c.ToolchainNames()
	plan.Announce(task.Status{
		Step: task.Reducing, Detail: plan.Why, Input: c.Request.Name, Verdict: c.Verdict, On: on, Against: against, Ops: c.Input.Ops,
	})
	searching, cancel := plan.WithinBudget(ctx, plan.shareFor(c))
	defer cancel()
	c, err := c.Located(searching)
	r := newReducer(ctx, c, plan)
	r.History = []Point{{0, c.Input.Ops}}
	if err = cmp.Or(r.keepInput(), err); err == nil {
		err = r.searchBestForm(searching)
	}
	if err == nil {
		err = r.avoidNewFaults(searching)
	}
	if c.Verdict == verdict.UndefinedInput {
		r.note(FaultInInput{c.Reason})
	}
	if c.Script != nil && c.Script.Flaky() {
		r.note(FlakyScript)
	}
	switch {
	case r.refuted, errors.Is(err, reduce.ErrNotConfirmed):
		return r.withdraw()
	case task.RanOutOfTime(searching, err):
		r.Stopped, err = task.StoppedByMaxTime, nil
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		r.Stopped = task.StoppedByInterrupt
	}
	return r.result(), err
}

// CheckPassNames returns an error if the options name a reduction pass that there is not.
func CheckPassNames(options task.Options) error {
	all := passes.All(passes.Config{})
	for _, name := range slices.Concat(options.Passes, options.SkipPasses) {
		if !slices.ContainsFunc(all, func(p reduce.Pass) bool { return p.Name == name }) {
			return fmt.Errorf("the reducer has no pass %q; --list-passes shows them", name)
		}
	}
	return nil
}

// reducer is a case while the search changes it.
type reducer struct {
	Reduction
	plan        Plan
	input, best Case
	hasBest     bool // that has been confirmed
	notes       []verdict.Note

	start    string    // the input as the search has it
	refuted  bool      // even that has failed the final test, which a search that is out of time does not say
	deadline time.Time // of the whole job; zero if there is none
}

func newReducer(job context.Context, c Case, plan Plan) *reducer {
	deadline, _ := job.Deadline()
	return &reducer{plan: plan, input: c, best: c, deadline: deadline}
}

func (r *reducer) note(note verdict.Note) { r.notes = append(r.notes, note) }

func (r *reducer) result() Case {
	c := r.best
	c.Attempt = c.Remarking(r.notes...)
	if r.hasBest {
		c.Reduction = &r.Reduction
	}
	return c
}

// withdraw takes back the verdict on an input that no longer shows the bug.
func (r *reducer) withdraw() (Case, error) {
	c := r.input
	c.Verdict, c.Reduction = verdict.Inconclusive, &Reduction{Checks: r.Checks, Stats: r.Stats}
	c.Reason = verdict.Because("the bug showed at first, but at the end neither a reduced program nor the input showed it").
		Advising("It may be very flaky, or a tool or a file that the commands use may have changed meanwhile.")
	return c, r.keepInput()
}
