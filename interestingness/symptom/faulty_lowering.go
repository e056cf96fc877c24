package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
)

// faultyLowering is a program that is defined as written, into which the baseline's own passes bring undefined behaviour.
type faultyLowering struct {
	kind sanitize.FaultKind
	op   string
}

func detectFaultyLowering(e evidence, run *Run, badSide Role) (Bug, bool) {
	fault := run.Baseline.Interpreted.Fault
	difference, differ := differenceIn(e.Tolerance, run)
	if badSide != Baseline || !differ || !run.Baseline.Written.Clears(fault) || unharmed(run.Baseline) {
		return Bug{}, false
	}
	s := all{faultyLowering{fault.Kind, fault.Op}, difference}
	return Bug{
		Symptom: s, OnOtherBuilds: s, Verdict: verdict.WrongCode, Bad: Baseline,
		Blame: "The baseline's own passes introduce undefined behaviour that the program as written does not have.",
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
	if open := (Answer{Good: good.Lacks(outcome.Examine), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	bad.Written = good.Written
	return yesIf(good.Written.Clears(fault) && !unharmed(bad))
}

// unharmed reports whether a side prints nothing that is wrong although its passes have introduced a fault.
func unharmed(o outcome.Outcome) bool {
	return o.Written.Clears(o.Interpreted.Fault) && o.Succeeded() && !o.Garbage && !o.Written.Refuses(o.Stdout)
}

// sharedFaults returns notes on what goes wrong on both sides alike, so that comparing them does not show it.
func sharedFaults(run *Run) (notes []verdict.Note) {
	baseline := run.Baseline
	for _, fault := range []*sanitize.Fault{baseline.Interpreted.Fault, run.Variant.Interpreted.Fault} {
		if baseline.Written.Clears(fault) {
			notes = append(notes, IntroducedFault{*fault})
			break
		}
	}
	if reason, may := mayBeUndefined(baseline); may {
		notes = append(notes, Doubt{reason})
	}
	if baseline.Succeeded() && baseline.Written.Refuses(baseline.Stdout) {
		notes = append(notes, SharedPassMayBeWrong)
	}
	return notes
}
