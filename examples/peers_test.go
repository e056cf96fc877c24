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
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/outfile"
)

// peerTest is the test that a user would write for a peer. It counts the calls that it answers,
// and keeps the shortest program that passed, since mlir-reduce writes nothing if it is stopped.
const peerTest = `#!/bin/bash
set -o pipefail
export LLVM_DISABLE_SYMBOLIZATION=1
file=${1:-input.mlir}
run() { timeout 10 bash -o pipefail -c "$1" - "$file" | sed 's/base@ = 0x[0-9a-f]*//'; }
baseline=%[2]s variant=%[3]s
if [ %[4]s = crash ]; then
  run "$variant" > log 2>&1; grep -q 'PLEASE submit a bug report' log
else
  a=$(run "$baseline" 2> /dev/null) && b=$(run "$variant" 2> /dev/null) && [ "$a" != "$b" ]
fi
status=$?
echo >> %[1]s/checks
((status == 0)) || exit %[5]d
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

// peer is a reducer that works on input.mlir with test.sh.
type peer struct {
	name    string
	command []string
	// interesting is the status by which the test says so.
	interesting int
}

func peersFor(b *testing.B, f examples.Finding, jobs string) []peer {
	b.Helper()
	ours := examples.Dir("..", "bin", "mlir-reduce-diff")
	return []peer{
		{name: "ours, --test", command: []string{ours, "input.mlir", "--test", "./test.sh", "-j", jobs, "--mlir", f.Prefix}},
		{name: "mlir-reduce", interesting: 1, command: []string{
			f.Prefix + "/bin/mlir-reduce", "input.mlir", "-o", "out.mlir", "-reduction-tree=traversal-mode=0 test=./test.sh",
		}},
		{name: "cvise", command: []string{"cvise", "--not-c", "--n", jobs, "test.sh", "input.mlir"}},
		{name: "shrinkray", command: []string{
			examples.Extra(b, "shrinkray", "shrinkray") + "/bin/shrinkray",
			"--no-llm", "--ui=basic", "--input-type=arg", "--parallelism", jobs, "./test.sh", "input.mlir",
		}},
	}
}

// BenchmarkPeers gives the product, mlir-reduce, C-Vise and Shrink Ray the same script, the same jobs and $LIMIT seconds each.
// The first row of a finding is the product with the two commands in place of the script.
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
				filepath.Base(f.Dir), reducer, ours.Before.Ops, opsIn(b, f, file), checks, seconds, truth)
		}
		file := filepath.Join(b.TempDir(), "ours.mlir")
		require.NoError(b, outfile.Replace(file, ours.Program))
		row("ours, commands", file, ours.Checks, seconds)
		c := peerCase{f.Text(b), f.Line(f.Baseline, `"$1"`), f.Line(f.Variant, `"$1"`), f.Kind}
		for _, p := range peersFor(b, f, jobs) {
			file, checks, seconds := runPeer(b, c, limit, 1-p.interesting, p.interesting, p.command...)
			require.Greater(b, checks, 1, "%s did not get going", p.name)
			row(p.name, file, checks, seconds)
		}
	}
}

// opsIn counts the ops of a file. The size that check gives may include a harness.
func opsIn(b *testing.B, f examples.Finding, file string) int {
	b.Helper()
	generic, err := exec.CommandContext(b.Context(), f.Prefix+"/bin/mlir-opt", file, "--mlir-print-op-generic").Output()
	require.NoError(b, err)
	m, err := mlirtext.Parse(file, string(generic))
	require.NoError(b, err)
	return m.CountOps()
}
