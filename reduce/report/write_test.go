package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

const (
	program = "func.func @main() {\n  %0 = arith.constant dense<1> : vector<2xi32>\n\n  vector.print %0 : vector<2xi32>\n  return\n}\n"
	run     = "mlir-runner -e main -entry-point-result=void"
	good    = "mlir-opt a.mlir -lower-a -lower-b | " + run
	bad     = "mlir-opt a.mlir -cse -lower-a -lower-b | " + run
)

// passCounts tells the two commands above apart, once a report has been read back.
func passCounts(r task.Request) [2]int {
	return [2]int{len(r.Baseline.Passes()), len(r.Variant.Passes())}
}

func wrongCode(right, wrong string) finding.Result {
	return finding.Result{
		Verdict: verdict.WrongCode, Release: 22, Program: program,
		Baseline: &finding.Side{Portable: good, Output: right, Sanitizer: "clean"},
		Variant:  &finding.Side{Portable: bad, Output: wrong, Sanitizer: "clean"},
	}
}

func TestMarkupStaysText(t *testing.T) {
	const hostile = "```\n<b>bold</b></pre>\n$ mlir-opt x.mlir | tee log\n\x1b[31m\x00\xff\u202e````\n"
	r := wrongCode(hostile, "~~~\n")
	r.Program = "// ``` <pre><b>x</b></pre> \x1b\n" + strings.Replace(program, "return", "vector.print str \"```<b>\x07\"\n  return", 1)
	r.Explanation = &explain.Explanation{Suspects: []string{"-cse"}, WrongSide: "variant", Evidence: []string{"<b>x</b> `\n# @someone"}}
	text := Markdown(r)
	assert.NotRegexp(t, "[\x00-\x08\x0b-\x1f\u202e\ufffd]", text)

	var page strings.Builder
	require.NoError(t, goldmark.Convert([]byte(text), &page))
	assert.NotContains(t, page.String(), "raw HTML omitted")
	assert.Equal(t, 5, strings.Count(page.String(), "<pre>"))

	back, err := issue.Read(text, task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, [2]int{2, 3}, passCounts(back))
	assert.Contains(t, back.Program, "str \"```<b>\\07\"")
}

func TestMarkdownNamesNoLocalPath(t *testing.T) {
	r := wrongCode("1\n", "")
	r.Input, r.Opt = "secret dir/in.mlir", "/secret/bin/mlir-opt"
	r.Program = "\n\n// from /secret/a.py\nfunc.func @main() {\n  return loc(\"/secret/a.py\":1:1)\n}\n"
	r.Variant.Output = "/secret/printed.txt\n"
	r.Variant.Failure = "mlir-opt (stage 1) was killed:\n    secret out/b.mlir:5:3: error: no\n    mlir-opt: " +
		"/secret/mlir/lib/IR/A.cpp:7: Assertion\n" +
		"    in /secret/libmlir_runner_utils.so"
	r.Variant.Fault = &setup.Fault{Line: 5, Column: 3, Message: "my secret/b.mlir:5:3: a.b overflows; the result is printed at line 6"}
	r.Explanation = &explain.Explanation{Evidence: []string{"In the variant " + r.Variant.Fault.Message + "."}}
	r.Notes = []string{"See /secret/x."}
	text := Markdown(r)
	assert.NotContains(t, text, "secret")
	for _, want := range []string{"bug.mlir:3:3: error", "at line 4", "mlir/lib/IR/A.cpp:7", "$MLIR_LIB/libmlir_runner_utils.so"} {
		assert.Contains(t, text, want)
	}
}

func TestSidesSurviveTheRoundTrip(t *testing.T) {
	r := wrongCode("1\n", "2\n")
	r.Baseline, r.Variant = r.Variant, r.Baseline
	back, err := issue.Read(Markdown(r), task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, [2]int{3, 2}, passCounts(back))
}

func TestLongOutputsAreShownWhereTheyDiffer(t *testing.T) {
	for _, same := range []string{strings.Repeat("0\n", 20000), strings.Repeat("0, ", 20000)} {
		text := Markdown(wrongCode(same+"123\n"+same, same+"456\n"+same))
		assert.Less(t, len(text), 4000)
		assert.Contains(t, text, "123")
		assert.Contains(t, text, "456")
	}
}

