package symptom

import (
	"fmt"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
)

// passFailure is a pass that gives an error on a valid program, or leaves IR that does not verify.
type passFailure struct {
	culprit pipeline.Culprit
	// The error has this message, unless it only has to match a pattern. A pass may also fail with no message.
	message string
	pattern *regexp.Regexp
}

func detectPassFailure(e evidence, run *Run, badSide Role) (Bug, bool) {
	good, bad := run.Sides(badSide)
	if !refuses(*bad) || bad.Culprit == nil || bad.Culprit.Index < 0 {
		return Bug{}, false
	}
	if len(e.Named) > 0 && !slices.ContainsFunc(e.Named, bad.Culprit.Same) {
		return Bug{}, false
	}
	s := passFailure{*bad.Culprit, outcome.Diagnostic(bad.Stderr), e.Diagnostic}
	bug := Bug{
		Symptom: s, OnOtherBuilds: passFailure{s.culprit, "", regexp.MustCompile("")},
		Verdict: verdict.InvalidIR, Bad: badSide, Compiling: true,
		Reason: verdict.Failing(fmt.Sprintf("the IR after -%s does not verify: ", s.culprit.Name), bad.Outcome),
		Blame:  "The program verifies, and the IR after the pass does not.",
	}
	if s.culprit.Name == "" {
		bug.Verdict, bug.Reason = verdict.CompileError, verdict.Failing("a pass fails or leaves IR that does not verify: ", bad.Outcome)
		bug.Blame = "The program verifies, and the command fails on it."
	} else if !s.culprit.LeavesInvalidIR {
		bug.Verdict, bug.Reason = verdict.CompileError, verdict.Failing(fmt.Sprintf("-%s fails: ", s.culprit.Name), bad.Outcome)
		bug.Blame = "The program verifies, and the pass fails on it. Whether it is meant to take such a program was not checked."
	}
	// An error that both commands give says that they do not suit the program, and not what the difference between them does.
	return bug, s.culprit.LeavesInvalidIR || !s.Match(*bad, *good).Yes()
}

// refuses reports whether a side's passes end in an error.
func refuses(o outcome.Outcome) bool {
	return !o.Ran && (o.Problem == outcome.Failed || o.Problem == outcome.RejectedInput)
}

func (s passFailure) Match(_, bad outcome.Outcome) Answer {
	if need := bad.Lacks(outcome.Compile); need != 0 {
		return Answer{Bad: need}
	}
	if !refuses(bad) || !s.gives(bad.Stderr) {
		return no
	}
	if need := bad.Lacks(outcome.Locate); need != 0 {
		return Answer{Bad: need}
	}
	return yesIf(bad.Culprit != nil && bad.Culprit.Name == s.culprit.Name && bad.Culprit.LeavesInvalidIR == s.culprit.LeavesInvalidIR)
}

func (s passFailure) gives(stderr string) bool {
	if s.pattern != nil {
		return s.pattern.MatchString(stderr)
	}
	messages := outcome.Diagnostics(stderr)
	return slices.Contains(messages, s.message) || s.message == "" && len(messages) == 0
}
