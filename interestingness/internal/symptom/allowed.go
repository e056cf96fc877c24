package symptom

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/internal/outcome"
)

// leeway asks whether the rules of the program's dialects allow both of two outputs that differ.
type leeway struct {
	rule string // that must be among those which do; empty if none may
}

func detectAllowedDifference(e evidence, run *Run, badSide Role) (Bug, bool) {
	_, differ := differenceIn(e.Tolerance, run)
	rules := rulesAllowing(run.Baseline, run.Variant)
	if !differ || len(rules) == 0 || badSide != Variant {
		return Bug{}, false
	}
	s := all{differs{e.Tolerance, true, true}, leeway{rules[0]}, faultless{}}
	return Bug{Symptom: s, OnOtherBuilds: s, Verdict: AllowedDifference, Bad: Variant, Reason: "both results are legal: " + strings.Join(rules, "; ")}, true
}

func rulesAllowing(good, bad outcome.Outcome) []string {
	if rules, ok := good.Written.Allows(good.Stdout, bad.Stdout); ok && !bad.Garbage {
		return rules
	}
	return nil
}

func (s leeway) Match(good, bad outcome.Outcome) Answer {
	if open := (Answer{Good: good.Lacks(outcome.Execute | outcome.Examine), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	rules := rulesAllowing(good, bad)
	return yesIf(s.rule == "" && len(rules) == 0 || slices.Contains(rules, s.rule))
}

// faultless is a program in which the interpreter finds no undefined behaviour on either side.
type faultless struct{}

func (faultless) Match(good, bad outcome.Outcome) Answer {
	if good.Fault() != nil || good.Interpreted.Fault != nil || bad.Interpreted.Fault != nil {
		return no
	}
	return Answer{Good: good.Lacks(outcome.Interpret | outcome.Examine), Bad: bad.Lacks(outcome.Interpret)}
}
