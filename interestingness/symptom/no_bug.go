package symptom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// withoutBug tells a program that was tried and is fine from one that could not be checked.
func (e evidence) withoutBug() (Finding, Plan) {
	// A side that fails only sometimes has been tried by the run in which it does not.
	run := e.runs[max(0, slices.IndexFunc(e.runs, func(r *Run) bool { return r.Baseline.OK() && r.Variant.OK() }))]
	found := describe(run)
	if reason, hopeless := e.whyNothingCanBeTold(run, found.Verdict); hopeless {
		found.Verdict = verdict.Inconclusive
		found.Reason = reason
		found.Hopeless = true
	} else if len(e.runs) < runsToDismiss(run) {
		return Finding{}, Plan{Repeat: true, Afresh: true}
	} else if i := slices.IndexFunc(e.runs, e.differsIn); i >= 0 {
		found.Verdict, found.Reason, found.Typical = verdict.Inconclusive, unexplainedDifference(e.runs[i].Baseline), e.runs[i]
	}
	found.Runs = len(e.runs)
	if e.Diagnostic != nil && refuses(run.Variant) && !e.Diagnostic.MatchString(run.Variant.Stderr) {
		found.Verdict = verdict.NotReproduced
		found.Reason = verdict.Failing("no error matches --diagnostic: ", run.Variant.Outcome).Advising(e.count())
	} else if found.Verdict == verdict.NotReproduced {
		found.Reason.Summary += " " + e.count()
		found.Notes = sharedFaults(run)
	}
	return found, Plan{}
}

func (e evidence) count() string {
	if slices.ContainsFunc(e.runs, func(r *Run) bool { return r.notRun }) {
		return fmt.Sprintf("(compiled %d times)", len(e.runs))
	}
	return fmt.Sprintf("(%d runs)", len(e.runs))
}

// whyNothingCanBeTold reports whether the program itself is in the way of a verdict.
func (e evidence) whyNothingCanBeTold(run *Run, otherwise verdict.Kind) (verdict.Reason, bool) {
	if e.baselineVaries() {
		return verdict.Because("the baseline's output changes from run to run, so the sides cannot be compared").
			Advising("Take out of the program what depends on an address, a clock or memory that it never wrote."), true
	}
	if reason, undecided := e.undecidedDifference(run); undecided {
		return reason, true
	}
	reason, may := mayBeUndefined(run.Baseline)
	return reason, may && (otherwise != verdict.NotReproduced || e.differsIn(run))
}

// mayBeUndefined reports whether nothing that the program does can be held against the compiler, and why.
func mayBeUndefined(baseline outcome.Outcome) (verdict.Reason, bool) {
	const what = "the program may have undefined behaviour: "
	if promise := baseline.Written.UncheckedPromise; promise != "" {
		return verdict.Reason{Summary: what + promise, Advice: "Take that out to see whether the difference needs it."}, true
	}
	fault := baseline.Fault()
	if fault == nil {
		return verdict.Reason{}, false
	}
	why := cmp.Or(baseline.Written.Reason, "the rules do not speak of that")
	return verdict.Because(what+"what the baseline makes of line %d %s", fault.At.Line, fault.What).
		Advising("Whether the program or its lowering is the cause is not known, since " + why + "."), true
}

func (e evidence) differsIn(run *Run) bool {
	_, differ := differenceIn(e.Tolerance, run)
	return differ
}

// unexplainedDifference is the reason for outputs that differ although every detector has declined.
func unexplainedDifference(baseline outcome.Outcome) verdict.Reason {
	reason := verdict.Because("the outputs differ, but it is not known whether the program or the compiler is the cause")
	if condition := cutShort(baseline); condition != "" {
		return reason.Advising(fmt.Sprintf("The baseline %s %s.", baseline.Perturbed[condition].Ending(), changes[condition]))
	}
	if baseline.Interpreted.Status == sanitize.Aborted {
		return reason.Advising("In the interpreter the baseline ends itself (" + baseline.Interpreted.Reason + ").")
	}
	return reason
}

// Dismiss describes a single run in which nothing crashes or differs. That is enough only for commands that are a guess.
func Dismiss(run *Run, tolerance output.Tolerance) (Finding, bool) {
	_, differ := differenceIn(tolerance, run)
	return describe(run), !differ && run.Baseline.Problem != outcome.Crashed && run.Variant.Problem != outcome.Crashed &&
		!refuses(run.Variant)
}

