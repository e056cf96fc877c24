package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// fault is undefined behaviour in the program as written, or in what an op that could not be checked so has become.
type fault struct {
	kind  sanitize.FaultKind
	op    string
	where outcome.Need // the check that finds it
}

func faultBy(check outcome.Need, o outcome.Outcome) *sanitize.Fault {
	return map[outcome.Need]*sanitize.Fault{
		outcome.Examine:   o.Written.Fault,
		outcome.Interpret: o.Interpreted.Fault,
		outcome.Reference: o.Reference.Fault,
	}[check]
}

func detectFault(e evidence, run *Run, badSide Role) (Bug, bool) {
	found := run.Baseline.Fault()
	for _, check := range []outcome.Need{outcome.Examine, outcome.Interpret, outcome.Reference} {
		if run.Baseline.Culpability() == outcome.ProgramsFault && badSide == Variant && faultBy(check, run.Baseline) == found {
			return undefinedInput(e, run, fault{found.Kind, found.Op, check}, "the program "+found.What), true
		}
	}
	return Bug{}, false
}

func (s fault) Match(good, _ outcome.Outcome) Answer {
	if good.Problem != outcome.None && !good.Ran {
		return no
	}
	for _, need := range []outcome.Need{outcome.Compile, s.where, outcome.Examine} {
		if good.Lacks(need) != 0 {
			return Answer{Good: need}
		}
		if found := faultBy(s.where, good); need == s.where && (found == nil || found.Kind != s.kind || found.Op != s.op) {
			return no
		}
	}
	return yesIf(good.Fault() == faultBy(s.where, good))
}

// unstable stands in for a fault where the interpreter cannot tell: a defined
// program prints the same whatever the heap holds and however LLVM optimises it.
type unstable struct {
	tolerance output.Tolerance
	condition outcome.Condition
}

var changes = map[outcome.Condition]string{
	outcome.Again:      "when it is run again",
	outcome.DirtyHeap:  "when fresh memory is filled with junk (MALLOC_PERTURB_)",
	outcome.OtherStack: "when the stack holds other junk (LD_BIND_NOW)",
	outcome.Optimized:  "under the runner's -O3",
}

func detectUnstable(e evidence, run *Run, badSide Role) (Bug, bool) {
	_, changed := perturbations(run.Baseline, e.Tolerance)
	// An output that changes by itself says nothing about what else changes it.
	if len(changed) == 0 || badSide != Variant || e.baselineVaries() || run.Baseline.Written.Vouches("") {
		return Bug{}, false
	}
	return undefinedInput(e, run, unstable{e.Tolerance, changed[0]}, "the baseline's output changes "+changes[changed[0]]), true
}

func (s unstable) Match(good, _ outcome.Outcome) Answer {
	if good.Problem != outcome.None {
		return no
	}
	if need := good.Lacks(outcome.Execute | outcome.Perturb); need != 0 {
		return Answer{Good: need}
	}
	_, changed := perturbations(good, s.tolerance)
	return yesIf(len(changed) > 0 && changed[0] == s.condition)
}

// undefinedInput keeps a difference in the outputs too, if the input has one.
func undefinedInput(e evidence, run *Run, s Symptom, reason string) Bug {
	if difference, ok := differenceIn(e.Tolerance, run); ok {
		s = all{s, difference, asReliableAs(run.Baseline, run.Variant)}
	}
	return Bug{Symptom: s, OnOtherBuilds: s, Verdict: verdict.UndefinedInput, Bad: Variant, Reason: verdict.Reason{Summary: reason}}
}
