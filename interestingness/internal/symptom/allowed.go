package symptom

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// leeway asks whether the rules of the program's dialects allow both of two outputs that differ.
type leeway struct {
	rule string // that must be among those which do; empty if none may
}

func detectAllowedDifference(e evidence, run *Run, badSide Role) (Bug, bool) {
	_, differ := differenceIn(e.Tolerance, run)
	legality, rules := legalityOf(run.Baseline, run.Variant)
	if !differ || legality != eval.Legal || badSide != Variant {
		return Bug{}, false
	}
	s := all{anyDifference(e.Tolerance), leeway{rules[0]}, faultless{}}
	return Bug{Symptom: s, OnOtherBuilds: s, Verdict: AllowedDifference, Bad: Variant, Reason: "both results are legal: " + strings.Join(rules, "; ")}, true
}

func legalityOf(good, bad outcome.Outcome) (eval.Legality, []string) {
	if legality, rules := good.Written.Compare(good.Stdout, bad.Stdout); len(rules) > 0 && !bad.Garbage {
		return legality, rules
	}
	return eval.Illegal, nil
}

func (s leeway) Match(good, bad outcome.Outcome) Answer {
	if open := (Answer{Good: good.Lacks(outcome.Execute | outcome.Examine), Bad: bad.Lacks(outcome.Execute)}); open.Open() {
		return open
	}
	legality, rules := legalityOf(good, bad)
	if s.rule == "" {
		return yesIf(legality == eval.Illegal)
	}
	return yesIf(legality == eval.Legal && slices.Contains(rules, s.rule))
}

// undecidedDifference returns the reason for a difference that the rules may or may not allow, or "".
func undecidedDifference(tolerance outcome.Tolerance, run *Run) string {
	_, differ := differenceIn(tolerance, run)
	if legality, rules := legalityOf(run.Baseline, run.Variant); differ && legality == eval.Undecided {
		return "the outputs differ, but only in what the rules leave open, and it is not known how far they do: " + strings.Join(rules, "; ") +
			"\n  Put a constant in place of that value, or take off the flag that opens it."
	}
	return ""
}

// faultless is a program in which the interpreter finds no undefined behaviour on either side.
type faultless struct{}

func (faultless) Match(good, bad outcome.Outcome) Answer {
	if good.Fault() != nil || good.Interpreted.Fault != nil || bad.Interpreted.Fault != nil {
		return no
	}
	return Answer{Good: good.Lacks(outcome.Interpret | outcome.Examine), Bad: bad.Lacks(outcome.Interpret)}
}
