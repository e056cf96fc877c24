package symptom

import (
	"fmt"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
)

// faultyLowering is a program that is defined as written, into which the baseline's own passes bring undefined behaviour.
type faultyLowering struct {
	kind sanitize.FaultKind
	op   string
}

func detectFaultyLowering(e evidence, run *Run, badSide Role) (Bug, bool) {
	fault := run.Baseline.Interpreted.Fault
	difference, differ := differenceIn(e.Tolerance, run)
	if badSide != Baseline || !differ || !run.Baseline.Written.Clears(fault) {
		return Bug{}, false
	}
	s := all{faultyLowering{fault.Kind, fault.Op}, difference}
	return Bug{
		Symptom: s, OnOtherBuilds: s, Verdict: WrongCode, Bad: Baseline,
		Blame: "The program is defined as written, and the baseline's own passes introduce undefined behaviour.",
	}, true
}

func (s faultyLowering) Match(good, bad outcome.Outcome) Answer {
	if need := bad.Lacks(outcome.Interpret); need != 0 {
		return Answer{Bad: need}
	}
	fault := bad.Interpreted.Fault
	if fault == nil || fault.Kind != s.kind || fault.Op != s.op {
		return no
	}
	if need := good.Lacks(outcome.Examine); need != 0 {
		return Answer{Good: need}
	}
	return yesIf(good.Written.Clears(fault))
}

// sharedFaults returns notes on what goes wrong on both sides alike, so that comparing them does not show it.
func sharedFaults(run *Run) (notes []string) {
	baseline := run.Baseline
	for _, fault := range []*sanitize.Fault{baseline.Interpreted.Fault, run.Variant.Interpreted.Fault} {
		if baseline.Written.Clears(fault) {
			notes = append(notes, fmt.Sprintf("The program is defined as written, but the compiler introduces undefined behaviour: what it makes of line %d %s.", fault.At.Line, fault.What))
			break
		}
	}
	if baseline.Written.Predicts() && baseline.Succeeded() && !baseline.Written.Accepts(baseline.Stdout) {
		notes = append(notes, "Run as written, the program prints something else than both sides do, so a pass that they share may be wrong.")
	}
	return notes
}
