package batch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

const toLLVM = "convert-scf-to-cf,convert-vector-to-llvm,convert-arith-to-llvm,convert-func-to-llvm," +
	"convert-cf-to-llvm,reconcile-unrealized-casts"

func generic(t *testing.T, release int, text string) string {
	t.Helper()
	return examples.Opt(t, release, text, "--mlir-print-op-generic", "--mlir-print-local-scope")
}

func mainOf(body string) string { return "func.func @main() {\n" + body + "\nreturn\n}" }

const printsNumber = "%n = arith.constant 12345 : i32\nvector.print %n : i32"

// numbered returns copies of a program in which 12345 is replaced by their index.
func numbered(program string, count int) []string {
	programs := make([]string, count)
	for i := range programs {
		programs[i] = strings.ReplaceAll(program, "12345", fmt.Sprint(i))
	}
	return programs
}

func optOf(t *testing.T, release int) batch.Opt {
	t.Helper()
	return batch.Opt{
		Pool:    toolchain.NewPool(2),
		Stage:   pipeline.Stage{Tool: examples.Prefix(t, release) + "/bin/mlir-opt"},
		Timeout: time.Minute,
	}
}

func assertOthersAreDone(t *testing.T, outputs []batch.Output, bad map[int]batch.Status) {
	t.Helper()
	for i, output := range outputs {
		assert.Equal(t, bad[i], output.Status, i)
		if bad[i] == batch.Done {
			assert.Contains(t, output.Text, fmt.Sprintf("value = %d : i32", i))
		}
	}
}

func TestInvalidProgramsCostOnlyThemselves(t *testing.T) {
	for _, release := range []int{19, 22} {
		programs := numbered(generic(t, release, mainOf(printsNumber)), 40)
		programs[3] = strings.Replace(programs[3], "() -> i32", "() -> i64", 1)
		programs[4] = strings.Replace(programs[4], ": i32}", ": i8}", 1)
		programs[39] = strings.Replace(programs[39], "func.return", "no.such", 1)
		for _, layout := range []batch.Layout{batch.Nested, batch.Apart} {
			opt := optOf(t, release)
			opt.Layout = layout
			outputs, err := opt.Run(t.Context(), batch.Tasks(toLLVM, programs))
			require.NoError(t, err)
			assertOthersAreDone(t, outputs, map[int]batch.Status{3: batch.Invalid, 4: batch.Invalid, 39: batch.Invalid})
			assert.LessOrEqual(t, opt.Pool.Usage()[0].Runs, 2)
		}
	}
}

func TestARealCrashCostsOnlyItself(t *testing.T) {
	programs := numbered(generic(t, 22, mainOf(printsNumber)), 30)
	programs[17] = generic(t, 22, examples.Load(t, "llvm-216903").Text(t))
	const crashing = "func.func(affine-loop-coalescing)"
	opt := optOf(t, 22)
	opt.Layout, opt.Verify = batch.Nested, true
	outputs, err := opt.Run(t.Context(), batch.Tasks(crashing, programs))
	require.NoError(t, err)
	assertOthersAreDone(t, outputs, map[int]batch.Status{17: batch.Broke})
	assert.Equal(t, 3, opt.Pool.Usage()[0].Runs)

	programs[2] = "not MLIR"
	var statuses []batch.Status
	for !slices.Contains(statuses, batch.Broke) {
		more, err := opt.UntilCrash(t.Context(), crashing, programs[len(statuses):])
		require.NoError(t, err)
		for _, ending := range more {
			assert.Equal(t, ending.Status == batch.Broke, ending.Ending.Signal != 0)
			assert.Equal(t, ending.Status == batch.Invalid, strings.Contains(ending.Ending.Stderr, "error:"))
			statuses = append(statuses, ending.Status)
		}
	}
	assert.Len(t, statuses, 18)
	assert.Equal(t, batch.Invalid, statuses[2])
}

func TestAHangingCompilerCostsOnlyItsProgram(t *testing.T) {
	opt := optOf(t, 22)
	wrapper := filepath.Join(t.TempDir(), "mlir-opt")
	script := fmt.Sprintf("#!/bin/sh\ncat > in\nif grep -q 'value = 0 :' in; then sleep 600; fi\nexec %s \"$@\" < in\n", opt.Stage.Tool)
	require.NoError(t, os.WriteFile(wrapper, []byte(script), 0o700))
	opt.Stage.Tool = wrapper
	opt.Timeout = 3 * time.Second
	opt.Layout = batch.Nested
	outputs, err := opt.Run(t.Context(), batch.Tasks(toLLVM, numbered(generic(t, 22, mainOf(printsNumber)), 5)))
	require.NoError(t, err)
	assertOthersAreDone(t, outputs, map[int]batch.Status{0: batch.Broke})
}

