// Package symptom judges outcomes. It holds every rule for what a bug is and for
// what counts as the same bug, and it starts no process. It is no library API, and may change.
//
// Each kind of failure is one file, with a [Symptom] and a detector that builds
// it from a run of the input. The table in classify.go lists the detectors.
package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
)

// Symptom is what makes a program show a bug. It is immutable.
type Symptom interface {
	// Match judges what is known so far of one program on the side that is right and on the side that goes wrong.
	Match(good, bad outcome.Outcome) Answer
}

// Answer is yes, no, or what more must be found out on each side. The zero value is yes.
type Answer struct {
	No        bool
	Good, Bad outcome.Need
}

var yes, no = Answer{}, Answer{No: true}

// Yes reports whether the program shows the symptom.
func (a Answer) Yes() bool { return a == yes }

// Open reports whether more is needed.
func (a Answer) Open() bool { return a.Good|a.Bad != 0 }

func yesIf(shows bool) Answer { return Answer{No: !shows} }

// all is the symptom of a program that shows each of some others.
type all []Symptom

func (symptoms all) Match(good, bad outcome.Outcome) Answer {
	var open Answer
	for _, symptom := range symptoms {
		answer := symptom.Match(good, bad)
		if answer.No {
			return no
		}
		open.Good, open.Bad = open.Good|answer.Good, open.Bad|answer.Bad
	}
	// Running a program as written costs as much as a filter does, so only one that passes all else is.
	if rest := (Answer{Good: open.Good &^ outcome.Examine, Bad: open.Bad}); rest.Open() {
		return rest
	}
	return open
}

// Reference says where the right output comes from, if no command prints it.
type Reference string

// The references, as --json spells them.
const (
	AsWritten      Reference = "as written" // the program, run by the rules of its dialects
	ExpectedOutput Reference = "expected"   // the user
)

// Role tells the two commands apart.
type Role string

// The roles.
const (
	Baseline Role = "baseline"
	Variant  Role = "variant"
)

// Run is one program put through both commands.
type Run struct {
	Baseline, Variant outcome.Outcome
	notRun            bool // it was compiled, and the outputs are those of the same code in an earlier run
}

// RunOf returns the run of a program that has not started.
func RunOf(program string) *Run {
	return &Run{Baseline: outcome.Of(program), Variant: outcome.Of(program)}
}

// Sides returns the run's outcomes, given which is the bad one.
func (r *Run) Sides(badSide Role) (good, bad *outcome.Outcome) {
	if badSide == Baseline {
		return &r.Variant, &r.Baseline
	}
	return &r.Baseline, &r.Variant
}

// Bug is a symptom with all that its detector knows about it.
type Bug struct {
	Symptom
	// OnOtherBuilds is as much of the symptom as can be asked of another toolchain.
	OnOtherBuilds Symptom

	Verdict   verdict.Kind
	Bad       Role
	Reason    verdict.Reason
	Reference Reference
	// Blame is the sentence that shows the bad side to be the wrong one, if the symptom alone does.
	Blame string
	// Compiling says that the bad side's passes show it, so nothing has to run.
	Compiling bool
	// Varies says that it shows in the bad side's disagreeing with itself.
	Varies bool
	// Stepwise says that it shows in the IR that the two sides make, when that is run as written.
	Stepwise bool
}

// Ask matches a run, and returns what is needed as a plan for it. Without a symptom nothing matches.
func (b Bug) Ask(run *Run) (Answer, Plan) {
	if b.Symptom == nil {
		return no, Plan{}
	}
	good, bad := run.Sides(b.Bad)
	answer := b.Match(*good, *bad)
	if b.Bad == Baseline {
		return answer, Plan{Run: run, Baseline: answer.Bad, Variant: answer.Good}
	}
	return answer, Plan{Run: run, Baseline: answer.Good, Variant: answer.Bad}
}

// Plan is the work that a judgement waits for. The zero value is none.
type Plan struct {
	// Repeat asks for one more run of the program, and Afresh that both sides compile it again whatever is known.
	Repeat, Afresh bool
	// Run is one that needs more on some side.
	Run               *Run
	Baseline, Variant outcome.Need
}

// Pending reports whether there is any work.
func (p Plan) Pending() bool { return p.Repeat || p.Baseline|p.Variant != 0 }
