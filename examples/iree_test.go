package examples_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/task"
)

// BenchmarkIREE reduces the models that IREE gets wrong, and then gives C-Vise as much time, if it is installed.
// A replay is one run of both commands on the model, with the binaries behind the package's scripts.
func BenchmarkIREE(b *testing.B) {
	prefix, jobs := examples.IREE(b, "3.4.0"), strconv.Itoa(runtime.NumCPU())
	for _, tool := range []string{"iree-compile", "iree-run-module"} {
		native := toolchain.NewPool(1).Native(filepath.Join(prefix, "bin", tool))
		b.Setenv("PATH", filepath.Dir(native)+":"+os.Getenv("PATH"))
	}
	reports, err := filepath.Glob(examples.Dir("iree-*", "issue.md"))
	require.NoError(b, err)
	fmt.Printf("\n%-12s %-17s %5s %5s %7s %8s %8s  %s\n", "finding", "reducer", "ops", "left", "checks", "seconds", "replays", "verdict")
	for _, report := range reports {
		dir := b.TempDir()
		model := modelIn(b, report)
		paste(b, dir, model.Program, model) // which warms the caches
		_, replay := paste(b, dir, model.Program, model)
		ops := 0
		row := func(reducer string, left, checks int, seconds float64, verdict string) {
			fmt.Printf("%-12s %-17s %5d %5d %7d %8.1f %8.1f  %s\n",
				filepath.Base(filepath.Dir(report)), reducer, ops, left, checks, seconds, seconds/replay, verdict)
		}

		ours, seconds := productWith(b, report, "--mlir", prefix, "-j", jobs, "-o", filepath.Join(dir, "out.mlir"))
		require.NotNil(b, ours.After)
		ops = ours.Before.Ops
		outputs, _ := paste(b, b.TempDir(), ours.Program, ours)
		require.NotEqual(b, outputs[0], outputs[1])
		row("mlir-reduce-diff", ours.After.Ops, ours.Checks, seconds, string(ours.Verdict))

		if _, err := exec.LookPath("cvise"); err != nil {
			continue
		}
		onArgument := strings.NewReplacer(task.PortableFile, `"$1"`).Replace
		c := peerCase{
			strings.TrimLeft(model.Program, "\n"), onArgument(model.Baseline.Portable), onArgument(model.Variant.Portable), "wrong-code",
		}
		file, checks, seconds := runPeer(b, c, fmt.Sprintf("%.0f", seconds), 1, 0, "cvise", "--not-c", "--n", jobs, "test.sh", "input.mlir")
		judged, _ := productWith(b, "check", file, "--baseline="+model.Baseline.Portable,
			"--variant="+model.Variant.Portable, "--mlir", prefix)
		row("cvise", judged.Before.Ops, checks, seconds, string(judged.Verdict))
	}
}

// modelIn returns the program and the commands of a report as a result.
func modelIn(b *testing.B, report string) finding.Result {
	b.Helper()
	text, err := os.ReadFile(report)
	require.NoError(b, err)
	r, err := issue.Read(string(text), task.Request{}, true)
	require.NoError(b, err)
	side := func(command pipeline.Command) *finding.Side {
		return &finding.Side{Portable: command.Shell(task.PortableFile)}
	}
	return finding.Result{Program: r.Program, Baseline: side(r.Baseline), Variant: side(r.Variant)}
}

// paste runs a result's commands in a directory that holds only its program, and returns what they print and the seconds that they take.
func paste(b *testing.B, dir, program string, r finding.Result) (outputs []string, seconds float64) {
	b.Helper()
	require.NoError(b, outfile.Replace(filepath.Join(dir, task.PortableFile), program))
	start := time.Now()
	for _, side := range []*finding.Side{r.Baseline, r.Variant} {
		shell := exec.CommandContext(b.Context(), "bash", "-c", side.Portable)
		shell.Dir = dir
		out, err := shell.Output()
		require.NoError(b, err)
		outputs = append(outputs, string(out))
	}
	return outputs, time.Since(start).Seconds()
}
