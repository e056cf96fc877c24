package examples_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/outfile"
)

// unreduced returns the findings that $FINDINGS lists, or else the unreduced ones among the examples.
func unreduced(b *testing.B) []examples.Finding {
	b.Helper()
	dirs := strings.Fields(os.Getenv("FINDINGS"))
	if len(dirs) == 0 {
		best, _ := filepath.Glob(examples.Dir("*", "best.mlir"))
		for _, path := range best {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	var findings []examples.Finding
	for _, dir := range dirs {
		findings = append(findings, examples.Load(b, dir))
	}
	return findings
}

// product runs the command, which `make bench` has built, and returns its result and how long it took.
func product(b *testing.B, f examples.Finding, args ...string) (finding.Result, float64) {
	b.Helper()
	return productWith(b, append(args, f.Args()...)...)
}

func productWith(b *testing.B, args ...string) (finding.Result, float64) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), examples.Dir("..", "bin", "mlir-reduce-diff"), append(args, "--json=-")...)
	start := time.Now()
	out, _ := cmd.Output() // the verdict is in the result
	var result finding.Result
	_ = json.Unmarshal(out, &result) // a program that is refused has no verdict
	return result, time.Since(start).Seconds()
}

func reduceWith(b *testing.B, f examples.Finding, args ...string) (finding.Result, float64) {
	b.Helper()
	result, seconds := product(b, f, append([]string{f.Input, "-o", filepath.Join(b.TempDir(), "out.mlir")}, args...)...)
	require.NotNil(b, result.After, f.Dir)
	return result, seconds
}

// peerTest is the test that a user would write for a peer. It counts its calls,
// and keeps the shortest program that passed, since mlir-reduce writes nothing if it is stopped.
const peerTest = `#!/bin/bash
set -o pipefail
export LLVM_DISABLE_SYMBOLIZATION=1
file=${1:-input.mlir}
echo >> %[1]s/checks
run() { timeout 10 bash -o pipefail -c "$1" - "$file" | sed 's/base@ = 0x[0-9a-f]*//'; }
baseline=%[2]s variant=%[3]s
if [ %[4]s = crash ]; then
  run "$variant" > log 2>&1; grep -q 'PLEASE submit a bug report' log
else
  a=$(run "$baseline" 2> /dev/null) && b=$(run "$variant" 2> /dev/null) && [ "$a" != "$b" ]
fi || exit %[5]d
[ $(wc -c < "$file") -lt $(wc -c < %[1]s/best.mlir) ] && cp "$file" %[1]s/best.$$ && mv %[1]s/best.$$ %[1]s/best.mlir
exit %[6]d
`

// peerCase is a program and the commands that a peer's test runs on "$1".
type peerCase struct{ program, baseline, variant, kind string }

func runPeer(
	b *testing.B, c peerCase, seconds string, uninteresting, interesting int, command ...string,
) (result string, checks int, took float64) {
	b.Helper()
	dir := b.TempDir()
	quoted := func(command string) string { return "'" + strings.ReplaceAll(command, "'", `'\''`) + "'" }
	for name, text := range map[string]string{
		"input.mlir": c.program, "best.mlir": c.program, "checks": "",
		"test.sh": fmt.Sprintf(peerTest, dir, quoted(c.baseline), quoted(c.variant), c.kind, uninteresting, interesting),
	} {
		require.NoError(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		examples.Missing(b, command[0])
	}
	cmd := exec.CommandContext(b.Context(), "timeout", append([]string{"-k5", seconds}, command...)...)
	cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "TMPDIR="+dir)
	start := time.Now()
	_ = cmd.Run() // it is often stopped, and sometimes crashes
	calls, err := os.ReadFile(filepath.Join(dir, "checks"))
	require.NoError(b, err)
	return filepath.Join(dir, "best.mlir"), len(calls), time.Since(start).Seconds()
}

// BenchmarkPeers compares the product with mlir-reduce and C-Vise, under the same jobs and $LIMIT seconds each.
func BenchmarkPeers(b *testing.B) {
	jobs, limit := strconv.Itoa(runtime.NumCPU()), os.Getenv("LIMIT")
	fmt.Printf("\n%-28s %-17s %5s %5s %7s %8s  %s\n", "finding", "reducer", "ops", "left", "checks", "seconds", "true reproducer")
	for _, f := range unreduced(b) {
		ours, seconds := reduceWith(b, f, "-j", jobs, "--max-time", limit)
		row := func(reducer, file string, checks int, seconds float64) {
			judged, _ := product(b, f, "check", file)
			truth := "yes"
			if string(judged.Verdict) != f.Kind {
				truth = "no: " + string(judged.Verdict)
			}
			fmt.Printf("%-28s %-17s %5d %5d %7d %8.1f  %s\n",
				filepath.Base(f.Dir), reducer, ours.Before.Ops, judged.Before.Ops, checks, seconds, truth)
		}
		file := filepath.Join(b.TempDir(), "ours.mlir")
		require.NoError(b, outfile.Replace(file, ours.Program))
		row("mlir-reduce-diff", file, ours.Checks, seconds)
		c := peerCase{f.Text(b), f.Line(f.Baseline, `"$1"`), f.Line(f.Variant, `"$1"`), f.Kind}
		file, checks, seconds := runPeer(b, c, limit, 0, 1, f.Prefix+"/bin/mlir-reduce",
			"input.mlir", "-o", "out.mlir", "-reduction-tree=traversal-mode=0 test=./test.sh")
		row("mlir-reduce", file, checks, seconds)
		file, checks, seconds = runPeer(b, c, limit, 1, 0, "cvise", "--not-c", "--n", jobs, "test.sh", "input.mlir")
		row("cvise", file, checks, seconds)
	}
}

