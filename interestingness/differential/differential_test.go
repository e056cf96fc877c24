package differential_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/compiler/mlir"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
)

// started is a test that is ready for candidates.
type started struct {
	differential.Diagnosis
	*differential.Test
}

func configOf(tb testing.TB, config differential.Config, baseline, variant string) differential.Config {
	tb.Helper()
	var err error
	config.Commands.Baseline, err = pipeline.Parse(baseline, "in.mlir")
	require.NoError(tb, err)
	config.Commands.Variant, err = pipeline.Parse(variant, "in.mlir")
	require.NoError(tb, err)
	config.Compiler = mlir.Compiler{}
	if config.Pool == nil {
		config.Pool = toolchain.NewPool(2)
	}
	return config
}

func examine(tb testing.TB, config differential.Config, baseline, variant, program string) (started, string) {
	tb.Helper()
	d, err := differential.Diagnose(tb.Context(), configOf(tb, config, baseline, variant), program)
	require.NoError(tb, err)
	c := started{d, differential.New(d)}
	start, err := c.Start(tb.Context())
	require.NoError(tb, err)
	return c, start
}

// truncation is llvm-project 90238 with room for more ops: it shows if the number does not fit an i16.
func truncation(number int, more string) string {
	return fmt.Sprintf(`func.func @opaque(%%x: index) -> index { return %%x : index }
func.func @main() {
  %%big = arith.constant %d : index
  %%n = func.call @opaque(%%big) : (index) -> index
  %%narrow = arith.index_castui %%n : index to i16
  %%back = arith.index_castui %%narrow : i16 to index
  vector.print %%back : index
  %s
  return
}`, number, more)
}

// The sanitizer does not follow the clock.
const opaqueToSanitizer = `%now = func.call @rtclock() : () -> f64
  return } func.func private @rtclock() -> f64 func.func @unused() {`

func TestShortcutsAgreeWithTheExactCommands(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	const wins, loses, invalid = interestingness.Interesting, interestingness.Uninteresting, interestingness.Invalid
	candidates := []struct {
		name, program string
		want          interestingness.Verdict
	}{
		{"same output", truncation(7, ""), loses},
		{"shift by the width", truncation(70000, "%s = arith.shli %n, %n : index\nvector.print %s : index"), loses},
		{
			"unwritten memory",
			truncation(70000, "%m = memref.alloc() : memref<i32>\n%v = memref.load %m[] : memref<i32>\nvector.print %v : i32"),
			loses,
		},
		{"endless loop", truncation(70000, "cf.br ^again\n^again: cf.br ^again\n^never:"), loses},
		{"trap", truncation(70000, `"llvm.intr.trap"() : () -> ()`), loses},
		{"does not verify", truncation(70000, "%bad = arith.addf %n, %n : index"), invalid},
		{"needs the runner, and loses", truncation(7, opaqueToSanitizer), loses},
		{"needs the runner, and wins", truncation(70001, opaqueToSanitizer), wins},
		{"wins", truncation(70000, ""), wins},
	}
	c, _ := examine(t, differential.Config{}, f.Line(f.Baseline, "in.mlir"),
		f.Line(f.Variant, "in.mlir"), truncation(70123, opaqueToSanitizer))
	require.Equal(t, verdict.WrongCode, c.Kind)
	var programs []string
	for _, candidate := range candidates {
		programs = append(programs, candidate.program)
	}
	verdicts, err := c.Check(t.Context(), programs)
	require.NoError(t, err)
	assert.Contains(t, c.Shortcuts(), "interpreter")
	for i, candidate := range candidates {
		assert.Equal(t, candidate.want, verdicts[i], candidate.name)
		confirmed, err := c.Confirm(t.Context(), candidate.program)
		require.NoError(t, err)
		assert.Equal(t, candidate.want == wins, confirmed, candidate.name)
	}
}

func TestALargeBatchIsLoweredInSteps(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	c, start := examine(t, differential.Config{}, f.Line(f.Baseline, "in.mlir"), f.Line(f.Variant, "in.mlir"), truncation(70123, ""))
	padding := "// " + strings.Repeat("x", 600<<10) + "\n"
	verdicts, err := c.Check(t.Context(), []string{start + padding, strings.Replace(start, "70123", "1", 1) + padding})
	require.NoError(t, err)
	assert.Equal(t, []interestingness.Verdict{interestingness.Interesting, interestingness.Uninteresting}, verdicts)
	assert.Contains(t, c.Shortcuts(), "lowering in steps")
}