func TestBadRunsCostOnlyThemselves(t *testing.T) {
	for _, release := range []int{19, 21} {
		programs := numbered(generic(t, release, mainOf(printsNumber)), 8)
		programs[1] = generic(t, release, mainOf(`"llvm.intr.trap"() : () -> ()`))
		programs[3] = generic(t, release, mainOf("cf.br ^again\n^again:\ncf.br ^again\n^never:"))
		programs[5] = generic(t, release, mainOf(`cf.br ^again
			^again: vector.print str "`+strings.Repeat("flood", 200)+`"
			cf.br ^again
			^never:`))
		opt := optOf(t, release)
		outputs, err := opt.Run(t.Context(), batch.Tasks(toLLVM, programs))
		require.NoError(t, err)
		for i, output := range outputs {
			programs[i] = output.Text
		}
		tools := toolchain.Of(t.Context(), opt.Pool, opt.Stage.Tool)
		runner := batch.Runner{Pool: toolchain.NewPool(2), Timeout: 2 * time.Second, Merged: true, Stage: pipeline.Stage{
			Tool: tools.Runner, Runner: true, Args: []string{"-entry-point-result=void"}, Libraries: tools.Libraries(),
		}}
		results, err := runner.Run(t.Context(), programs)
		require.NoError(t, err)
		assert.Equal(t, 1, runner.Pool.Usage()[0].Runs)
		assert.Contains(t, []syscall.Signal{syscall.SIGILL, syscall.SIGTRAP}, results[1].Signal)
		assert.Equal(t, toolchain.TimeLimit, results[3].Limit)
		assert.Equal(t, toolchain.OutputLimit, results[5].Limit)
		for _, i := range []int{0, 2, 4, 6, 7} {
			assert.Equal(t, toolchain.Result{Stdout: fmt.Sprintln(i)}, results[i])
		}

		unlinkable := strings.ReplaceAll(programs[6], "printNewline", "noSuchFunction")
		results, err = runner.Run(t.Context(), slices.Concat(programs[:1], []string{unlinkable}, programs[7:]))
		require.NoError(t, err)
		assert.Equal(t, []string{"0\n", "", "7\n"}, []string{results[0].Stdout, results[1].Stdout, results[2].Stdout})
		assert.False(t, results[1].OK())
	}
}

func TestDigestIgnoresNumberingOnly(t *testing.T) {
	digest := batch.DigestOf(`%1 = "a"(%arg0, %1) {s = "%1"}`)
	assert.Equal(t, digest, batch.DigestOf(`%20 = "a"(%arg7, %20) {s = "%1"}`))
	assert.NotEqual(t, digest, batch.DigestOf(`%1 = "a"(%1, %arg0) {s = "%1"}`))
	assert.NotEqual(t, digest, batch.DigestOf(`%1 = "a"(%arg0, %1) {s = "%2"}`))
}

func TestResourcesOfOneNameStayApart(t *testing.T) {
	const reads = `%m = memref.get_global @g : memref<1xi8>
		%i = arith.constant 0 : index
		%n = memref.load %m[%i] : memref<1xi8>
		vector.print %n : i8`
	for _, release := range []int{19, 22} {
		program := examples.Opt(t, release, `memref.global "private" constant @g : memref<1xi8> = dense_resource<w>`+"\n"+mainOf(reads)+
			`{-# dialect_resources: { builtin: { w: "0x01000000AA" } } #-}`, "--mlir-print-op-generic")
		var programs []string
		for i := range 14 {
			programs = append(programs, strings.Replace(program, "000AA", fmt.Sprintf("000%02X", i), 1))
		}
		opt := optOf(t, release)
		opt.Layout = batch.Nested
		outputs, err := opt.Run(t.Context(), batch.Tasks("finalize-memref-to-llvm,"+toLLVM, programs))
		require.NoError(t, err)
		for i, output := range outputs {
			programs[i] = output.Text
		}
		tools := toolchain.Of(t.Context(), toolchain.NewPool(1), opt.Stage.Tool)
		runner := batch.Runner{Pool: opt.Pool, Timeout: time.Minute, Merged: true, Stage: pipeline.Stage{
			Tool: tools.Runner, Runner: true, Args: []string{"-entry-point-result=void"}, Libraries: tools.Libraries(),
		}}
		results, err := runner.Run(t.Context(), programs)
		require.NoError(t, err)
		for i, result := range results {
			assert.Equal(t, fmt.Sprintln(i), result.Stdout, result.Stderr)
		}
		for _, usage := range opt.Pool.Usage() {
			assert.Equal(t, 1, usage.Runs, usage.Label)
		}
	}
}

func TestOneCrashSaysNothingOfTheOtherPipelines(t *testing.T) {
	f, pool := examples.Load(t, "llvm-216903"), toolchain.NewPool(2)
	opt := pipeline.Stage{Tool: f.Prefix + "/bin/mlir-opt"}
	generic, err := opt.Generic(t.Context(), pool, f.Text(t), 0)
	require.NoError(t, err)
	tasks := batch.Pipelines(generic, []string{"cse", "func.func(affine-loop-coalescing)", "", "symbol-dce"})
	texts, err := batch.Opt{Pool: pool, Stage: opt, Layout: batch.Nested}.Texts(t.Context(), tasks)
	require.NoError(t, err)
	for i, text := range texts {
		assert.Equal(t, i == 1, text == "", i)
	}
}
