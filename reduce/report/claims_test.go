package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
)

func TestOnlyWhatAnOlderReleaseGetsRightIsARegression(t *testing.T) {
	const regression, plain = "# [mlir] Regression from MLIR 19 to MLIR 22: " +
		"wrong result with `-cse`", "# [mlir] Wrong result on MLIR 22 with `-cse`"
	for _, c := range []struct {
		baseline string
		on19     explain.Outcome
		want     string
	}{
		{"-lower", explain.Reproduces, plain},
		{"-lower", explain.LacksPass, plain},
		{"-lower", "", plain},
		{"-lower", explain.RightOutput, regression},
		{"-cse -lower", "", regression},
	} {
		r := wrongCode("1\n", "2\n")
		r.BaselineRelease, r.BaselineOpt = 19, "/19/mlir-opt"
		r.Explanation = &explain.Explanation{
			BaselinePasses: strings.Fields(c.baseline), VariantPasses: []string{"-cse", "-lower"},
			Suspects: []string{"-cse"}, WrongSide: explain.VariantSide,
		}
		if c.on19 != "" {
			r.Explanation.Releases = []explain.Release{{Release: 19, Outcome: c.on19}, {Release: 22, Outcome: explain.Reproduces}}
		}
		title, _, _ := strings.Cut(Markdown(r), "\n")
		assert.Equal(t, c.want, title, c)
	}
}

func TestASuspectOfBothSidesKeepsItsValue(t *testing.T) {
	r := wrongCode("1\n", "2\n")
	r.Explanation = &explain.Explanation{
		BaselinePasses: []string{"-tile=size=2"},
		VariantPasses:  []string{"-tile=size=4", "-peel=n=1"},
		Suspects:       []string{"-tile=size=4", "-peel=n=1"},
	}
	assert.Contains(t, Markdown(r), "with and without `-tile=size=4` and `-peel`")

	r.Baseline.Portable = "iree-compile --iree-hal-target-backends=vmvx"
	r.Variant.Portable = "iree-compile --iree-hal-target-backends=llvm-cpu"
	r.Explanation = &explain.Explanation{Suspects: []string{"--iree-hal-target-backends=llvm-cpu"}}
	assert.Contains(t, Markdown(r), "with and without `--iree-hal-target-backends=llvm-cpu`")
}

func TestAToolThatRunsOutOfMemoryIsNotSaidToHang(t *testing.T) {
	r := wrongCode("", "")
	r.Verdict, r.Variant.Crash = verdict.Crash, &outcome.Signature{Hang: true, Limit: "the memory limit"}
	text := Markdown(r)
	assert.Contains(t, text, "Runaway memory or output")
	assert.Contains(t, text, "had to be stopped at the memory limit")
	assert.NotContains(t, text, "causes a hang")
}

func TestAnExcerptCountsWhatTheResultLeftOut(t *testing.T) {
	same := "[500 lines left out]\n" + strings.Repeat("0\n", 100)
	assert.Equal(t, "[597 lines left out]\n0\n0\n0\n1\n", excerpt(same+"1\n", same+"2\n"))
}
