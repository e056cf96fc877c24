package symptom

import (
	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
)

// fault is undefined behaviour that the interpreter finds in the baseline or in a plain lowering.
type fault struct {
	kind  sanitize.FaultKind
	op    string
	where outcome.Need // Interpret or Reference
}

func detectFault(e evidence, run *Run, badSide Role) (Bug, bool) {
	found := run.Baseline.Fault()
	if found == nil || badSide != Variant {
		return Bug{}, false
	}
	s, subject := fault{found.Kind, found.Op, outcome.Interpret}, "the baseline "
	if run.Baseline.Interpreted.Fault == nil {
		s.where, subject = outcome.Reference, "the program "
	}
	return undefinedInput(e, run, s, subject+found.What), true
}

func (s fault) Match(good, _ outcome.Outcome) Answer {
	if good.Lacks(s.where) != 0 {
		return Answer{Good: s.where}
	}
	found := good.Interpreted.Fault
	if s.where == outcome.Reference {
		found = good.Reference.Fault
	}
	return yesIf(found != nil && found.Kind == s.kind && found.Op == s.op)
}

// unstable stands in for a fault where the interpreter cannot tell: a defined
// program prints the same whatever the heap holds and however LLVM optimises it.
type unstable struct {
	tolerance outcome.Tolerance
	condition outcome.Condition
}

var changes = map[outcome.Condition]string{
	outcome.DirtyHeap: "when fresh memory is filled with junk (MALLOC_PERTURB_)",
	outcome.Optimized: "under the runner's -O3",
}

func detectUnstable(e evidence, run *Run, badSide Role) (Bug, bool) {
	_, changed := perturbations(run.Baseline, e.tolerance)
	// An output that changes by itself says nothing about what else changes it.
	if len(changed) == 0 || badSide != Variant || e.baselineVaries() {
		return Bug{}, false
	}
	return undefinedInput(e, run, unstable{e.tolerance, changed[0]}, "the baseline's output changes "+changes[changed[0]]), true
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
	if difference, ok := differenceIn(e.tolerance, run); ok {
		s = all{s, difference, asReliableAs(run.Baseline, run.Variant)}
	}
	return Bug{Symptom: s, OnOtherBuilds: s, Verdict: UndefinedInput, Bad: Variant, Reason: reason}
}
