package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// unexpected is a command that does not print the text which is its good side.
type unexpected struct{ tolerance output.Tolerance }

func detectUnexpected(e evidence, run *Run, badSide Role) (Bug, bool) {
	s := unexpected{e.Tolerance}
	bug := Bug{
		Symptom: s, OnOtherBuilds: s, Verdict: verdict.WrongCode, Bad: Variant, Reference: ExpectedOutput,
		Reason: verdict.Because("the program does not print what is expected"),
	}
	return bug, badSide == Variant && s.Match(run.Baseline, run.Variant).Yes()
}

func (s unexpected) Match(good, bad outcome.Outcome) Answer {
	if open := (Answer{Good: good.Lacks(outcome.Execute), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	return yesIf(good.Expected != nil && bad.Succeeded() && s.tolerance.DifferInWords(*good.Expected, bad.Stdout))
}
