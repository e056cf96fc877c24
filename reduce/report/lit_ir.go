package report

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/filecheck"
	"mlir-reduce-diff/reduce/internal/localpath"
)

// LitIR returns a regression test of the kind that goes with a fix in llvm-project: one function, one pass, and a few checks on the IR.
// It fails while the bug is there.
func LitIR(r finding.Result) (string, error) {
	x := r.Explanation
	switch {
	case !r.Verdict.IsBug():
		return "", errors.New("there is no miscompile or crash to test for")
	case x == nil || x.Isolated == nil && x.SuspectCommand == "":
		return "", errors.New("no pass has been shown to be at fault")
	case x.Isolated != nil:
		return wrongCodeTest(*x)
	case r.Verdict == verdict.WrongCode || r.ProgramDies():
		return "", errors.New("no run as written shows that one pass gets one function wrong; --lit needs none")
	}
	return failureTest(r)
}

// publicFunction passes over private ones, which a pass is free to erase, and leaves out the dialect, which a lowering changes.
var publicFunction = regexp.MustCompile(`(?m)^\s*[\w.]+\.(func @[\w$.]+)\(`)

func wrongCodeTest(x explain.Explanation) (string, error) {
	isolated := x.Isolated
	function := isolated.Function
	var checks []filecheck.Directive
	var source string
	if isolated.Right != "" {
		checks = filecheck.Expecting(function, isolated.Right, isolated.After)
		source = "The checks have the value that is right."
		if isolated.RightRelease != 0 {
			source = fmt.Sprintf("The CHECK lines are the output of MLIR %d.", isolated.RightRelease)
		}
	}
	if checks == nil {
		checks = filecheck.Keeping(function, x.Rewrite.Op, isolated.Before, isolated.After)
		source = "The checks ask only that this rewrite does not happen."
	}
	if checks == nil {
		return "", errors.New("no CHECK line tells the wrong IR from the right one")
	}
	var lines []string
	for _, check := range checks {
		lines = append(lines, check.String())
	}
	comment := fmt.Sprintf("This must not be miscompiled by %s. %s", x.Rewrite, source)
	return irTest(isolated.Command, 0, comment, lines, isolated.Before)
}

// failureTest asks only that the pass ends well.
func failureTest(r finding.Result) (string, error) {
	x := r.Explanation
	check := "CHECK: module"
	if match := publicFunction.FindStringSubmatch(x.Before); match != nil {
		check = "CHECK-LABEL: " + match[1]
	}
	limit := 0
	if crashed, crash := r.Crash(); crash.Hang {
		limit = secondsForHang(crashed)
	}
	comment := fmt.Sprintf("%s must end well on this, and leave valid IR.", strings.Join(x.Suspects, " "))
	return irTest(x.SuspectCommand, limit, comment, []string{check}, explain.WithoutModule(x.Before))
}

// irTest puts a test together. A limit, in seconds, is for a pass that may hang.
func irTest(portable string, limit int, comment string, checks []string, program string) (string, error) {
	command, err := pipeline.ParsePlain(portable)
	if err != nil || command.Translates() {
		return "", errors.New("the fault is in no pass of an *-opt")
	}
	var test strings.Builder
	test.WriteString(runLine(shellForLit(command, limit) + " | FileCheck %s"))
	test.WriteString("\n// " + strings.ReplaceAll(visible(comment), ". The", ".\n// The") + "\n\n")
	for _, check := range checks {
		test.WriteString("// " + check + "\n")
	}
	test.WriteString(withoutDirectives(printable(localpath.Locations(program))))
	return test.String(), nil
}
