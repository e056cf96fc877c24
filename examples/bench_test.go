package examples_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/reduce/finding"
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
	fmt.Printf("\nexplaining adds %.0f%% to the median of %.1f s\n", 100*(median(with)/median(without)-1), median(without))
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
	fmt.Printf("\nthe median is %.1f replays, and %.1f by CPU time\n", median(wall), median(cpu))
}

// BenchmarkReplays measures a whole run, with its explanation, in runs of the finding's two commands on the input.
func BenchmarkReplays(b *testing.B) {
	var wall, cpu []float64
	for _, f := range unreduced(b) {
		const replays = 3
		lines := f.Line(f.Baseline, f.Input) + "\n" + f.Line(f.Variant, f.Input) + "\n"
		_, all := costOf(b, "bash", "-c", "export LLVM_DISABLE_SYMBOLIZATION=1\n"+strings.Repeat(lines, replays))
		args := append(f.Args(), f.Input, "-o", filepath.Join(b.TempDir(), "out.mlir"), "--json=-")
		out, run := costOf(b, examples.Dir("..", "bin", "mlir-reduce-diff"), args...)
		var result finding.Result
		require.NoError(b, json.Unmarshal(out, &result))
		require.NotNil(b, result.After, f.Dir)
		wall = append(wall, replays*run.wall/all.wall)
		cpu = append(cpu, replays*run.cpu/all.cpu)
		fmt.Printf("\n%-28s %5d ops to %2d  %5.1f s, %4.1f replays  %5.1f s of CPU, %4.1f replays",
			filepath.Base(f.Dir), result.Before.Ops, result.After.Ops, run.wall, wall[len(wall)-1], run.cpu, cpu[len(cpu)-1])
	}
	fmt.Printf("\nthe median is %.1f replays, and %.1f by CPU time\n", median(wall), median(cpu))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
