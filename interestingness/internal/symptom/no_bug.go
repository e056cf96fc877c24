package symptom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
)

// withoutBug tells a program that was tried and is fine from one that could not be checked.
func (e evidence) withoutBug() (Finding, Plan) {
	// A side that fails only sometimes has been tried by the run in which it does not.
	run := e.runs[max(0, slices.IndexFunc(e.runs, func(r *Run) bool { return r.Baseline.OK() && r.Variant.OK() }))]
	found := describe(run)
	if e.baselineVaries() {
		found.Verdict, found.Hopeless = Inconclusive, true
		found.Reason = "the baseline's output changes from run to run, so the sides cannot be compared\n" +
			"  Take out of the program what depends on an address, a clock or memory that it never wrote."
	} else if reason := e.undecidedDifference(run); reason != "" {
		found.Verdict, found.Reason, found.Hopeless = Inconclusive, reason, true
	} else if reason := mayBeUndefined(run.Baseline); reason != "" && (found.Verdict != NotReproduced || e.differsIn(run)) {
		found.Verdict, found.Reason, found.Hopeless = Inconclusive, reason, true
	} else if len(e.runs) < runsToDismiss(run) {
		return Finding{}, Plan{Repeat: true, Afresh: true}
	} else if i := slices.IndexFunc(e.runs, e.differsIn); i >= 0 {
		found.Verdict, found.Reason, found.Typical = Inconclusive, unexplainedDifference(e.runs[i].Baseline), e.runs[i]
	}
	if e.Diagnostic != nil && refuses(run.Variant) && !e.Diagnostic.MatchString(run.Variant.Stderr) {
		found.Verdict, found.Reason = NotReproduced, "no error matches --diagnostic: "+run.Variant.Failure()+"\n "
	}
	if found.Runs = len(e.runs); found.Verdict == NotReproduced {
		count := " (%d runs)"
		if slices.ContainsFunc(e.runs, func(r *Run) bool { return r.notRun }) {
			count = " (compiled %d times)"
		}
		found.Reason += fmt.Sprintf(count, found.Runs)
		found.Notes = sharedFaults(run)
	}
	return found, Plan{}
}

// mayBeUndefined returns why nothing that the program does can be held against the compiler, or "".
func mayBeUndefined(baseline outcome.Outcome) string {
	const what = "the program may have undefined behaviour: "
	if promise := baseline.Written.UncheckedPromise; promise != "" {
		return what + promise + "\n  Take that out to see whether the difference needs it."
	}
	if fault := baseline.Fault(); fault != nil {
		return fmt.Sprintf("%swhat the baseline makes of line %d %s\n  Whether the program or its lowering is the cause is not known, since %s.",
			what, fault.At.Line, fault.What, cmp.Or(baseline.Written.Reason, "the rules do not speak of that"))
	}
	return ""
}

func (e evidence) differsIn(run *Run) bool {
	_, differ := differenceIn(e.Tolerance, run)
	return differ
}

// unexplainedDifference is the reason for outputs that differ although every detector has declined.
func unexplainedDifference(baseline outcome.Outcome) string {
	const reason = "the outputs differ, but it is not known whether the program or the compiler is the cause"
	if condition := cutShort(baseline); condition != "" {
		return fmt.Sprintf("%s\n  The baseline %s %s.", reason, baseline.Perturbed[condition].Ending(), changes[condition])
	}
	if baseline.Interpreted.Status == sanitize.Aborted {
		return reason + "\n  In the interpreter the baseline ends itself (" + baseline.Interpreted.Reason + ")."
	}
	return reason
}

// Dismiss describes a single run in which nothing crashes or differs. That is enough only for commands that are a guess.
func Dismiss(run *Run, tolerance outcome.Tolerance) (Finding, bool) {
	_, differ := differenceIn(tolerance, run)
	return describe(run), !differ && run.Baseline.Problem != outcome.Crashed && run.Variant.Problem != outcome.Crashed && !refuses(run.Variant)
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
	found := Finding{Bug: Bug{Verdict: Inconclusive}, Tally: Tally{Runs: 1}, Typical: run}
	switch {
	case unusable(baseline):
		found.Reason, found.Unusable = failure(Baseline, baseline), true
	case unusable(variant):
		found.Reason, found.Unusable = failure(Variant, variant), true
	case baseline.Crash.Hang && variant.Crash.Hang:
		found.Reason, found.Hopeless = "neither side ends: "+baseline.Failure()+"\n  If it is only slow, raise --timeout. If a pass of both never ends, give that one command with --variant.", true
	case baseline.Problem == outcome.Crashed && variant.Problem == outcome.Crashed:
		found.Reason, found.Hopeless = "both sides fail when they are run: "+baseline.Failure()+whyItMayTrap(baseline), true
	case !baseline.OK():
		found.Reason = failure(Baseline, baseline)
	case variant.Problem == outcome.Crashed && !baseline.Ran:
		found.Reason, found.Hopeless = failure(Variant, variant)+whyItMayTrap(baseline), true
	case !variant.OK():
		found.Reason = failure(Variant, variant)
	case !baseline.Ran && !variant.Ran:
		found.Verdict, found.Reason = NotReproduced, "nothing crashes, and the commands do not run the program"
	case !baseline.Ran && variant.Lowered != "" && baseline.Written.Accepts(variant.Stdout):
		found.Verdict, found.Reason = NotReproduced, "the command prints what the program does when it is run as written"
	case !baseline.Ran || !variant.Ran:
		found.Verdict, found.Reason = NotReproduced, "nothing crashes, and only one command runs the program, so there is no output to compare with"
	default:
		found.Verdict, found.Reason = NotReproduced, "both sides print the same output"
	}
	return found
}

func failure(side Role, o outcome.Outcome) string {
	reason := fmt.Sprintf("in the %s, %s", side, o.Failure())
	switch {
	case o.Problem == outcome.MissingPass:
		return reason + "\n  This toolchain does not have that pass or option, or the pipeline must nest it in another way."
	case o.Problem == outcome.MissingFile:
		return reason + "\n  A tool or a library is missing; the runner takes its libraries from -shared-libs."
	case o.Ran && strings.Contains(o.Stderr, "could not parse the input IR"):
		return reason + "\n  The passes leave an op that is not in the LLVM dialect; add the pass that lowers it."
	case o.Stage > 0 && o.Culprit != nil && o.Culprit.Index < 0:
		return reason + "\n  That tool does not read what the stage before it prints; it may lack a dialect, or an option such as -allow-unregistered-dialect."
	case strings.Contains(o.Stderr, "resource does not exist"):
		return reason + "\n  A dense_resource has no data in the file, so the program cannot be run; print it again without eliding its constants."
	case o.Crash.Hang:
		return reason + "\n  The other side takes nearly as long; raise --timeout."
	case o.Problem == outcome.Crashed:
		return reason
	}
	return reason + "\n  There is nothing to judge until that command gets through."
}

func whyItMayTrap(baseline outcome.Outcome) string {
	for _, interpreted := range []sanitize.Result{baseline.Interpreted, baseline.Reference} {
		if interpreted.Status == sanitize.Aborted {
			return "\n  The program ends itself (" + interpreted.Reason + "); take that out to compare what it prints."
		}
	}
	return "\n  It is not known whether the program or the compiler is the cause. A --baseline under which it runs to the end would tell."
}
