package issue

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce/task"
)

const (
	library = "func.func @f() {\n  return\n}\n"
	alone   = "variant -cse -lower-a -lower-b"
)

var openReports = map[string]struct {
	text string
	want []string
}{
	"pass in the title": {"# Segfault in --fold-it\n" + fenced(library), []string{"variant -fold-it"}},
	"pass with options": {
		"`-fold-it=n=2 -cse` dies, -fold-it is new.\n" + fenced(library), []string{"flags -fold-it=n=2 -cse", "variant -fold-it=n=2 -cse"},
	},
	"pass without dashes":  {"The fold-it pass kills `mlir-opt`.\n" + fenced(library), []string{"flags -fold-it", "variant -fold-it"}},
	"pass by its class":    {"FoldItAllPass dies.\n" + fenced(library), []string{"flags -fold-it-all", "variant -fold-it-all"}},
	"pass by its nickname": {"The Inliner dies.\n" + fenced(library), []string{"flags -inline", "variant -inline"}},
	"two passes in prose": {
		"`-cse` or `-fold-it`, see `--version`.\n" + fenced(library), []string{"flags -cse", "variant -cse", "flags -fold-it"},
	},
	"crash without a pass": {"Parsing this crashes.\n" + fenced(library), []string{"variant"}},

	"prints IR": {fenced(program, "mlir-opt a.mlir -cse"), []string{"flags -cse", "variant -cse"}},
	"prints a mistake": {
		fenced(program, "mlir-opt a.mlir -cse", "a.mlir:1:1: error: wrong number of results"), []string{"variant -cse", "flags -cse"},
	},
	"crashes or not": {
		"It crashes or gives wrong results.\n" + fenced(program, "mlir-opt a.mlir -cse"), []string{"flags -cse", "variant -cse"},
	},
	"either may fail": {
		fenced(library, "mlir-opt a.mlir -x", "mlir-opt a.mlir -y"), []string{"flags -y", "baseline -x; variant -y", "flags -x"},
	},
	"one run":           {fenced(program, bad), []string{alone, both}},
	"one run, crash":    {"It crashes with -cse.\n" + fenced(program, bad), []string{alone, both}},
	"one run, 2 passes": {"-cse or -lower-a?\n" + fenced(program, bad), []string{both, "baseline -cse -lower-b; " + alone, alone}},
	"two runs":          {fenced(program, good, bad), []string{both}},
	"three runs": {
		fenced(program, good, bad, strings.Replace(bad, "-cse", "-x -y", 1)),
		[]string{both, "baseline -lower-a -lower-b; variant -x -y -lower-a -lower-b"},
	},
	"IR after the pass": {fenced(library, "mlir-opt a.mlir -x") + "Output:\n" + fenced(library), []string{"flags -x", "variant -x"}},
	"a report of ours":  {fenced(program, other) + "```sh variant\n" + bad + "\n```\n" + fenced("mlir-opt b.mlir -x"), []string{alone}},
	"many passes": {
		"-aa -bb -cc -dd -ee\n" + fenced(program, "mlir-opt a.mlir -aa -bb -cc -dd | "+run),
		[]string{
			"baseline -bb -cc -dd; variant -aa -bb -cc -dd", "baseline -aa -cc -dd; variant -aa -bb -cc -dd",
			"baseline -aa -bb -dd; variant -aa -bb -cc -dd", "variant -aa -bb -cc -dd",
		},
	},
}

func TestOpenReportsHaveSeveralReadings(t *testing.T) {
	for name, report := range openReports {
		t.Run(name, func(t *testing.T) {
			r, err := Read(report.text, task.Request{Name: "issue.md"}, false)
			require.NoError(t, err)
			var got []string
			for _, reading := range append([]task.Request{r}, r.Otherwise...) {
				requireVetted(t, reading)
				assert.Equal(t, "issue.md", reading.Name)
				assert.Equal(t, r.Program, reading.Program)
				got = append(got, outline(reading))
			}
			assert.Equal(t, report.want, got)
		})
	}
}

func TestEachProgramIsTried(t *testing.T) {
	r, err := Read(fenced(program, good, bad)+"A smaller one:\n"+fenced(other), task.Request{}, false)
	require.NoError(t, err)
	require.Len(t, r.Otherwise, 1)
	assert.Equal(t, both, outline(r.Otherwise[0]))
	assert.Equal(t, other, strings.TrimLeft(r.Otherwise[0].Program, "\n"))
}

func TestAsidesAreVettedLikeCommands(t *testing.T) {
	for text, want := range map[string]string{
		"It crashes with `--load-pass-plugin=x`.\n" + fenced(library):      "refused the option --load-pass-plugin",
		"It crashes in the gpu-module-to-binary pass.\n" + fenced(library): "refused -gpu-module-to-binary",
		"Add `-some-pass=out=../x`.\n" + fenced(program, good):             "refused the option -some-pass",
		fenced("// mlir-opt a.mlir -x | tee log\n" + library):              "the program tee",
		fenced("// mlir-opt a.mlir -summary-file=x\n" + library):           "refused the option -summary-file",
	} {
		_, err := Read(text, task.Request{}, true)
		assert.ErrorContains(t, err, want)
	}
}

func TestQuotedAssertionsAreNoted(t *testing.T) {
	for remark, want := range map[string]bool{
		fenced("mlir-opt: A.cpp:1: void f(): Assertion `n && \"wrong result count\"' failed."): true,
		fenced("Assertion failed: (n), function f, file A.cpp, line 1."):                       true,
		fenced("UNREACHABLE executed at A.cpp:1!"):                                             true,
		fenced("==1==ERROR: AddressSanitizer: heap-use-after-free"):                            true,
		fenced("A.cpp:1:2: runtime error: shift exponent 64 is too large"):                     true,
		"It hits an `llvm_unreachable`.":                                                       true,
		"It segfaults in a build with assertions.":                                             false,
		"The output is wrong. A debug build says:\n" + fenced("Assertion `n' failed."):         false,
	} {
		r, err := Read(fenced(program, bad)+remark, task.Request{}, false)
		require.NoError(t, err)
		for _, reading := range append(r.Otherwise, r) {
			assert.Equal(t, want, reading.QuotesAssertion, remark)
		}
	}
}

func TestARegressionKeepsBothCommands(t *testing.T) {
	for _, command := range []string{bad, "mlir-opt a.mlir -cse"} {
		r, err := Read(fenced(program)+"```sh baseline 19\n"+command+"\n```\n```sh variant 22\n"+command+"\n```\n", task.Request{}, false)
		require.NoError(t, err)
		assert.Equal(t, []int{19, 22}, []int{r.BaselineRelease, r.VariantRelease})
		assert.True(t, r.Baseline.Plain())
		assert.Equal(t, r.Baseline, r.Variant)
		assert.Empty(t, r.Otherwise)
	}
}

func TestADownstreamReproducerIsRead(t *testing.T) {
	text := "my.unit @u {\n}\n" + strings.Replace(reproducer, "func.func(cse{a=1})", "my.unit(my-pass{target= n={1,2}}), any(my-other)", 1)
	require.True(t, Is("a.mlir", text))
	r, err := Read(text, task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, "mlir-opt -pass-pipeline='builtin.module(my.unit(my-pass{target= n={1,2}}),any(my-other))'", r.Variant.Shell(""))
	assert.Empty(t, r.Otherwise)
}
