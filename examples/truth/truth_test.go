// Package truth_test holds the product's verdicts against trials whose truth is known without it.
package truth_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sourcegraph/conc/iter"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/task"
)

// rightVerdicts has those that are true of each truth. Inconclusive is neither true nor false.
var rightVerdicts = map[truth][]verdict.Kind{
	miscompiled: {verdict.WrongCode},
	legal:       {verdict.NotReproduced, verdict.AllowedDifference},
	undefined:   {verdict.UndefinedInput},
}

// judged is a trial with the product's answer.
type judged struct {
	trial
	number int
	finding.Result
}

func (j judged) inconclusive() bool { return j.Verdict == verdict.Inconclusive }

func (j judged) isFalse() bool {
	return !j.inconclusive() && !slices.Contains(rightVerdicts[j.truth], j.Verdict) || j.blamesOther()
}

// hasCause reports whether the trial was explained, and it is known what the explanation should say.
func (j judged) hasCause() bool { return j.cause != cause{} && j.Verdict == verdict.WrongCode }

// named returns what the explanation blames. It is empty as far as that names nothing.
func (j judged) named() cause {
	if j.Explanation == nil || j.Explanation.Rewrite == nil {
		return cause{}
	}
	return cause{j.Explanation.Rewrite.Pass, j.Explanation.Rewrite.Op}
}

func (j judged) namesOp() bool { return j.hasCause() && j.named() == j.cause }

func (j judged) blamesOther() bool {
	if !j.hasCause() || j.Explanation == nil {
		return false
	}
	suspectsOthers := len(j.Explanation.Suspects) > 0 && !j.Explanation.Suspected(j.cause.pass)
	return suspectsOthers || !slices.Contains([]cause{{}, {pass: j.cause.pass}, j.cause}, j.named())
}

func judge(tb testing.TB, t trial, toolchains []toolchain.Toolchain) finding.Result {
	var err error
	request := task.Request{Name: file, Program: t.program}
	if t.flag != "" {
		request.Flags, err = pipeline.ParseFlags(t.flag)
	} else if request.Variant, err = compilers.Parse(t.variant, file); err == nil && t.baseline != "" {
		request.Baseline, err = compilers.Parse(t.baseline, file)
	}
	require.NoError(tb, err)
	var steps []task.Step
	if t.cause != (cause{}) {
		steps = append(steps, task.Explaining)
	}
	options := task.Options{Pool: toolchain.NewPool(1), Toolchains: toolchains, Brief: true}
	result, err := finding.Run(tb.Context(), request, options, steps...)
	if err != nil {
		return finding.Result{Verdict: "error", Reason: err.Error()}
	}
	return result
}

// runTrials makes each from its own number, so that one can be made again alone.
func runTrials(tb testing.TB, seed uint64, numbers []int) []judged {
	toolchains := map[int][]toolchain.Toolchain{}
	for release := 19; release <= 22; release++ {
		found, err := compilers.FindToolchains(tb.Context(), toolchain.NewPool(1), []string{examples.Prefix(tb, release)})
		require.NoError(tb, err)
		toolchains[release] = found
	}
	return iter.Mapper[int, judged]{MaxGoroutines: runtime.NumCPU()}.Map(numbers, func(number *int) judged {
		t := maker{tb, rand.New(rand.NewPCG(seed, uint64(*number)))}.next()
		return judged{t, *number, judge(tb, t, toolchains[t.release])}
	})
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func TestNoVerdictIsFalse(t *testing.T) {
	const trials, mostInconclusive = 30, 3
	all := runTrials(t, 1, upTo(trials))
	for _, j := range all {
		assert.False(t, j.isFalse(), "trial %d is %s %v: %s\n%s", j.number, j.Verdict, j.named(), j.Reason, j.trial)
	}
	assert.LessOrEqual(t, count(all, judged.inconclusive), mostInconclusive)
}

func count(all []judged, test func(judged) bool) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(j judged) bool { return !test(j) }))
}

func setting(b *testing.B, name string) int {
	value, err := strconv.Atoi(os.Getenv(name))
	require.NoError(b, err, "%s must be a number; make bench-truth sets it", name)
	return value
}

// BenchmarkTruth prints verdicts against truth, and keeps the trials that are false or inconclusive in bin/truth.
func BenchmarkTruth(b *testing.B) {
	seed, numbers := setting(b, "SEED"), upTo(setting(b, "TRIALS"))
	if only := os.Getenv("ONLY"); only != "" {
		numbers = nil
		for field := range strings.FieldsSeq(only) {
			number, err := strconv.Atoi(field)
			require.NoError(b, err)
			numbers = append(numbers, number)
		}
	}
	all := runTrials(b, uint64(seed), numbers)
	kept := examples.Dir("..", "bin", "truth")
	require.NoError(b, os.MkdirAll(kept, 0o750))
	for _, j := range all {
		if j.isFalse() || j.inconclusive() {
			path := filepath.Join(kept, fmt.Sprintf("%d-%d.mlir", seed, j.number))
			require.NoError(b, os.WriteFile(path, []byte(j.String()), 0o600))
			reason, _, _ := strings.Cut(j.Reason, "\n")
			fmt.Printf("%s: %s %s, judged %s %v: %s\n", filepath.Base(path), j.truth, j.source, j.Verdict, j.named(), reason)
		}
	}
	printTable(all)
	falses, inconclusives := count(all, judged.isFalse), count(all, judged.inconclusive)
	fmt.Printf("\nSeed %d: of %d verdicts %d are false and %d inconclusive.\n", seed, len(all), falses, inconclusives)
	explained, named := count(all, judged.hasCause), count(all, judged.namesOp)
	fmt.Printf("The planted pass and op are named for %d of %d.\n", named, explained)
	assert.Zero(b, falses)
	assert.GreaterOrEqual(b, 10*named, 9*explained, "the op is named for fewer than 90%")
	assert.LessOrEqual(b, 20*inconclusives, len(all), "more than 5% are inconclusive")
}

func printTable(all []judged) {
	columns := []verdict.Kind{
		verdict.WrongCode, verdict.AllowedDifference, verdict.NotReproduced, verdict.UndefinedInput, verdict.Inconclusive,
	}
	rows := map[string][]judged{}
	for _, j := range all {
		name := fmt.Sprint(j.truth, " | ", j.source)
		rows[name] = append(rows[name], j)
	}
	fmt.Print("\n| Truth | Programs | Trials |")
	for _, verdict := range columns {
		fmt.Printf(" `%s` |", verdict)
	}
	fmt.Printf(" False |\n|%s\n", strings.Repeat(" --- |", len(columns)+4))
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		fmt.Printf("| %s | %d |", name, len(rows[name]))
		for _, verdict := range columns {
			fmt.Printf(" %d |", count(rows[name], func(j judged) bool { return j.Verdict == verdict }))
		}
		fmt.Printf(" %d |\n", count(rows[name], judged.isFalse))
	}
}