// The fault injected here is a printer that changes a number. It shows only if a later stage reads what an earlier one printed.
func TestABugBetweenProcessesTurnsShortcutsOff(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	opt := filepath.Join(t.TempDir(), "faulty-opt")
	script := fmt.Sprintf("#!/bin/sh\n%s/bin/mlir-opt \"$@\" | sed 's/arith.constant 7 :/arith.constant 8 :/'\n", f.Prefix)
	require.NoError(t, os.WriteFile(opt, []byte(script), 0o700))
	line := func(stages ...string) string {
		return strings.ReplaceAll(f.Line(stages, "in.mlir"), f.Prefix+"/bin/mlir-opt", opt)
	}
	c, start := examine(t, differential.Config{}, line(f.Baseline...),
		line(slices.Concat([]string{"-cse"}, f.Baseline)...), truncation(7, ""))
	require.Equal(t, verdict.WrongCode, c.Kind)
	assert.Empty(t, c.Shortcuts())
	verdicts, err := c.Check(t.Context(), []string{strings.Replace(start, "value = 7", "value = 6", 1), start})
	require.NoError(t, err)
	assert.Equal(t, []interestingness.Verdict{interestingness.Uninteresting, interestingness.Confirmed}, verdicts)
}

func TestAnUnstableBaselineIsUndefinedWhereTheSanitizerCannotTell(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	// So large a block comes straight from the kernel, and never holds an address that changes from run to run.
	program := truncation(70123, `%id = func.call @getuid() : () -> i32
		%size = arith.constant 40000000 : i64
		%memory = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
		%middle = llvm.getelementptr %memory[500] : (!llvm.ptr) -> !llvm.ptr, i64
		%v = llvm.load %middle : !llvm.ptr -> i64
		vector.print %v : i64
		return } func.func private @getuid() -> i32 llvm.func @malloc(i64) -> !llvm.ptr func.func @unused() {`)
	c, _ := examine(t, differential.Config{}, f.Line(f.Baseline, "in.mlir"), f.Line(f.Variant, "in.mlir"), program)
	assert.Equal(t, verdict.UndefinedInput, c.Kind, c.Reason.String())
	assert.Contains(t, c.Reason.String(), "the baseline's output changes")
}

func TestACandidateMustCrashInTheSameWay(t *testing.T) {
	f, other := examples.Load(t, "llvm-216903"), examples.Load(t, "crash-dead-values-450")
	variant := f.Prefix + "/bin/mlir-opt " + f.Flag + " " + other.Flag
	c, start := examine(t, differential.Config{}, f.Prefix+"/bin/mlir-opt", variant, f.Text(t))
	require.Equal(t, verdict.Crash, c.Kind)
	verdicts, err := c.Check(t.Context(), []string{truncation(1, ""), other.Text(t), start, start})
	require.NoError(t, err)
	assert.Equal(t, []interestingness.Verdict{
		interestingness.Uninteresting, interestingness.Uninteresting, interestingness.Interesting, interestingness.Untested,
	}, verdicts)
}

// The crash injected here has one place for the input and another for the candidate, until a file says that the input's has moved.
func TestACrashElsewhereCountsOnceTheInputsHasMoved(t *testing.T) {
	dir := t.TempDir()
	opt, moved := filepath.Join(dir, "faulty-opt"), filepath.Join(dir, "moved")
	script := fmt.Sprintf(`#!/bin/sh
program=$(cat)
case "$*" in
*dump-pass-pipeline*) ;;
*cse*)
  place=here
  if test -e %s || echo "$program" | grep -q 70124; then place=there; fi
  echo "0 libMLIR.so 0x1 $place + 4" >&2
  kill -SEGV $$
esac
echo "$program" | %s/bin/mlir-opt "$@"
`, moved, examples.Prefix(t, 19))
	require.NoError(t, os.WriteFile(opt, []byte(script), 0o700))
	c, start := examine(t, differential.Config{}, opt, opt+" -cse", truncation(70123, ""))
	require.Equal(t, verdict.Crash, c.Kind)
	wins := func() bool {
		verdicts, err := c.Check(t.Context(), []string{strings.Replace(start, "70123", "70124", 1)})
		require.NoError(t, err)
		return verdicts[0].Wins()
	}
	assert.False(t, wins())
	require.NoError(t, os.WriteFile(moved, nil, 0o600))
	assert.True(t, wins())
}

