package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// remarks returns what a maintainer should know beside an explanation, and what only the reporter should.
func (s subject) remarks(x Explanation, needed neededPasses) (remarks, advice []string) {
	remarks = []string{s.onSuspects(x, needed.minimal), s.onPreparing(x), s.onCause(x)}
	if needed.replaced != "" {
		remarks = append(remarks, fmt.Sprintf("It was found with %s, a test pass, and -canonicalize shows the same.", needed.replaced))
	}
	for _, suspect := range x.Suspects {
		if name, _, _ := strings.Cut(suspect, "="); (pipeline.Pass{Name: name}).IsForTests() {
			remarks = append(remarks, name+" is a test pass, which maintainers do not hold to the standard of others.")
			advice = append(advice, "Report the bug with another pass if you can.")
		}
	}
	d := s.diagnosis
	if s.Verdict == verdict.WrongCode && !d.Varies && d.Variant.Sanitized.Fault == nil &&
		output.WithinRounding(d.Baseline.Stdout, d.Variant.Stdout) {
		remarks = append(remarks, "The outputs differ only within rounding, which a pass may be allowed to change.")
		advice = append(advice, "--rtol ignores such differences.")
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }), advice
}

func (x Explanation) suspectNames() string { return strings.Join(x.Suspects, " and ") }

// onSuspects says why there are several, or is empty.
func (s subject) onSuspects(x Explanation, minimal bool) string {
	switch {
	case len(x.Suspects) <= 1:
		return ""
	case s.betweenToolchains():
		return fmt.Sprintf("The toolchains differ in at least one of the passes %s.", x.suspectNames())
	case minimal:
		return fmt.Sprintf("The passes %s matter only together.", x.suspectNames())
	}
	return "No shorter pipeline could be confirmed, so some of these passes may be needless."
}

// onPreparing says why other passes come before the suspects, or is empty.
func (s subject) onPreparing(x Explanation) string {
	passes := strings.Join(x.Preparing, " ")
	switch {
	case passes == "":
		return ""
	case len(s.Flags) > 0 && s.Request.Baseline.Empty():
		return fmt.Sprintf("The bug is not shown on the program as it stands: %s is given the IR after %s.", x.suspectNames(), passes)
	}
	return fmt.Sprintf("Running %s only prepares the IR for %s.", passes, x.suspectNames())
}

// onCause says how the suspects bear on the fault, or is empty if they simply are it.
func (s subject) onCause(x Explanation) string {
	switch d := s.diagnosis; {
	case x.Rewrite != nil:
		return onRewrite(x)
	case d.Baseline.Sanitized.Fault != nil && d.Variant.Sanitized.Fault != nil:
		return fmt.Sprintf("Both sides introduce undefined behaviour, so %s may only make it show.", x.suspectNames())
	case x.Folding:
		return onFolding(x)
	}
	return ""
}

func onRewrite(x Explanation) string {
	switch r := x.Rewrite; {
	case r.Scheduled:
		return "The schedule is a part of the program, and may itself ask for something that changes the result."
	case r.Lowered:
		return "The IR could only be run through a plain lowering, so this rewrite may only trigger a fault in that."
	case r.OutOfOrder:
		return fmt.Sprintf("The IR that -%s is given cannot be run, so the rewrite is shown on IR from earlier in the pipeline.", r.Pass)
	case len(x.Suspects) > 0 && !x.Suspected(r.Pass) && x.Runs(r.Pass):
		return fmt.Sprintf("The fault is in -%s, and %s only decides whether it shows.", r.Pass, x.suspectNames())
	}
	return ""
}

func onFolding(x Explanation) string {
	flag, ops := x.suspectNames(), cmp.Or(strings.Join(x.Touched, " or "), "an op")
	switch isCanonicalize := flag == "-canonicalize"; {
	case x.WrongSide == BaselineSide && isCanonicalize:
		return "The flag only folds away what the baseline's passes get wrong."
	case x.WrongSide == BaselineSide:
		return fmt.Sprintf("-canonicalize does as well as %s, so the flag only folds away what the baseline's passes get wrong.", flag)
	case isCanonicalize:
		return fmt.Sprintf("The fault is probably in the folding or canonicalization of %s.", ops)
	}
	return fmt.Sprintf("-canonicalize does as well as %s, so the flag is only a trigger: the fault is probably in the folding of %s.",
		flag, ops)
}
