package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/mlirtext/output"
)

// These symptoms hold the IR after a step against the IR before it. They are made of the same parts as the verdicts are.

// Changed is IR that ends in another way, or prints anything else.
func Changed(tolerance output.Tolerance) Symptom {
	return either{endsOtherwise{}, anyDifference(tolerance)}
}

// Suspicious is [Changed] without the differences that are known to be allowed.
func Suspicious(tolerance output.Tolerance) Symptom {
	return either{endsOtherwise{}, all{anyDifference(tolerance), unwitnessed{}}}
}

// Miscompiled is [Changed] with only the differences that the rules refute.
func Miscompiled(tolerance output.Tolerance) Symptom {
	return either{endsOtherwise{}, all{anyDifference(tolerance), refuted{}}}
}

// Shows matches two outcomes of which no more is going to be found out.
func Shows(s Symptom, good, bad outcome.Outcome) bool {
	const everything = ^outcome.Need(0)
	good.Done, bad.Done = everything, everything
	return s.Match(good, bad).Yes()
}

// either is the symptom of a program that shows one of two others.
type either [2]Symptom

func (s either) Match(good, bad outcome.Outcome) Answer {
	if answer := s[0].Match(good, bad); !answer.No {
		return answer
	}
	return s[1].Match(good, bad)
}

// endsOtherwise is a run that crashes where the good one does not, or the other way round, or that prints unwritten memory.
type endsOtherwise struct{}

func (endsOtherwise) Match(good, bad outcome.Outcome) Answer {
	if open := (Answer{Good: good.Lacks(outcome.Execute), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	return yesIf(good.Ran && bad.Ran && (bad.Garbage || !SameCrash(good.Crash, bad.Crash)))
}
