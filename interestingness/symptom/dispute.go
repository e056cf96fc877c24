package symptom

import (
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Dispute is a difference that lies within what the rules leave open. A miscompile may still hide in it, which only
// the values on the way or a smaller program can show. Its bugs are what to ask of those programs.
type Dispute struct {
	// Differs is any difference, which the program itself shows.
	Differs Bug
	// Unexplained is one that is more than rounding, and that no sample is a witness for.
	Unexplained Bug
	// Refuted is wrong code.
	Refuted Bug
}

// disputeIn returns nil if the run shows no such difference.
func (e evidence) disputeIn(run *Run) *Dispute {
	good, bad := run.Baseline, run.Variant
	if legality, _ := legalityOf(good, bad); legality == eval.Illegal || good.Written.UncheckedPromise != "" || good.Fault() != nil {
		return nil
	}
	bug := func(symptoms ...Symptom) Bug {
		return Bug{Symptom: all(symptoms), OnOtherBuilds: all(symptoms), Verdict: verdict.WrongCode, Bad: Variant}
	}
	anyAtAll, beyondRounding := anyDifference(e.Tolerance), differs{tolerance: e.Tolerance}
	if isAlone(run) && good.Written.Predicts() && e.Tolerance.Differ(good.Written.Output, bad.Stdout) {
		return &Dispute{bug(departure{anyAtAll}), bug(departure{beyondRounding}, unwitnessed{}), bug(deviation{anyAtAll})}
	}
	if !e.differsIn(run) {
		return nil
	}
	defined := definedAs(e, run, Variant)
	return &Dispute{bug(anyAtAll), bug(beyondRounding, unwitnessed{}, defined), bug(anyAtAll, refuted{}, defined, steady{e.Tolerance})}
}

// unwitnessed is a difference that is not known to be allowed.
type unwitnessed struct{}

func (unwitnessed) Match(good, bad outcome.Outcome) Answer {
	if open := toWitness(good, bad); open.Open() {
		return open
	}
	legality, _ := legalityOf(good, bad)
	return yesIf(legality != eval.Legal)
}

// undecidedDifference returns the reason for a difference that the rules may or may not allow, and whether there is one.
func (e evidence) undecidedDifference(run *Run) (verdict.Reason, bool) {
	legality, rules := legalityOf(run.Baseline, run.Variant)
	if legality != eval.Undecided || e.disputeIn(run) == nil {
		return verdict.Reason{}, false
	}
	what := "the outputs differ"
	if isAlone(run) {
		what = "the output differs from that of the program as written"
	}
	reason := verdict.Because("%s in what the rules leave open, and nothing shows that they allow this much or that they do not: %s",
		what, strings.Join(rules, "; "))
	return reason.Advising("Print a value from before that op, put a constant in its place, or take off the flag that opens it."), true
}
