package symptom

import (
	"cmp"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// wrongStep is two commands that run nothing, of which the bad one makes IR that does what the good one's may not.
// The IR is run as written, so no later pass can hide that, and none can do the same to the other side.
type wrongStep struct {
	harm Symptom // of the IR before and the IR after
}

func detectWrongStep(e evidence, run *Run, badSide Role) (Bug, bool) {
	before, after := run.Baseline.Made, run.Variant.Made
	if badSide != Variant || before == nil || after == nil || JudgeStep(*before, *after, e.Tolerance) != eval.Illegal {
		return Bug{}, false
	}
	var harm Symptom = all{differenceOf(e.Tolerance, *before, *after), refuted{}}
	what := "prints what the IR before it may not"
	if fault := FaultIn(*after); fault != nil {
		harm, what = sameFault{fault.Kind, fault.Op}, "has undefined behaviour, and the IR before it has none"
	} else if after.Aborts() {
		harm, what = aborts{}, "fails an assertion that the IR before it does not"
	}
	return Bug{
		Symptom: wrongStep{harm}, OnOtherBuilds: wrongStep{either{harm, Miscompiled(e.Tolerance)}},
		Verdict: verdict.WrongCode, Bad: Variant, Stepwise: true,
		Reason: verdict.Because("run as written, the IR after the pass %s", what),
		Blame:  "Run as written, the IR before the pass is defined, and the IR after it does something else.",
	}, true
}

// JudgeStep says whether the IR after a step does only what the IR before it may. Both have been run as written.
func JudgeStep(before, after outcome.Outcome, tolerance output.Tolerance) eval.Legality {
	switch {
	case !canBeCompared(before, after):
		return eval.Undecided
	case FaultIn(after) != nil, Shows(Miscompiled(tolerance), before, after):
		return eval.Illegal
	case Shows(Suspicious(tolerance), before, after):
		return eval.Undecided
	}
	return eval.Legal
}

func canBeCompared(before, after outcome.Outcome) bool {
	written := before.Written
	switch fault := FaultIn(after); {
	case !written.Finishes():
		return false
	case fault == nil:
		return written.Predicts() && after.Ran && !outcome.Recoded(before.Program, after.Program)
	case written.Clean():
		return written.Clears(fault)
	default: // what an op without a rule becomes may only bring the program's own fault to light
		return written.Vouches(fault.Op) && strings.Contains(before.Program, mlirtext.Quote(fault.Op))
	}
}

// FaultIn returns the undefined behaviour at which either interpreter has ended a run, or nil.
func FaultIn(o outcome.Outcome) *sanitize.Fault { return cmp.Or(o.Written.Fault, o.Interpreted.Fault) }

func (s wrongStep) Match(good, bad outcome.Outcome) Answer {
	examined := good.Lacks(outcome.Examine) == 0
	if examined && !good.Written.Finishes() || good.Problem != outcome.None || bad.Problem != outcome.None {
		return no
	}
	if open := (Answer{Good: good.Lacks(outcome.Evaluate), Bad: bad.Lacks(outcome.Evaluate)}); open.Open() {
		return open
	}
	before, after := good.Made, bad.Made
	switch {
	case before == nil || after == nil || !canBeCompared(*before, *after) || !Shows(s.harm, *before, *after):
		return no
	case !examined:
		return Answer{Good: outcome.Examine}
	}
	return yesIf(!good.Written.Refuses(before.Stdout)) // or else an earlier pass is wrong
}

type sameFault struct {
	kind sanitize.FaultKind
	op   string
}

func (s sameFault) Match(_, bad outcome.Outcome) Answer {
	fault := FaultIn(bad)
	return yesIf(fault != nil && fault.Kind == s.kind && fault.Op == s.op)
}

type aborts struct{}

func (aborts) Match(_, bad outcome.Outcome) Answer { return yesIf(bad.Aborts()) }

// surveyStep returns what [detectWrongStep] needs of a run in which neither side runs the program.
func surveyStep(run *Run) Plan {
	plan := Plan{Run: run}
	if !run.Baseline.OK() || !run.Variant.OK() || !run.Baseline.IsPipe() || !run.Variant.IsPipe() {
		return plan
	}
	plan.Baseline = run.Baseline.Lacks(outcome.Evaluate)
	if before := run.Baseline.Made; before != nil && before.Written.Finishes() {
		plan.Variant = run.Variant.Lacks(outcome.Evaluate)
	}
	return plan
}
