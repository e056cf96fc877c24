// Package outcome is the plain data that passes from sides, which run programs,
// to symptoms, which judge them. It is no library API, and may change.
package outcome

import (
	"cmp"
	"crypto/sha256"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext/output"
)

// Need is a set of things to find out about a program on one side.
type Need uint

// What can be found out.
const (
	Compile   Need = 1 << iota // whether the passes get through it
	Execute                    // what it prints; implies Compile
	Interpret                  // what the interpreter makes of this side's code
	Examine                    // what it means as it was written
	Reference                  // what the interpreter makes of a plain lowering, unless examining it leaves no doubt
	Perturb                    // whether it prints the same under other conditions
	Locate                     // at which pass it fails
	Sample                     // what else it prints as written, under other legal choices
	Recompile                  // what it prints when it is compiled once more
	Evaluate                   // what the IR that the passes make does when it is run as written
)

// Problem is why a side did not get to the end.
type Problem int

// The problems.
const (
	None          Problem = iota
	RejectedInput         // the first tool gave an error at a place in the program
	MissingPass           // a tool does not know a pass or an option
	MissingFile           // a tool or a library is not there
	Failed                // any other error
	Crashed               // a signal or a limit ended a tool or the program; see [Outcome.Crash]
)

// Outcome is what has been seen of one program on one side.
type Outcome struct {
	Program string
	Generic string // the same program in generic form, if that is at hand
	// Done holds the needs that the side has dealt with. One that it cannot meet
	// is done too, and leaves its fields empty: only the fields say what was checked.
	Done Need

	pipeline.Outcome // how the last tool ended, and what it printed
	Problem          Problem
	Crash            Signature
	Culprit          *pipeline.Culprit // where the passes fail, if that has been asked and can be told
	// Garbage says that the program prints memory that it never wrote, so Stdout is only the part before that.
	Garbage bool
	// Listed says that Stdout is a runner's own list of a function's results.
	Listed bool
	// Code identifies the program and all that is still to be done with it. It is zero if that is not known.
	Code [sha256.Size]byte
	// Steps counts the steps of a side that compiles in several.
	Steps int

	// Expected is set on a side that is a text of the user's.
	Expected *string

	Written     Written
	Interpreted sanitize.Result
	// Corroborated says that the interpreter, on code that was compiled apart, printed what the runner did.
	// Contradicted says that it printed something else there, though not on the code that ran.
	Corroborated, Contradicted bool
	// Forecast is what the interpreter made of the program earlier, which may save lowering it again.
	Forecast   sanitize.Result
	Reference  sanitize.Result
	Perturbed  map[Condition]toolchain.Result
	Recompiled *Outcome
	// Made is the run of the IR that the passes make, which is its Program. It is nil if there is no such IR.
	Made *Outcome
}

// Condition is a change under which a defined program must print the same.
type Condition string

// The conditions.
const (
	Again      Condition = "repeat"
	DirtyHeap  Condition = "dirty-heap"
	OtherStack Condition = "other-stack"
	Optimized  Condition = "O3"
)

// Of returns the outcome of a program that has not been run.
func Of(program string) Outcome { return Outcome{Program: program} }

// Lacks returns the part of a need that has not been dealt with.
func (o Outcome) Lacks(need Need) Need { return need &^ o.Done }

// Succeeded reports whether the program ran to its end.
func (o Outcome) Succeeded() bool { return o.Ran && o.Problem == None }

// Verbatim reports whether Stdout is the runner's own, which a shell command may do anything to.
func (o Outcome) Verbatim() bool { return o.Lowered != "" || o.Listed }

// Agrees reports whether the program ran to its end and printed what a run of the interpreter did.
func (o Outcome) Agrees(interpreted sanitize.Result) bool {
	return interpreted.Status == sanitize.Clean && o.Succeeded() && output.WithinRounding(interpreted.Output, o.Stdout)
}

// Fault returns the program's undefined behaviour, or nil. What is found in lowered code counts unless it is known to be a pass's doing.
func (o Outcome) Fault() *sanitize.Fault {
	if fault := cmp.Or(o.Written.Fault, o.Interpreted.Fault, o.Reference.Fault); !o.Written.Clears(fault) {
		return fault
	}
	return nil
}

// EndsWell reports whether the program is known to run to its end whatever this side's passes do to it.
func (o Outcome) EndsWell() bool {
	return o.Written.Clean() || o.Reference.Status == sanitize.Clean && o.Written.UncheckedPromise == ""
}

// Rewound returns the outcome as it was before the runner, or before all else if the side does not show its code.
func (o Outcome) Rewound() Outcome {
	rewound := Of(o.Program)
	if o.Lowered != "" {
		rewound.Done = Compile
		rewound.Lowered = o.Lowered
		rewound.Stage = o.Stage
	}
	return rewound
}

// End records how a tool ended. After a problem there is nothing left to compile or run.
func (o *Outcome) End(ending pipeline.Outcome) {
	switch o.Outcome = ending; {
	case ending.OK():
		return
	case ending.Broke():
		o.Problem, o.Crash = Crashed, SignatureOf(ending)
	case ending.LacksPass():
		o.Problem = MissingPass
	case ending.LacksFile():
		o.Problem = MissingFile
	case ending.RejectsInput():
		o.Problem = RejectedInput
	default:
		o.Problem = Failed
	}
	o.Done |= Compile | Execute
}

// PrintsGarbage reports whether the interpreter got as far as printing memory that was never written.
func PrintsGarbage(r sanitize.Result) bool {
	return r.Fault != nil && r.Fault.Kind == sanitize.Uninitialised && r.Fault.Use == "printed"
}