// BenchmarkOptions measures what shortcuts and a second job do to the time of a reduction.
func BenchmarkOptions(b *testing.B) {
	type total struct {
		seconds, cpu, sanitizer float64
		ops, checks, invalid    int
	}
	settings := [][]string{{"-j2", "--no-explain"}, {"-j1", "--no-explain"}, {"-j2", "--no-explain", "--exact"}}
	totals := make([]total, len(settings))
	for _, f := range unreduced(b) {
		var programs []string
		fmt.Printf("\n%-28s", filepath.Base(f.Dir))
		for i, args := range settings {
			result, seconds := reduceWith(b, f, args...)
			fmt.Printf(" %7.1f s %3d ops", seconds, result.After.Ops)
			t := &totals[i]
			t.seconds += seconds
			t.ops += result.After.Ops
			t.checks += result.Checks
			for _, stage := range result.Stats.Stages {
				t.cpu += stage.Seconds
				if stage.Name == "sanitizer" {
					t.sanitizer += stage.Seconds
				}
			}
			for _, pass := range result.Stats.Passes {
				t.invalid += pass.Invalid
			}
			programs = append(programs, result.Program)
		}
		if programs[0] != programs[1] {
			fmt.Print("  -j1 gives another file")
		}
	}
	fast, oneJob, exact := totals[0], totals[1], totals[2]
	fmt.Printf("\n--exact takes %.1f times as long, and leaves %d ops against %d\n", exact.seconds/fast.seconds, exact.ops, fast.ops)
	fmt.Printf("a candidate takes %.0f ms of CPU time with --exact and %.0f ms without, all overheads included\n",
		1000*exact.cpu/float64(exact.checks), 1000*fast.cpu/float64(fast.checks))
	fmt.Printf("-j1 takes %.2f times as long as -j2\n", oneJob.seconds/fast.seconds)
	fmt.Printf("the sanitizer takes %.0f%% of the CPU time\n", 100*fast.sanitizer/fast.cpu)
	fmt.Printf("%.1f%% of the candidates verify\n", 100-100*float64(fast.invalid)/float64(fast.checks))
}

// BenchmarkExplaining measures what the explanation adds to the median time of a reduction.
func BenchmarkExplaining(b *testing.B) {
	var without, with []float64
	for _, f := range unreduced(b) {
		_, plain := reduceWith(b, f, "--no-explain")
		_, explained := reduceWith(b, f)
		without = append(without, plain)
		with = append(with, explained)
	}
	slices.Sort(without)
	slices.Sort(with)
	middle := len(with) / 2
	fmt.Printf("\nexplaining adds %.0f%% to the median of %.1f s\n", 100*(with[middle]/without[middle]-1), without[middle])
}

// cost is the wall time and the CPU time of a process and its children, in seconds.
type cost struct{ wall, cpu float64 }

func costOf(b *testing.B, name string, args ...string) ([]byte, cost) {
	b.Helper()
	cmd, start := exec.CommandContext(b.Context(), name, args...), time.Now()
	out, _ := cmd.Output() // the status is a verdict
	require.NotNil(b, cmd.ProcessState)
	return out, cost{time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()}
}

// BenchmarkNegativeCheck measures `check --flag=-cse` where that finds nothing, in replays of the two commands that it shows.
func BenchmarkNegativeCheck(b *testing.B) {
	var wall, cpu []float64
	for _, f := range unreduced(b) {
		out, check := costOf(b, examples.Dir("..", "bin", "mlir-reduce-diff"),
			"check", f.Input, "--flag=-cse", "--mlir", f.Prefix, "--json=-")
		var result finding.Result
		if json.Unmarshal(out, &result) != nil || result.Verdict != "not-reproduced" || result.Baseline.Command == "" {
			continue
		}
		const replays = 3
		_, all := costOf(b, "bash", "-c", strings.Repeat(result.Baseline.Command+"\n"+result.Variant.Command+"\n", replays))
		wall = append(wall, replays*check.wall/all.wall)
		cpu = append(cpu, replays*check.cpu/all.cpu)
		fmt.Printf("\n%-28s %5.1f replays, %5.1f by CPU time (%.1f s)", filepath.Base(f.Dir), wall[len(wall)-1], cpu[len(cpu)-1], check.cpu)
	}
	require.NotEmpty(b, wall)
	slices.Sort(wall)
	slices.Sort(cpu)
	fmt.Printf("\nthe median is %.1f replays, and %.1f by CPU time\n", wall[len(wall)/2], cpu[len(cpu)/2])
}
