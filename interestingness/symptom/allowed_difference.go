package symptom

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// allowedBy is a difference for which samples of the program as written are a witness.
type allowedBy struct {
	rule string // that must be among those which allow it
}

func detectAllowedDifference(e evidence, run *Run, badSide Role) (Bug, bool) {
	if !e.differsIn(run) || badSide != Variant {
		return Bug{}, false
	}
	legality, rules := legalityOf(run.Baseline, run.Variant)
	if legality != eval.Legal {
		return Bug{}, false
	}
	s := all{anyDifference(e.Tolerance), allowedBy{rules[0]}, faultless{}}
	return Bug{Symptom: s, OnOtherBuilds: s, Verdict: verdict.AllowedDifference, Bad: Variant, Reason: BothLegal(rules)}, true
}

// BothLegal is the reason for an allowed difference.
func BothLegal(rules []string) verdict.Reason {
	return verdict.Because("both results are legal: %s", strings.Join(rules, "; "))
}

// legalityOf judges the difference between two sides or, if the good one runs nothing, what the bad one prints.
func legalityOf(good, bad outcome.Outcome) (eval.Legality, []string) {
	if !good.Ran {
		good.Stdout = good.Written.OutputLike(bad.Stdout)
	}
	if legality, rules := good.Written.Compare(good.Stdout, bad.Stdout); len(rules) > 0 && !bad.Garbage {
		return legality, rules
	}
	return eval.Illegal, nil
}

// toJudge returns what [legalityOf] still needs in order to refute.
func toJudge(good, bad outcome.Outcome) Answer {
	return Answer{Good: good.Lacks(outcome.Execute | outcome.Examine), Bad: bad.Lacks(outcome.Execute)}
}

// toWitness is [toJudge] in order to allow as well. Samples are only taken where they can tell.
func toWitness(good, bad outcome.Outcome) Answer {
	if open := toJudge(good, bad); open.Open() {
		return open
	}
	if legality, _ := legalityOf(good, bad); legality == eval.Undecided {
		return Answer{Good: good.Lacks(outcome.Sample)}
	}
	return yes
}

func (s allowedBy) Match(good, bad outcome.Outcome) Answer {
	if open := toWitness(good, bad); open.Open() {
		return open
	}
	legality, rules := legalityOf(good, bad)
	return yesIf(legality == eval.Legal && slices.Contains(rules, s.rule))
}

// refuted is a difference that no rule allows.
type refuted struct{}

func (refuted) Match(good, bad outcome.Outcome) Answer {
	if open := toJudge(good, bad); open.Open() {
		return open
	}
	legality, _ := legalityOf(good, bad)
	return yesIf(legality == eval.Illegal)
}

// faultless is a program in which the interpreter finds no undefined behaviour on either side.
type faultless struct{}

func (faultless) Match(good, bad outcome.Outcome) Answer {
	if good.Fault() != nil || good.Interpreted.Fault != nil || bad.Interpreted.Fault != nil {
		return no
	}
	return Answer{Good: good.Lacks(outcome.Interpret | outcome.Examine), Bad: bad.Lacks(outcome.Interpret)}
}
