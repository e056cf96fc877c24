package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
)

// runtimeError is a compiled program that its runtime stops with an error, where the other side runs it to the end.
type runtimeError struct{ complaint string }

func detectRuntimeError(e evidence, run *Run, badSide Role) (Bug, bool) {
	good, bad := run.Sides(badSide)
	if !bad.RuntimeFailed || !good.Succeeded() || unusable(*bad) {
		return Bug{}, false
	}
	s := runtimeError{outcome.Complaint(bad.Stderr)}
	return Bug{
		Symptom: all{s, definedAs(e, run, badSide)}, OnOtherBuilds: s,
		Verdict: verdict.Crash, Bad: badSide, Reason: failureIn(badSide, *bad),
		Blame: "Its runtime stops the program with an error, and the other side runs it to the end.",
	}, true
}

func (s runtimeError) Match(good, bad outcome.Outcome) Answer {
	if need := bad.Lacks(outcome.Execute); need != 0 {
		return Answer{Bad: need}
	}
	if !bad.RuntimeFailed || outcome.Complaint(bad.Stderr) != s.complaint {
		return no
	}
	if need := good.Lacks(outcome.Execute); need != 0 {
		return Answer{Good: need}
	}
	return yesIf(good.Succeeded())
}
