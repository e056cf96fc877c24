package examples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

// peeling is a pass that MLIR 22 gets wrong on peeledLoop, which runs no iteration.
const peeling = "-scf-for-loop-peeling=peel-front=true"

const peeledLoop = `func.func @loop(%n: index) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    vector.print %i : index
  }
  return
}
`

// mainWith returns a miscompiled program with some more text in its @main.
func mainWith(body string) string {
	return peeledLoop + "func.func @main() {\n%c0 = arith.constant 0 : index\n" + body + "call @loop(%c0) : (index) -> ()\nreturn\n}\n"
}

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func written(b *testing.B, dir, name, text string) string {
	b.Helper()
	path := filepath.Join(dir, name)
	require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// dimension is one way in which a job can be large.
type dimension struct {
	name  string
	usual int
	// args returns the command line for a job of some size, whose files it writes to a directory.
	args func(b *testing.B, dir string, size int) []string
	says string // when it has gone well
}

func reducing(b *testing.B, dir, program string) []string {
	b.Helper()
	return []string{written(b, dir, "in.mlir", program), "--flag=" + peeling, "-o", filepath.Join(dir, "out.mlir")}
}

var dimensions = []dimension{
	{"ops", 400, func(b *testing.B, dir string, ops int) []string {
		steps := numbered(ops/2, "%%v%[2]d = arith.addi %%v%[1]d, %%v0 : i32\nvector.print %%v%[2]d : i32\n")
		return reducing(b, dir, mainWith("%v0 = arith.constant 3 : i32\n"+steps))
	}, "ForLoopPeelingPattern"},
	{"elements", 100_000, func(b *testing.B, dir string, elements int) []string {
		const function = "func.func @f(%%a: %[1]s, %%b: %[1]s) -> %[1]s {\n%%0 = arith.mulf %%a, %%b : %[1]s\nreturn %%0 : %[1]s\n}\n"
		program := fmt.Sprintf(function, fmt.Sprintf("tensor<%dx500xf32>", elements/500))
		return []string{"check", written(b, dir, "in.mlir", program), "--flag=-convert-elementwise-to-linalg"}
	}, "not reproduced"},
	{"functions", 20, func(b *testing.B, dir string, functions int) []string {
		program := numbered(functions, "func.func @f%d(%%a: i32) -> i32 {\n%%c = arith.constant %d : i32\n"+
			"%%0 = arith.addi %%a, %%c : i32\n%%1 = arith.addi %%0, %%c : i32\nreturn %%1 : i32\n}\n")
		return []string{"check", written(b, dir, "in.mlir", program), "--flag=-canonicalize"}
	}, "not reproduced"},
	{"passes", 20, func(b *testing.B, dir string, passes int) []string {
		f := examples.Load(b, "scf-peel-front-300")
		more := strings.Repeat(" -cse -symbol-dce", passes/2)
		f.Baseline[0], f.Variant[0] = f.Baseline[0]+more, f.Variant[0]+more
		return append(f.Args(), written(b, dir, "in.mlir", mainWith("")), "-o", filepath.Join(dir, "out.mlir"))
	}, "ForLoopPeelingPattern"},
	{"files", 4, func(b *testing.B, dir string, files int) []string {
		for i := range files {
			program := mainWith(fmt.Sprintf("%%v = arith.constant %d : i32\nvector.print %%v : i32\n", i))
			written(b, dir, fmt.Sprintf("in/%d.mlir", i), program)
		}
		return []string{"triage", filepath.Join(dir, "in"), "--flag=" + peeling, "-o", filepath.Join(dir, "out")}
	}, "Groups: 1,"},
}

// BenchmarkScale measures how the time grows when a job has ten times the usual ops, elements, functions, passes or files.
func BenchmarkScale(b *testing.B) {
	const factor = 10
	for _, d := range dimensions {
		b.Run(d.name, func(b *testing.B) {
			measure := func(size int) cost {
				args := append(d.args(b, b.TempDir(), size), "--mlir", examples.Prefix(b, 22))
				out, took := costOf(b, examples.Dir("..", "bin", "mlir-reduce-diff"), args...)
				require.Contains(b, string(out), d.says)
				return took
			}
			usual, large := measure(d.usual), measure(factor*d.usual)
			b.ReportMetric(usual.wall, "s-usual")
			b.ReportMetric(large.wall, "s-large")
			b.ReportMetric(large.wall/usual.wall, "times-as-long")
			b.ReportMetric(large.cpu/usual.cpu, "times-the-cpu")
		})
	}
}
