package symptom

import "mlir-reduce-diff/interestingness/internal/outcome"

// deviation is a command with none to compare it with, which prints what the program as written may not.
type deviation struct{ differs }

func detectDeviation(e evidence, run *Run, badSide Role) (Bug, bool) {
	good, bad := run.Sides(badSide)
	meaning := good.Written.Output
	s := deviation{differenceOf(e.Tolerance, meaning, bad.Stdout)}
	// A shell command may do anything to what the runner prints.
	if badSide != Variant || good.Ran || !good.OK() || bad.Lowered == "" || !s.Match(*good, *bad).Yes() {
		return Bug{}, false
	}
	return Bug{
		Symptom: s, OnOtherBuilds: s, Verdict: WrongCode, Bad: badSide,
		Blame: "Run as written, with no pass at all, the program prints something else.",
	}, true
}

func (s deviation) Match(good, bad outcome.Outcome) Answer {
	if need := bad.Lacks(outcome.Execute); need != 0 {
		return Answer{Bad: need}
	}
	if !bad.Succeeded() {
		return no
	}
	if need := good.Lacks(outcome.Examine); need != 0 {
		return Answer{Good: need}
	}
	written := good.Written
	return yesIf(written.Predicts() && (bad.Garbage || written.Refuses(bad.Stdout) && s.outputs(written.Output, bad.Stdout)))
}
