package eval_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Each file in testdata is the body of a defined program, for the releases on its first line, and after
// "// TOP" what stands beside @main. In it {{good|bad|op}} is one precondition of an op, kept or broken.
// $N is a random size, $M another, $I an index below $N, and $BIG one that is not.
var (
	precondition = regexp.MustCompile(`\{\{(.*?)\|(.*?)\|([\w.]+)\}\}`)
	releaseList  = regexp.MustCompile(`^// MLIR: (.*)\n`)
)

func forEachProgram(t *testing.T, test func(t *testing.T, release int, template string)) {
	t.Helper()
	files, err := filepath.Glob("testdata/*.mlir")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for field := range strings.FieldsSeq(releaseList.FindStringSubmatch(string(text))[1]) {
			release, err := strconv.Atoi(field)
			require.NoError(t, err)
			t.Run(filepath.Base(file)+"-"+field, func(t *testing.T) {
				t.Parallel()
				test(t, release, string(text))
			})
		}
	}
}

// program wraps a body in a @main that has the usual constants.
func program(body string) string {
	var text strings.Builder
	body, top, _ := strings.Cut(body, "// TOP")
	text.WriteString(top + "\nfunc.func private @printMemrefI32(memref<*xi32>)\nfunc.func @main() {\n")
	for x := -2; x <= 9; x++ {
		name := strings.Replace(strconv.Itoa(x), "-", "m", 1)
		fmt.Fprintf(&text,
			"%%c%s = arith.constant %d : index\n%%i%[1]s = arith.constant %[2]d : i32\n%%f%[1]s = arith.constant %[2]d.0 : f32\n", name, x)
	}
	return text.String() + body + "\nreturn\n}\n"
}

// instance fills a template in, and breaks the precondition of a number unless that is -1. It returns the op at fault too.
func instance(template string, random *rand.Rand, broken int) (text, op string) {
	seen := -1
	text = precondition.ReplaceAllStringFunc(template, func(match string) string {
		parts := precondition.FindStringSubmatch(match)
		seen++
		if seen != broken {
			return parts[1]
		}
		op = parts[3]
		return parts[2]
	})
	n := 3 + random.IntN(4)
	const sizes = "%n = arith.constant $N : index\n%m = arith.constant $M : index\n%i = arith.constant $I : " +
		"index\n%big = arith.constant $BIG : index\n"
	return program(strings.NewReplacer("$N", fmt.Sprint(n), "$M", fmt.Sprint(7+random.IntN(3)), "$I", fmt.Sprint(random.IntN(n)),
		"$BIG", fmt.Sprint(n+random.IntN(2))).Replace(sizes + text)), op
}

// runAll converts programs in one process, and runs each.
func runAll(t *testing.T, release int, opts eval.Options, programs ...string) (results []eval.Result) {
	t.Helper()
	const marker = "// -----\n"
	opts.Release = release
	for text := range strings.SplitSeq(examples.Opt(t, release,
		strings.Join(programs, marker), "--split-input-file", "--mlir-print-op-generic"), marker) {
		m, err := mlirtext.Parse("", text)
		require.NoError(t, err)
		m.Normalize()
		results = append(results, eval.Run(t.Context(), m, opts))
	}
	require.Len(t, results, len(programs))
	return results
}

func TestEachBrokenPreconditionIsCaught(t *testing.T) {
	forEachProgram(t, func(t *testing.T, release int, template string) {
		random := rand.New(rand.NewPCG(11, uint64(release)))
		var programs, ops []string
		for range 3 {
			for broken := -1; broken < len(precondition.FindAllString(template, -1)); broken++ {
				text, op := instance(template, random, broken)
				programs = append(programs, text)
				ops = append(ops, op)
			}
		}
		for i, result := range runAll(t, release, eval.Options{}, programs...) {
			switch what := fmt.Sprintf("mutant %d: %s", i, result.Reason); {
			case ops[i] == "":
				require.Equal(t, eval.Clean, result.Status, "%s %+v", what, result.Fault)
			case assert.Equal(t, eval.Faulty, result.Status, "%s of %s", what, ops[i]):
				assert.Equal(t, ops[i], result.Fault.Op.Name, "%s %s", what, result.Fault.What)
			}
		}
	})
}

func TestDefinedProgramsPrintWhatTheRunnerDoes(t *testing.T) {
	forEachProgram(t, func(t *testing.T, release int, template string) {
		text, _ := instance(template, rand.New(rand.NewPCG(5, uint64(release))), -1)
		printed := runNatively(t, release, text)
		result := runAll(t, release, eval.Options{Samples: true}, text)[0]
		require.True(t, result.Predicts(), "%s %+v", result.Reason, result.Fault)
		if result.Judge(printed) != eval.Legal {
			assert.Equal(t, printed, result.Output)
		}
	})
}

// runNatively returns what the runner prints after a plain lowering.
func runNatively(t *testing.T, release int, text string) string {
	t.Helper()
	pool := toolchain.NewPool(1)
	toolchains, err := toolchain.Find(t.Context(), pool, []string{examples.Prefix(t, release)})
	require.NoError(t, err)
	command, err := lowering.Planner{Pool: pool, Toolchain: toolchains[0]}.Lowering(t.Context(), text)
	require.NoError(t, err)
	// Where x86 has an instruction that converts to bf16, LLVM uses it although it flushes subnormals, which the LangRef does not allow.
	conforming := pipeline.Conditions{RunnerArgs: []string{"--mattr=-avx512bf16,-avxneconvert"}}
	ran, err := command.Run(t.Context(), pool, text, conforming)
	require.NoError(t, err)
	require.True(t, ran.OK(), ran.Failure())
	return ran.Stdout
}