func TestChecksAcceptOnlyTheRightOutput(t *testing.T) {
	tool := ""
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if found, _ := filepath.Glob(filepath.Join(dir, "FileCheck*")); len(found) > 0 {
			tool = found[0]
		}
	}
	if tool == "" {
		examples.Missing(t, "FileCheck")
	}
	const header = "Unranked Memref base@ = ADDR rank = 2 offset = 0 sizes = [1, 2] strides = [2, 1] data = \n"
	for _, right := range []string{
		"", "1\n", "1\n\n \n2", header + "[[1,   2]]\n", "{{.*}} [[X:a]] {{{\n", "RUN: x CHECK-NOT: [[1 END.\n", "[\x00, \xff, é]\n",
	} {
		r := wrongCode(right, "other\n")
		r.Program = "// RUN: false\n// CHECK: never\nvector.print str \"CHECK: never\"\n"
		test, err := Lit(r)
		require.NoError(t, err)
		runLines, rest, _ := strings.Cut(test, "\n\n")
		assert.NotRegexp(t, `RUN:|END\.`, rest)
		file := filepath.Join(t.TempDir(), "test.mlir")
		require.NoError(t, os.WriteFile(file, []byte(test), 0o600))
		accepts := func(output string) bool {
			_, options, _ := strings.Cut(runLines, "FileCheck %s")
			cmd := exec.CommandContext(t.Context(), tool, append(strings.Fields(options), file)...)
			cmd.Stdin = strings.NewReader(strings.NewReplacer("ADDR", "0x55aa", "offset = 0", "offset = 4").Replace(output))
			return cmd.Run() == nil
		}
		assert.True(t, accepts(right), test)
		for _, wrong := range []string{
			"", "-" + right, "7\n" + right, right + "\n7\n", strings.Replace(right, "1", "11", 1), strings.Replace(right, "{{.*}}", "x", 1),
		} {
			assert.Equal(t, wrong == right, accepts(wrong), "%q under\n%s", wrong, test)
		}
	}
}

func TestLitRunsTheWrongSide(t *testing.T) {
	r := wrongCode("1\n", "2\n")
	r.Explanation = &explain.Explanation{WrongSide: "baseline"}
	test, err := Lit(r)
	require.NoError(t, err)
	assert.NotContains(t, test, "-cse")
	assert.Contains(t, test, "// CHECK: 2\n")
}

func TestLitSaysWhyThereIsNoTest(t *testing.T) {
	for want, r := range map[string]finding.Result{
		"undefined behaviour": {Verdict: verdict.UndefinedInput},
		"no miscompile":       {Verdict: verdict.NotReproduced},
		"unprintable":         wrongCode("[\x01]\n", "[\x02]\n"),
	} {
		_, err := Lit(r)
		assert.ErrorContains(t, err, want)
		assert.NotEmpty(t, Markdown(r))
	}
}

func TestAReportFitsTheTracker(t *testing.T) {
	huge := strings.Repeat("// a line\n", 10_000)
	junk := strings.Repeat(strings.Repeat("\x01", 400)+"\n", 40)
	for lost, change := range map[string]func(*finding.Result){
		"After the pass": func(r *finding.Result) { r.Explanation = &explain.Explanation{Before: program, After: huge} },
		"Output:": func(r *finding.Result) {
			r.Baseline.Output = junk
			r.Variant.Output = "1" + junk
		},
		"```mlir": func(r *finding.Result) { r.Program += huge },
		"```sh":   func(r *finding.Result) { r.Variant.Portable += " -e=" + strings.Repeat("x", 70_000) },
	} {
		r := wrongCode("1\n", "2\n")
		change(&r)
		text := Markdown(r)
		assert.Less(t, len(text), 65536, lost)
		assert.NotContains(t, text, lost)
		assert.Contains(t, text, "prints different results")
	}
}

func TestAReportClaimsOnlyWhatWasChecked(t *testing.T) {
	r := wrongCode("1\n", "2\n")
	r.Evidence = &finding.Evidence{Runs: 8, Shown: 7, Passed: []symptom.Check{symptom.Repeated, symptom.DirtyHeap}}
	text := Markdown(r)
	assert.Contains(t, text, "showed in 7 of 8 runs")
	assert.Contains(t, text, "MALLOC_PERTURB_")
	for _, claim := range []string{"O3", "finds no undefined", "cut short"} {
		assert.NotContains(t, text, claim)
	}
}