// runsToDismiss is how many runs like this one it takes to say that there is no bug to be seen.
func runsToDismiss(run *Run) int {
	baseline, variant := run.Baseline, run.Variant
	switch {
	case baseline.Crash.Hang && variant.Crash.Hang, unusable(baseline), unusable(variant):
		return 1
	case baseline.OK() && variant.OK():
		return 4 // the bug may be flaky, and garbage may be the right answer by chance
	}
	return 2
}

func unusable(o outcome.Outcome) bool {
	return o.Problem == outcome.MissingPass || o.Problem == outcome.MissingFile
}

func describe(run *Run) Finding {
	baseline, variant := run.Baseline, run.Variant
	found := Finding{Bug: Bug{Verdict: verdict.Inconclusive}, Tally: Tally{Runs: 1}, Typical: run}
	switch {
	case unusable(baseline):
		found.Reason, found.Unusable = failure(Baseline, baseline), true
	case unusable(variant):
		found.Reason, found.Unusable = failure(Variant, variant), true
	case baseline.Crash.Hang && variant.Crash.Hang:
		found.Hopeless = true
		found.Reason = verdict.Failing("neither side ends: ", baseline.Outcome).
			Advising("If it is only slow, raise --timeout. If a pass of both never ends, give that one command with --variant.")
	case baseline.Problem == outcome.Crashed && variant.Problem == outcome.Crashed:
		found.Hopeless = true
		found.Reason = verdict.Failing("both sides fail when they are run: ", baseline.Outcome).Advising(whyItMayTrap(baseline))
	case !baseline.OK():
		found.Reason = failure(Baseline, baseline)
	case variant.Problem == outcome.Crashed && !baseline.Ran:
		found.Hopeless = true
		found.Reason = failure(Variant, variant)
		found.Reason.Advice = strings.TrimSpace(found.Reason.Advice + " " + whyItMayTrap(baseline))
	case !variant.OK():
		found.Reason = failure(Variant, variant)
	default:
		found.Verdict, found.Reason = verdict.NotReproduced, verdict.Reason{Summary: agreement(baseline, variant)}
	}
	return found
}

// agreement says what two sides that both end well have shown.
func agreement(baseline, variant outcome.Outcome) string {
	switch {
	case baseline.Ran && variant.Ran && (output.Tolerance{}).Differ(baseline.Stdout, variant.Stdout):
		return "the outputs differ by no more than the tolerance"
	case baseline.Ran && variant.Ran:
		return "both sides print the same output"
	case baseline.Made != nil && variant.Made != nil && JudgeStep(*baseline.Made, *variant.Made, output.Tolerance{}) == eval.Legal:
		return "nothing crashes, and run as written the IR that the commands make does the same"
	case !baseline.Ran && !variant.Ran:
		return "nothing crashes, and the commands do not run the program"
	case variant.Verbatim() && baseline.Written.Accepts(variant.Stdout):
		return "the command prints what the program does when it is run as written"
	}
	return "nothing crashes, and only one command runs the program, so there is no output to compare with"
}

func failureIn(side Role, o outcome.Outcome) verdict.Reason {
	return verdict.Failing(fmt.Sprintf("in the %s, ", side), o.Outcome)
}

func failure(side Role, o outcome.Outcome) verdict.Reason {
	return failureIn(side, o).Advising(adviceOn(o))
}

func adviceOn(o outcome.Outcome) string {
	switch {
	case o.Problem == outcome.MissingPass:
		return "This toolchain does not have that pass or option, or the pipeline must nest it in another way."
	case o.Problem == outcome.MissingFile:
		return "A tool or a library is missing; the runner takes its libraries from -shared-libs."
	case o.LeftUnlowered():
		return "The passes leave an op that is not in the LLVM dialect; add the pass that lowers it."
	case o.Stage > 0 && o.Culprit != nil && o.Culprit.Index < 0:
		return "That tool does not read what the stage before it prints; it may lack a dialect, " +
			"or an option such as -allow-unregistered-dialect."
	case strings.Contains(o.Stderr, "resource does not exist"):
		return "A dense_resource has no data in the file, so the program cannot be run; print it again without eliding its constants."
	case o.Crash.Hang:
		return "The other side takes nearly as long; raise --timeout."
	case o.Problem == outcome.Crashed:
		return ""
	}
	return "There is nothing to judge until that command gets through."
}

func whyItMayTrap(baseline outcome.Outcome) string {
	for _, interpreted := range []sanitize.Result{baseline.Interpreted, baseline.Reference} {
		if interpreted.Status == sanitize.Aborted {
			return "The program ends itself (" + interpreted.Reason + "); take that out to compare what it prints."
		}
	}
	return "It is not known whether the program or the compiler is the cause. A --baseline under which it runs to the end would tell."
}
