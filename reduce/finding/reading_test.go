package finding

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/setup"
)

func TestOnlyTheRulesOfItsDialectsMakeAProgramDefined(t *testing.T) {
	const but = " finds no undefined behaviour in it, but it was not checked against all rules of its dialects"
	for want, evidence := range map[string]*Evidence{
		"Run as written, the program has no undefined behaviour by the rules of its dialects.": {Passed: []symptom.Check{symptom.Rules}},

		"Interpreting the lowered program" + but + ": a.b has no rule.": {
			Passed:    []symptom.Check{symptom.Interpreter},
			Unchecked: "a.b has no rule",
		},
		"Interpreting a plain lowering of the program" + but + ".":  {Passed: []symptom.Check{symptom.PlainLowering}},
		"Interpreting the lowered program" + but + ".":              nil, // as a result of an old release has it
		"The program could not be checked for undefined behaviour.": {},

		"The program prints the same when it is run again and under -O3, but could not be checked for undefined behaviour.": {
			Passed: []symptom.Check{symptom.Repeated, symptom.Optimized},
		},
	} {
		text, defined := Result{Verdict: verdict.WrongCode, Baseline: &Side{Sanitizer: setup.Clean}, Evidence: evidence}.Definedness()
		assert.Equal(t, want, text)
		assert.Equal(t, evidence != nil && slices.Contains(evidence.Passed, symptom.Rules), defined)
	}
	text, _ := Result{Verdict: verdict.Crash, Baseline: &Side{}, Variant: &Side{Crash: &outcome.Signature{}}}.Definedness()
	assert.Empty(t, text, "a compiler may not crash on an undefined program either")
}

func TestTheExtentOfADifference(t *testing.T) {
	for want, d := range map[string]output.Difference{
		"": {Numbers: 4, Differing: 2, Line: 1, Baseline: "1", Variant: "2"},

		"One of 9 numbers differs, on line 3: 1 against 2.": {
			Numbers:   9,
			Differing: 1,
			Line:      3,
			Baseline:  "1",
			Variant:   "2",
		},
		"2 of 4 numbers differ, the worst at index [0, 1]: 1.5 against -1.5.": {
			Numbers:   4,
			Differing: 2,
			Index:     []int{0, 1},
			Baseline:  "1.5",
			Variant:   "-1.5",
		},
	} {
		assert.Equal(t, want, Result{Difference: &d}.Extent())
	}
}

func TestTheColumnsOfAResult(t *testing.T) {
	with := func(change func(*Result)) Result {
		r := Result{Release: 22, Baseline: &Side{Command: "a", Reach: Runs}, Variant: &Side{Command: "b", Reach: Runs}}
		change(&r)
		return r
	}
	for want, r := range map[string]Result{
		"baseline, variant":        with(func(*Result) {}),
		"MLIR 21, MLIR 22":         with(func(r *Result) { r.BaselineRelease = 21 }),
		"one compilation, another": with(func(r *Result) { r.Baseline.OtherOutput = new("2") }),
		"output":                   with(func(r *Result) { r.Baseline.Reach = Reads }),
	} {
		var headings []string
		for _, column := range r.Columns() {
			headings = append(headings, column.Heading)
		}
		assert.Equal(t, want, strings.Join(headings, ", "))
	}
}

func TestAStoredSignatureIsReadFromItsWords(t *testing.T) {
	for _, want := range []outcome.Signature{{Hang: true}, {Signal: "SIGABRT", Message: "LLVM ERROR: no", Frames: []string{"mlir::f"}}} {
		_, signature := Result{Variant: &Side{Signature: want.String()}}.Crash()
		assert.Equal(t, want, signature)
	}
}

func TestAFlakyBugSaysSo(t *testing.T) {
	r := Result{Verdict: verdict.Crash, Evidence: &Evidence{Runs: 8, Shown: 3}}
	assert.Equal(t, "It is flaky: it showed in 3 of 8 runs.", r.Reliability())
	r.Evidence.Shown = 8
	assert.Empty(t, r.Reliability())
}