// BenchmarkCheck reports how many times less CPU time a candidate takes in a
// batch than under the two shell commands, when it goes all the way to the runner.
func BenchmarkCheck(b *testing.B) {
	f := examples.Load(b, "llvm-90238")
	var filler strings.Builder
	for i := range 18 {
		fmt.Fprintf(&filler, "%%v%d = arith.addi %%n, %%n : index\n", i)
	}
	pool := toolchain.NewPool(2)
	spent := func(work func()) (total time.Duration) {
		for sign := time.Duration(-1); sign <= 1; sign += 2 {
			for _, usage := range pool.Usage() {
				total += sign * usage.Time
			}
			if sign < 0 {
				work()
			}
		}
		return total
	}
	input := truncation(70123, filler.String()+opaqueToSanitizer)
	c, start := examine(b, differential.Config{Pool: pool}, f.Line(f.Baseline, "in.mlir"), f.Line(f.Variant, "in.mlir"), input)
	const batch = 32
	var exact, batched time.Duration
	for round := 0; b.Loop(); round++ {
		programs := make([]string, batch)
		for i := range programs {
			programs[i] = strings.Replace(start, "70123", fmt.Sprint(70000+round*batch+i), 1)
		}
		batched += spent(func() {
			verdicts, err := c.Check(b.Context(), programs)
			require.NoError(b, err)
			require.True(b, verdicts[batch-1].Wins())
		})
		exact += spent(func() {
			_, _, err := c.Try(b.Context(), input, c.Commands, c.Evidence)
			require.NoError(b, err)
		})
	}
	b.ReportMetric(float64(exact)*batch/float64(batched), "times-cheaper")
}

func TestCodeThatHasBeenRunIsNotRunAgain(t *testing.T) {
	f := examples.Load(t, "llvm-90238")
	pool := toolchain.NewPool(2)
	program := truncation(70000, "")
	baseline, variant := f.Line(f.Baseline, "in.mlir"), f.Line(f.Variant, "in.mlir")
	c, _ := examine(t, differential.Config{Pool: pool}, baseline, variant, program)
	try := func(variant string) (shows bool, processes int) {
		before := runsOf(pool, "the exact commands")
		_, shows, err := c.Try(t.Context(), program, configOf(t, differential.Config{}, baseline, variant).Commands, c.Evidence)
		require.NoError(t, err)
		return shows, runsOf(pool, "the exact commands") - before
	}
	shows, sameCode := try(variant)
	assert.True(t, shows)
	shows, otherCode := try(strings.Replace(variant, "-canonicalize", "-cse", 1))
	assert.False(t, shows)
	assert.Equal(t, sameCode+1, otherCode, "only the variant with other code goes to the runner")
}

func TestGuessesShareTheRunOfTheirBaseline(t *testing.T) {
	f, pool := examples.Load(t, "llvm-90238"), toolchain.NewPool(2)
	baseline := f.Line(f.Baseline, "in.mlir")
	guess := func(pass, program string, earlier ...*differential.Diagnosis) (*differential.Diagnosis, int) {
		variant := strings.Replace(baseline, "in.mlir", "in.mlir "+pass, 1)
		config := configOf(t, differential.Config{Pool: pool, Screening: true, Earlier: earlier}, baseline, variant)
		before := runsOf(pool, "the exact commands")
		d, err := differential.Diagnose(t.Context(), config, program)
		require.NoError(t, err)
		return &d, runsOf(pool, "the exact commands") - before
	}
	program := truncation(70000, "")
	first, alone := guess("-cse", program)
	second, shared := guess("-symbol-dce", program, first)
	assert.Equal(t, alone-len(first.Commands.Baseline.Stages), shared)
	assert.Equal(t, first.Baseline.Stdout, second.Baseline.Stdout)

	_, onOtherProgram := guess("-symbol-dce", truncation(70001, ""), first)
	assert.Equal(t, alone, onOtherProgram)
	wrong, _ := guess("-canonicalize", program, first)
	assert.Equal(t, verdict.WrongCode, wrong.Kind)
}

func TestACandidateThatBreaksARuleCostsNoProcess(t *testing.T) {
	f, pool := examples.Load(t, "llvm-90238"), toolchain.NewPool(2)
	c, _ := examine(t, differential.Config{Pool: pool}, f.Line(f.Baseline, "in.mlir"), f.Line(f.Variant, "in.mlir"), truncation(70123, ""))
	undefined := examples.Opt(t, f.Release,
		truncation(70000, "%s = arith.shli %n, %n : index\nvector.print %s : index"), "--mlir-print-op-generic")
	before := runsOf(pool, "mlir-opt, batched")
	verdicts, err := c.Check(t.Context(), []string{undefined})
	require.NoError(t, err)
	assert.Equal(t, []interestingness.Verdict{interestingness.Uninteresting}, verdicts)
	assert.Equal(t, before, runsOf(pool, "mlir-opt, batched"))
}

func runsOf(pool *toolchain.Pool, label string) int {
	for _, usage := range pool.Usage() {
		if usage.Label == label {
			return usage.Runs
		}
	}
	return 0
}
