package shrink

import (
	"fmt"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/task"
)

// Reduction says how one went.
type Reduction struct {
	Stopped task.Stop // empty unless it was cut short
	Checks  int
	History []Point
	Stats   *Stats
}

// Point is the size of the best program at one time.
type Point struct {
	Seconds float64 `json:"seconds"`
	Ops     int     `json:"ops"`
}

// Stats says where the time and the candidates went.
type Stats struct {
	Rounds    int          `json:"rounds"`
	Rollbacks int          `json:"rollbacks"`
	Shortcuts []string     `json:"shortcuts"`
	Passes    []PassStats  `json:"passes"`
	Stages    []StageStats `json:"stages"`
}

// PassStats is what one reduction pass cost and gained.
type PassStats struct {
	Name    string  `json:"name"`
	Checks  int     `json:"checks"`
	Wins    int     `json:"wins"`
	Invalid int     `json:"invalid"`
	Panics  int     `json:"panics,omitempty"`
	Seconds float64 `json:"seconds"` // elapsed while listing and applying edits
}

// StageStats is the CPU time of one kind of work.
type StageStats struct {
	Name    string  `json:"name"`
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
}

func (r *reducer) progress(p reduce.Progress) {
	elapsed := time.Since(r.plan.Started)
	if len(r.History) == 0 || r.History[len(r.History)-1].Ops != p.Ops {
		r.History = append(r.History, Point{elapsed.Seconds(), p.Ops})
	}
	if r.plan.Progress != nil {
		r.plan.Progress(task.Progress{Ops: p.Ops, Checks: p.Checks, Pass: p.Pass, Elapsed: elapsed})
	}
}

// record keeps the search's figures, and owns up to its panics.
func (r *reducer) record(result reduce.Result) {
	stats := &Stats{Rounds: result.Rounds, Rollbacks: result.Rollbacks}
	if r.best.Test != nil {
		stats.Shortcuts = r.best.Test.Shortcuts()
	}
	for _, p := range result.Passes {
		stats.Passes = append(stats.Passes, PassStats{p.Name, p.Checks, p.Wins, p.Invalid, p.Panics, p.Time.Seconds()})
		if p.Panics > 0 {
			r.note(Panic{p.Name, p.FirstPanic})
		}
	}
	r.Checks, r.Stats = result.Checks, stats
}

// The notes that are always the same.
const (
	FlakyScript verdict.Remark = "The test script gave different answers for the same file, so each win was put to it several times."

	inCustomForm                      = "The program was reduced in custom form, where fewer edits are possible, since "
	NoGenericForm      verdict.Remark = inCustomForm + "no toolchain could print it in generic form."
	GenericFormDiffers verdict.Remark = inCustomForm + "its generic form does not pass the test."
)

// Panic is the note on a reduction pass that has.
type Panic struct{ Pass, Value string }

func (n Panic) String() string {
	return fmt.Sprintf("The reduction pass %s panicked, which is a bug in mlir-reduce-diff: %s. The result holds, "+
		"but may not be the smallest.",
		n.Pass, n.Value)
}

// FaultInInput is the note on where the input has the undefined behaviour that its reduced program shows.
type FaultInInput struct{ Reason verdict.Reason }

func (n FaultInInput) String() string { return "In the input it is " + n.Reason.String() + "." }

// IndependentDivergences is the note on an input that may have several bugs, at some ops.
type IndependentDivergences struct{ Ops []string }

func (n IndependentDivergences) String() string {
	return fmt.Sprintf("The two sides diverge at %d independent places in the input (%s). The result shows one; "+
		"the others may be other bugs.",
		len(n.Ops), strings.Join(n.Ops, ", "))
}

// InputsKept is the note on inputs on a command line that could not be reduced with their function.
type InputsKept struct{ Why error }

func (n InputsKept) String() string {
	return fmt.Sprintf("The inputs were left as they are: %s.", n.Why)
}
