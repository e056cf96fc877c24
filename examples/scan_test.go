package examples_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/scan"
	"mlir-reduce-diff/reduce/task"
)

// scanLoop is what a user would write in place of scan. Its arguments are programs, and it prints each that a pass
// breaks, with that pass. It runs the baseline once for each program, and with $SKIP set it lowers only what a pass has changed.
const scanLoop = `set -o pipefail
export LLVM_DISABLE_SYMBOLIZATION=1
run() { $LOWER | timeout 10 $RUNNER 2>/dev/null | sed 's/base@ = 0x[0-9a-f]*//'; }
for program; do
  $OPT "$program" > before.mlir
  want=$(run < before.mlir)
  for pass in $PASSES; do
    timeout 10 $OPT "$program" $pass > after.mlir 2> errors
    status=$?
    if grep -q 'unable to schedule' errors; then
      timeout 10 $OPT "$program" "-pass-pipeline=builtin.module(func.func(${pass#-}))" > after.mlir 2> errors
      status=$?
    fi
    if ((status > 1)); then echo "$program $pass"; fi
    if ((status != 0)) || { [[ $SKIP ]] && cmp -s before.mlir after.mlir; }; then continue; fi
    got=$(run < after.mlir 2>/dev/null)
    if (($? != 1)) && [[ $got != "$want" ]]; then echo "$program $pass"; fi
  done
done 2>/dev/null`

// spent is the time that a process and its children have taken.
type spent struct{ elapsed, cpu time.Duration }

func measured(b *testing.B, cmd *exec.Cmd) (string, spent) {
	b.Helper()
	cmd.Dir = b.TempDir()
	start := time.Now()
	out, err := cmd.Output()
	require.NoError(b, err)
	return string(out), spent{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

// scanned returns each program with each pass that a scan has blamed for it.
func scanned(b *testing.B, dir string, programs []examples.Finding) (blamed []string) {
	b.Helper()
	for _, program := range programs {
		data, err := os.ReadFile(filepath.Join(dir, filepath.Base(program.Dir), "state.json"))
		require.NoError(b, err)
		var entry scan.Entry
		require.NoError(b, json.Unmarshal(data, &entry))
		for _, f := range entry.Findings {
			for _, flag := range append(f.Alike, f.Flag) {
				blamed = append(blamed, program.Input+" "+flag)
			}
		}
	}
	return blamed
}

var printedType = regexp.MustCompile(`vector\.print \S+ : (.*)`)

// changesPrintedTypes reports whether a line of the loop's is a false alarm,
// since the pass has the program print its values as other types.
func changesPrintedTypes(b *testing.B, release int, failure string) bool {
	split := strings.LastIndexByte(failure, ' ')
	types := func(args ...string) (printed []string) {
		for _, match := range printedType.FindAllStringSubmatch(examples.Opt(b, release, "", args...), -1) {
			printed = append(printed, match[1])
		}
		return printed
	}
	before := types(failure[:split])
	return slices.ContainsFunc(types(failure[:split], failure[split+1:]), func(t string) bool { return !slices.Contains(before, t) })
}

// BenchmarkScan compares scan, with one job, with shell loops over the same passes and
// programs: those findings of MLIR 22 that $FINDINGS lists, or else those among the examples.
func BenchmarkScan(b *testing.B) {
	const release = 22
	cases, err := filepath.Glob(examples.Dir("*", "case.json"))
	require.NoError(b, err)
	if chosen := strings.Fields(os.Getenv("FINDINGS")); len(chosen) > 0 {
		cases = nil
		for _, directory := range chosen {
			cases = append(cases, filepath.Join(directory, "case.json"))
		}
	}
	var programs []examples.Finding
	var directories, inputs []string
	for _, path := range cases {
		if f := examples.Load(b, filepath.Dir(path)); f.Release == release && f.Kind != string(verdict.UndefinedInput) {
			programs = append(programs, f)
			directories = append(directories, f.Dir)
			inputs = append(inputs, f.Input)
		}
	}
	prefix, dir := examples.Prefix(b, release), b.TempDir()
	scanTo := func(dir string, flags ...string) spent {
		args := slices.Concat([]string{"scan", "-j1", "--mlir", prefix, "-o", dir}, flags, directories)
		_, took := measured(b, exec.CommandContext(b.Context(), examples.Dir("..", "bin", "mlir-reduce-diff"), args...))
		return took
	}
	whole := scanTo(dir)

	// A second scan has nothing left to do, and tells the passes.
	options := task.Options{Pool: toolchain.NewPool(1)}
	options.Toolchains, err = compilers.FindToolchains(b.Context(), options.Pool, []string{prefix})
	require.NoError(b, err)
	summary, err := scan.Run(b.Context(), scan.Config{Paths: directories, Dir: dir, Options: options})
	require.NoError(b, err)
	const line = "scan of %d programs with %d flags: %.1f s, %.1f s of CPU, %d failures\n"
	fmt.Printf(line, len(programs), len(summary.Passes), whole.elapsed.Seconds(), whole.cpu.Seconds(), len(scanned(b, dir, programs)))

	// The loops know no levels and no run as written, so they get only the optimisations, with their default options.
	var optimisations, flags []string
	for _, flag := range summary.Passes {
		if !strings.Contains(flag, "=") && !lowering.Lowers(pipeline.Pass{Name: flag[1:]}) {
			optimisations, flags = append(optimisations, flag), append(flags, "--flag="+flag)
		}
	}
	dir = b.TempDir()
	ours := scanTo(dir, flags...)
	blamed := scanned(b, dir, programs)
	fmt.Printf(line, len(programs), len(flags), ours.elapsed.Seconds(), ours.cpu.Seconds(), len(blamed))

	t := summary.Toolchain
	plain := lowering.PlainLowering(pipeline.Stage{}, pipeline.Command{Stages: []pipeline.Stage{{Runner: true}}})
	require.NoError(b,
		os.WriteFile(filepath.Join(dir, "lower"), []byte("#!/bin/sh\nexec "+plain.Lowering().On(t, true).Shell("")+"\n"), 0o700))
	for _, loop := range []struct{ name, skip string }{{"loop", ""}, {"skipping-loop", "yes"}} {
		cmd := exec.CommandContext(b.Context(), "bash", slices.Concat([]string{"-c", scanLoop, "loop"}, inputs)...)
		cmd.Env = append(os.Environ(), "OPT="+t.Opt, "LOWER="+filepath.Join(dir, "lower"),
			"PASSES="+strings.Join(optimisations, " "), "SKIP="+loop.skip,
			"RUNNER="+t.Runner+" -e main -entry-point-result=void -shared-libs="+strings.Join(t.Libraries(), ","))
		out, theirs := measured(b, cmd)
		failures := strings.FieldsFunc(out, func(r rune) bool { return r == '\n' })
		missed := slices.DeleteFunc(slices.Clone(failures), func(f string) bool { return slices.Contains(blamed, f) })
		fmt.Printf("%s: %.1f s, %.1f s of CPU, %d failures, of which scan lacks %q\n",
			loop.name, theirs.elapsed.Seconds(), theirs.cpu.Seconds(), len(failures), missed)
		b.ReportMetric(theirs.elapsed.Seconds()/ours.elapsed.Seconds(), "x-"+loop.name)
		b.ReportMetric(theirs.cpu.Seconds()/ours.cpu.Seconds(), "x-cpu-"+loop.name)
		require.NotEmpty(b, failures)
		for _, failure := range missed {
			require.True(b, changesPrintedTypes(b, release, failure), "scan misses %s", failure)
		}
	}
}
