package pipeline_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

const simple = "mlir-opt f.mlir -a -b='x=1 y=2' | mlir-runner -e main -shared-libs=l.so -shared-libs=m.so"

var plainLines = map[string]string{
	`mlir-opt --a in.mlir -b="x=1 y=2" | mlir-runner -e main -shared-libs=l.so,m.so`:                            simple,
	"$ cat in.mlir | mlir-opt -a \\ \r\n -b=x=1\\ y=2\n  | mlir-runner - -e main --shared-libs l.so,m.so 2>&1":  simple,
	"mlir-opt\u00a0-a -b=“x=1 y=2” <in.mlir -o t && mlir-runner t -e main -shared-libs=l.so,m.so > out":         simple,
	"F='-a'; mlir-opt other.mlir $F -b='x=1 y=2' >t.mlir\nmlir-runner -e main -shared-libs=l.so,m.so <./t.mlir": simple,
	"A=1 timeout -k 1 10 my-opt in.mlir -allow-unregistered-dialect -a":                                         "A=1 timeout 10 my-opt f.mlir -allow-unregistered-dialect -a",
	"mlir-opt -p 'builtin.module( a{k={1,2}} , func.func(b), func.func(c))' " +
		"in.mlir | mlir-opt -d": "mlir-opt f.mlir -pass-pipeline='builtin.module(a{k={1,2}},func.func(b,c))' | mlir-opt -d",
}

func TestPlainLines(t *testing.T) {
	for text, want := range plainLines {
		line, err := pipeline.Parse(text, "in.mlir")
		require.NoError(t, err, text)
		assert.True(t, line.Plain(), text)
		assert.Equal(t, want, line.Shell("f.mlir"))
	}
}

func TestOtherLinesGoThroughTheShell(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("words.txt", []byte("near\n"), 0o600))
	for text, want := range map[string]string{
		"tr a-z A-Z < in.mlir": "TEXT\n",
		"tr a-z A-Z":           "TEXT\n",
		"cat words.txt theirs.mlir > t.txt; cat t.txt": "near\ntext\n",
		`echo "$(cat dir/in.mlir)!"`:                   "text!\n",
	} {
		line, err := pipeline.Parse(text, "in.mlir")
		require.NoError(t, err)
		outcome, err := line.Run(t.Context(), toolchain.NewPool(1), "text\n", pipeline.Conditions{})
		require.NoError(t, err)
		assert.Equal(t, want, outcome.Stdout, text)
	}
	assert.NoFileExists(t, "t.txt")
}

func TestStrangersLinesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"touch x; mlir-opt a.mlir":     "the program touch",
		"mlir-opt $(ls)":               "the substitution $(ls)",
		"mlir-opt ${A:-b}":             "the substitution ${A:-b}",
		"mlir-opt a.mlir @more":        "the argument @more",
		"env 'a b;c=1' mlir-opt":       "the program env",
		"env --unset=A mlir-opt":       "the program env",
		"my-opt a.mlir":                "the program my-opt",
		"mlir-opt a.mlir; mlir-opt b":  "a step that does not read",
		"if true; then mlir-opt a; fi": "the shell construct",
	} {
		_, err := pipeline.ParsePlain(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestFlags(t *testing.T) {
	for _, text := range []string{
		`-a -b="x=1 y=2"`, "--a -b=x=1 y=2", "a -b{x=1 y=2}", "-pass-pipeline=any(a,b{x=1 y=2})",
		"--pass-pipeline any(a, b{x=1 y=2})", "-p 'any(a,b{x=1 y=2})'",
	} {
		passes, err := pipeline.ParseFlags(text)
		require.NoError(t, err)
		require.Len(t, passes, 2, text)
		assert.Equal(t, "-a -b=x=1 y=2", passes[0].String()+" "+passes[1].String())
	}
}

func TestAFlagSplitsAPassPipeline(t *testing.T) {
	line, err := pipeline.Parse("mlir-opt -p='builtin.module(func.func(a,b))'", "")
	require.NoError(t, err)
	line = line.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
		return []pipeline.Pass{pass, {Name: "x"}}[:2-i]
	})
	assert.Equal(t, "mlir-opt \"./-f it's\" -pass-pipeline='builtin.module(func.func(a))' | mlir-opt -x | "+
		"mlir-opt -pass-pipeline='builtin.module(func.func(b))'", line.Shell("-f it's"))
}

func FuzzParse(f *testing.F) {
	for text := range plainLines {
		f.Add(text)
	}
	f.Add("for f in *.mlir; do timeout 1 mlir-opt $f | grep x; done")
	f.Fuzz(func(_ *testing.T, text string) {
		if line, err := pipeline.Parse(text, "in.mlir"); err == nil {
			_ = line.On(toolchain.Toolchain{}, false).Shell("f.mlir")
		}
		_, _ = pipeline.ParsePlain(text)
		_, _ = pipeline.ParseFlags(text)
	})
}

func TestAnOptionStaysWithItsValue(t *testing.T) {
	line, err := pipeline.Parse("mlir-opt --mlir-print-ir-after cse --load-pass-plugin a --mlir-elide-elementsattrs-if-larger "+
		"4 --load-pass-plugin b", "")
	require.NoError(t, err)
	fusion, err := pipeline.Fuse(t.Context(), toolchain.NewPool(1), line, line)
	require.NoError(t, err)
	assert.Equal(t, []string{"--load-pass-plugin=a", "--load-pass-plugin=b"}, fusion.Opt.Args)
}
