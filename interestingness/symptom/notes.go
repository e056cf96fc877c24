package symptom

import (
	"fmt"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
)

// SharedPassMayBeWrong is the note for sides that agree with each other and not with the rules.
const SharedPassMayBeWrong verdict.Remark = "Run as written, the program prints something else than both sides do, " +
	"so a pass that they share may be wrong."

// RunLeftOut is the note for a run that no other repeats.
type RunLeftOut struct {
	Runs int
	What verdict.Reason
}

func (n RunLeftOut) String() string {
	return fmt.Sprintf("One run of %d is left out, since no other did the same: %s", n.Runs, n.What)
}

// IntroducedFault is the note for undefined behaviour that a pass brings in without changing the output.
type IntroducedFault struct{ Fault sanitize.Fault }

func (n IntroducedFault) String() string {
	return fmt.Sprintf("The compiler introduces undefined behaviour that the program as written does not have: "+
		"what it makes of line %d %s.",
		n.Fault.At.Line, n.Fault.What)
}

// Doubt is the note for a program that shows nothing, and may be undefined all the same.
type Doubt struct{ Why verdict.Reason }

func (n Doubt) String() string { return "But " + n.Why.Gist() + "." }
