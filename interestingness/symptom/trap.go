package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
)

// trap is a program that crashes or hangs when it is run on one side, and is known to be able to end well.
type trap struct {
	signature outcome.Signature
	same      func(a, b outcome.Signature) bool
}

func detectTrap(e evidence, run *Run, badSide Role) (Bug, bool) {
	good, bad := run.Sides(badSide)
	if bad.Problem != outcome.Crashed || !bad.Ran || !standsOut(*good, *bad) {
		return Bug{}, false
	}
	bug := Bug{
		Symptom:       all{trap{bad.Crash, SameCrash}, definedAs(e, run, badSide), asReliableAs(*good, *bad)},
		OnOtherBuilds: trap{bad.Crash, sameKindOfCrash},
		Verdict:       verdict.Crash, Bad: badSide, Reason: failureIn(badSide, *bad),
	}
	// A baseline that fails the program's own assertion may be the side that is right.
	if badSide == Variant || bad.Interpreted.Status != sanitize.Aborted {
		bug.Blame = blameForCrash(badSide, *bad)
	}
	return bug, true
}

func (s trap) Match(good, bad outcome.Outcome) Answer {
	if good.Problem != outcome.None || sameCode(good, bad) {
		return no
	}
	if open := (Answer{Good: good.Lacks(outcome.Execute), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	switch {
	case bad.Problem != outcome.Crashed || !bad.Ran || !s.same(s.signature, bad.Crash):
		return no
	case good.Ran || s.signature.Message != "": // a message is the runner's, which no program may cause
		return yes
	case good.Lacks(outcome.Reference) != 0:
		return Answer{Good: outcome.Reference}
	}
	return yesIf(good.EndsWell())
}
