package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
)

// deviation is a command with none to compare it with, which prints what the program as written may not.
type deviation struct{ differs }

// isAlone reports whether only the variant runs the program, and shows the runner's own output.
func isAlone(run *Run) bool {
	return !run.Baseline.Ran && run.Baseline.OK() && run.Variant.Verbatim() && run.Variant.Succeeded()
}

func detectDeviation(e evidence, run *Run, badSide Role) (Bug, bool) {
	if badSide != Variant || !isAlone(run) {
		return Bug{}, false
	}
	good, bad := run.Sides(badSide)
	var meaning outcome.Outcome
	meaning.Stdout = good.Written.OutputLike(bad.Stdout)
	s := deviation{differenceOf(e.Tolerance, meaning, *bad)}
	if !s.Match(*good, *bad).Yes() {
		return Bug{}, false
	}
	return Bug{
		Symptom: s, OnOtherBuilds: s, Verdict: verdict.WrongCode, Bad: badSide, Reference: AsWritten,
		Blame: "Run as written, with no pass at all, the program prints something else.",
	}, true
}

func (s deviation) Match(good, bad outcome.Outcome) Answer {
	if answer := departure(s).Match(good, bad); !answer.Yes() {
		return answer
	}
	return yesIf(bad.Garbage || good.Written.Refuses(bad.Stdout))
}

// departure is such a command that prints something else than the run as written does, which the rules may allow.
type departure struct{ differs }

func (s departure) Match(good, bad outcome.Outcome) Answer {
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
	return yesIf(written.Predicts() && (bad.Garbage || s.outputs(written.OutputLike(bad.Stdout), bad.Stdout)))
}
