package symptom

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// varyingCompiler is a side that compiles one program to code which prints something else from run to run.
type varyingCompiler struct{ tolerance output.Tolerance }

func detectVaryingCompiler(e evidence, run *Run, badSide Role) (Bug, bool) {
	s := varyingCompiler{e.Tolerance}
	varies := func(side Role) bool {
		_, first := run.Sides(side)
		return slices.ContainsFunc(e.runs, func(other *Run) bool {
			_, second := other.Sides(side)
			return s.disagree(*first, *second, run.Baseline)
		})
	}
	// If both vary, the passes that the variant adds have nothing to do with it.
	if !varies(badSide) || badSide == Variant && e.baselineVaries() {
		return Bug{}, false
	}
	if badSide == Variant && e.isSteadilyWrong(run) {
		return Bug{}, false
	}
	return Bug{
		Symptom: all{s, definedAs(e, run, badSide)}, OnOtherBuilds: s, Verdict: verdict.WrongCode, Bad: badSide, Varies: true,
		Reason: verdict.Because("the %s compiles the program to code that prints something else from one compilation to the next", badSide),
		Blame:  fmt.Sprintf("What the %s prints changes from one compilation to the next.", badSide),
	}, true
}

// isSteadilyWrong reports whether the variant is wrong in each run, and not in a new way each time.
// That is the surer bug to hold on to, since its output may change only once in many runs.
func (e evidence) isSteadilyWrong(run *Run) bool {
	written := run.Baseline.Written
	outputs := map[string]bool{}
	for _, other := range e.runs {
		if !written.Refuses(other.Variant.Stdout) {
			return false
		}
		outputs[other.Variant.Stdout] = true
	}
	return len(outputs) < len(e.runs) && run.Baseline.Ran && written.Accepts(run.Baseline.Stdout)
}

func (s varyingCompiler) Match(good, bad outcome.Outcome) Answer {
	if good.Problem != outcome.None || bad.Problem != outcome.None || bad.Interpreted.Fault != nil {
		return no
	}
	open := Answer{
		Good: good.Lacks(outcome.Execute | outcome.Reference),
		Bad:  bad.Lacks(outcome.Execute | outcome.Interpret | outcome.Recompile),
	}
	if open.Open() {
		return open
	}
	return yesIf(s.disagree(bad, *bad.Recompiled, good))
}

// disagree reports whether two runs of one side print different things, which only the compiler can have caused.
func (s varyingCompiler) disagree(a, b, examined outcome.Outcome) bool {
	if !a.Succeeded() || !b.Succeeded() || !s.tolerance.Differ(a.Stdout, b.Stdout) {
		return false
	}
	if legality, _ := examined.Written.Compare(a.Stdout, b.Stdout); legality != eval.Illegal {
		return false
	}
	if a.Lowered == "" { // a shell command does not show its code
		return examined.Written.Clean() || examined.Reference.Predictable()
	}
	return a.Lowered != b.Lowered && a.Interpreted.Predictable() && b.Interpreted.Predictable()
}
