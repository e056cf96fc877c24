package symptom

import (
	"fmt"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// detector returns the bug that one run shows, if that side is taken for the bad one.
type detector func(e evidence, run *Run, badSide Role) (Bug, bool)

// detectors lists the kinds of failure. The first that the runs establish is the verdict.
var detectors = []detector{
	detectCompilerCrash,
	detectPassFailure,
	detectFault,
	detectWrongStep,
	detectAllowedDifference,
	detectVaryingCompiler,
	detectUnstable,
	detectTrap,
	detectRuntimeError,
	detectFaultyLowering,
	detectWrongOutput,
	detectDeviation,
	detectUnexpected,
}

// Criteria is what the user has said about the bug.
type Criteria struct {
	Tolerance output.Tolerance
	// Named, if not empty, holds the only passes that are the user's. The failure of any other is no finding.
	Named []pipeline.Pass
	// Diagnostic, if not nil, is what the error of a pass must match, in place of being the same as the input's.
	Diagnostic *regexp.Regexp
}

// evidence is the runs of one program.
type evidence struct {
	Criteria
	runs []*Run
}

// Finding is what the runs of a program amount to. Without a bug, Symptom is nil.
type Finding struct {
	Bug
	Tally
	Typical *Run // the run to show
	Notes   []verdict.Note
	// Unusable says that a pass, a tool or a library is missing, so that nothing was tried.
	Unusable bool
	// Hopeless says that the program itself is why nothing can be told, so that other commands will do no better.
	Hopeless bool
	// Dispute is set if the verdict rests on what the rules leave open.
	Dispute *Dispute
}

// Classify says what repeated runs of a program show, or else what must be run next.
func Classify(runs []*Run, criteria Criteria) (Finding, Plan) {
	for _, run := range runs {
		if plan := Survey(run); plan.Pending() {
			return Finding{}, plan
		}
	}
	e := evidence{criteria, runs}
	found, plan := e.classify()
	mayHideBug := found.Verdict == verdict.AllowedDifference || found.Verdict == verdict.NotReproduced
	if mayHideBug || found.Verdict == verdict.Inconclusive && !e.baselineVaries() {
		found.Dispute = e.disputeIn(found.Typical)
	}
	return found, plan
}

// Survey returns what the detectors need of a run and it does not have yet.
func Survey(run *Run) Plan {
	baseline, variant := run.Baseline, run.Variant
	plan := Plan{Run: run, Baseline: baseline.Lacks(outcome.Execute), Variant: variant.Lacks(outcome.Execute)}
	if !plan.Pending() && (refuses(baseline) || refuses(variant)) {
		plan.Baseline, plan.Variant = baseline.Lacks(outcome.Locate), variant.Lacks(outcome.Locate)
	}
	neverRuns := crashesCompiling(baseline) || crashesCompiling(variant) || unusable(baseline) || unusable(variant)
	switch {
	case plan.Pending() || neverRuns:
		return plan
	case !baseline.Ran && !variant.Ran:
		return surveyStep(run)
	}
	plan.Baseline, plan.Variant = baseline.Lacks(outcome.Interpret|outcome.Examine|outcome.Reference), variant.Lacks(outcome.Interpret)
	mayBeUndefined := baseline.Fault() == nil && !baseline.Written.Clean() && !determinate(baseline)
	if !plan.Pending() && baseline.Succeeded() && mayBeUndefined {
		plan.Baseline = baseline.Lacks(outcome.Perturb)
	}
	if written := baseline.Written; !plan.Pending() && written.MayBeSampled() && baseline.Stdout != variant.Stdout {
		if written.Judge(variant.Stdout) == eval.Undecided || baseline.Ran && written.Judge(baseline.Stdout) == eval.Undecided {
			plan.Baseline = baseline.Lacks(outcome.Sample)
		}
	}
	return plan
}

func (e evidence) classify() (Finding, Plan) {
	if len(e.runs) == 0 {
		return Finding{}, Plan{Repeat: true}
	}
	// Whatever else the program shows, the user has to hear of a pass that never ran.
	if found := describe(e.runs[0]); found.Unusable {
		return found, Plan{}
	}
	for _, detect := range detectors {
		for _, badSide := range []Role{Variant, Baseline} {
			found, plan := e.commonest(detect, badSide)
			if plan.Pending() {
				return Finding{}, plan
			}
			if len(found.Shown) > 0 {
				return e.conclude(found)
			}
		}
	}
	return e.withoutBug()
}

// commonest returns, of the bugs that a detector sees in the runs, the one that most of them show.
func (e evidence) commonest(detect detector, badSide Role) (best Finding, plan Plan) {
	for _, run := range e.runs {
		if slices.Contains(best.Shown, run) {
			continue
		}
		if bug, ok := detect(e, run, badSide); ok {
			tally, plan := bug.Tally(e.runs)
			if plan.Pending() {
				return best, plan
			}
			if len(tally.Shown) > len(best.Shown) {
				best = Finding{Bug: bug, Tally: tally, Typical: tally.Shown[0]}
			}
		}
	}
	return best, Plan{}
}

func (e evidence) conclude(found Finding) (Finding, Plan) {
	what := found.Reason
	if what.Summary == "" {
		what = verdict.Because("the outputs differ")
	}
	switch found.Weigh(found.Tally) {
	case Undecided:
		return Finding{}, Plan{Repeat: true}
	case Doubtful:
		reason := what.After(fmt.Sprintf("only in %d of %d runs, which is too few to tell from chance: ", len(found.Shown), found.Runs)).
			Advising("Run it again on a quiet machine, or with a longer --timeout.")
		return Finding{Bug: Bug{Verdict: verdict.Inconclusive, Reason: reason}, Tally: found.Tally, Typical: found.Typical}, Plan{}
	case Accident:
		e.runs = slices.DeleteFunc(slices.Clone(e.runs), func(run *Run) bool { return run == found.Typical })
		rest, plan := e.classify()
		rest.Notes = append(rest.Notes, RunLeftOut{found.Runs, what})
		return rest, plan
	case Established:
	}
	// Junk that a compiler leaves in its code can be the same twice by chance, and the flag would be blamed for it.
	const compilationsOfAWrongBaseline = 4
	baseline := found.Typical.Baseline
	baselineIsWrong := found.Verdict == verdict.WrongCode && baseline.Corroborated && baseline.Written.Refuses(baseline.Stdout)
	if baselineIsWrong && !found.Varies && found.Runs < compilationsOfAWrongBaseline {
		return Finding{}, Plan{Repeat: true, Afresh: true}
	}
	return found, Plan{}
}

// baselineVaries reports whether the baseline has disagreed with itself.
func (e evidence) baselineVaries() bool {
	var first *outcome.Outcome
	for _, run := range e.runs {
		if !run.Baseline.Succeeded() {
			continue
		}
		if first == nil {
			first = &run.Baseline
		}
		_, changed := perturbations(run.Baseline, e.Tolerance)
		if slices.Contains(changed, outcome.Again) || e.Tolerance.Differ(first.Stdout, run.Baseline.Stdout) {
			return true
		}
	}
	return false
}
