package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

// model describes a program that is nearly all weights: a chain of square matrix products in i8.
type model struct {
	bytes, layers int
	resources     bool
}

// weights returns an attribute for each layer, the section that those need, and the width of a layer.
func (m model) weights() (attrs []string, section string, width int) {
	width = int(math.Sqrt(float64(m.bytes / 2 / m.layers)))
	random, data := rand.NewChaCha8([32]byte{}), make([]byte, width*width)
	var blobs []string
	for i := range m.layers {
		_, _ = random.Read(data)
		attr := fmt.Sprintf(`dense<"0x%X">`, data)
		if m.resources {
			attr, blobs = fmt.Sprintf("dense_resource<w%d>", i), append(blobs, fmt.Sprintf(`w%d: "0x04000000%X"`, i, data))
		}
		attrs = append(attrs, fmt.Sprintf("%s : tensor<1x%[2]dx%[2]dxi8>", attr, width))
	}
	if m.resources {
		section = "{-# dialect_resources: { builtin: {\n" + strings.Join(blobs, ",\n") + "\n} } #-}\n"
	}
	return attrs, section, width
}

// miscompiled ends in two clamps whose ranges do not meet, which -canonicalize merges wrongly on MLIR 19.
func (m model) miscompiled() string {
	attrs, section, width := m.weights()
	var text strings.Builder
	text.WriteString("func.func private @printMemrefI32(tensor<*xi32>)\nfunc.func @main() {\n%x0 = arith.constant dense<1> : !narrow\n")
	for i, attr := range attrs {
		fmt.Fprintf(&text, `%%w%[1]d = arith.constant %[3]s
%%y%[1]d = tosa.matmul %%x%[1]d, %%w%[1]d : (!narrow, tensor<1x%[4]dx%[4]dxi8>) -> !wide
%%x%[2]d = tosa.cast %%y%[1]d : (!wide) -> !narrow
`, i, i+1, attr, width)
	}
	fmt.Fprintf(&text,
		`%%a = tosa.clamp %%x%d {min_int = -100, max_int = -50, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (!narrow) -> !narrow
%%b = tosa.clamp %%a {min_int = 10, max_int = 20, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (!narrow) -> !narrow
%%c = tosa.cast %%b : (!narrow) -> !wide
%%d = tensor.cast %%c : !wide to tensor<*xi32>
call @printMemrefI32(%%d) : (tensor<*xi32>) -> ()
return
}
`, m.layers)
	return fmt.Sprintf("!narrow = tensor<1x1x%[1]dxi8>\n!wide = tensor<1x1x%[1]dxi32>\n", width) + text.String() + section
}

// crashing reads its weights before an scf.if that is never reached, on which -remove-dead-values crashes on MLIR 22.
func (m model) crashing() string {
	attrs, section, width := m.weights()
	var uses strings.Builder
	for i, attr := range attrs {
		fmt.Fprintf(&uses, `%%w%[1]d = arith.constant %[2]s
%%x%[1]d = tensor.extract %%w%[1]d[%%i, %%i, %%i] : tensor<1x%[3]dx%[3]dxi8>
vector.print %%x%[1]d : i8
`, i, attr, width)
	}
	return "func.func @f(%i: index) {\n" + uses.String() + `%yes = arith.constant true
cf.cond_br %yes, ^end, ^never
^never:
%also = arith.constant true
scf.if %also {
vector.print %yes : i1
}
return
^end:
return
}
` + section
}

// peakMemory runs the command, and returns the most bytes that its own process had resident.
// It has to watch, since the figure that comes with the exit status is the greatest among the tools too.
func peakMemory(tb testing.TB, want exitStatus, args ...string) (peak int) {
	tb.Helper()
	var output bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	require.NoError(tb, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the status is checked below
		close(ended)
	}()
	for {
		select {
		case <-ended:
			require.EqualValues(tb, want, cmd.ProcessState.ExitCode(), "%.2000s", &output)
			return peak
		case <-time.After(10 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			_, highWaterMark, _ := strings.Cut(string(status), "VmHWM:")
			var kibibytes int
			_, _ = fmt.Sscan(highWaterMark, &kibibytes)
			peak = max(peak, kibibytes<<10)
		}
	}
}

func TestEndlessPrintingAndDamagedInputsTakeLittleMemory(t *testing.T) {
	t.Parallel()
	const gigabyte = 1_000_000_000
	prefix := examples.Prefix(t, 22)
	for name, printing := range map[string]string{
		"lines": "vector.print %one : i32",
		"words": "vector.print %one : i32 punctuation <comma>",
	} {
		t.Run(name, func(t *testing.T) {
			input := tempFile(t, "input.mlir", `func.func @main() {
  %yes = arith.constant true
  %one = arith.constant 1 : i32
  scf.while : () -> () { scf.condition(%yes) } do {
    `+printing+`
    scf.yield
  }
  return
}`)
			assert.Less(t,
				peakMemory(t, inconclusive, "check", input, "--flag=-canonicalize", "--max-time=40s", "-j1", "--mlir", prefix), gigabyte)
		})
	}
	function := tempFile(t, "f.mlir", "func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> { return %a : tensor<?xf32> }")
	hugeHeader := tempFile(t, "x.npy", "\x93NUMPY\x02\x00\xff\xff\xff\xff")
	for _, input := range []string{"@/dev/zero", "4xf32=@/dev/zero", "99999999999xf32=@/dev/zero", "@" + hugeHeader} {
		assert.Less(t, peakMemory(t, badUsage, "sanitize", function, "--input="+input, "--mlir", prefix), gigabyte)
	}
}

// BenchmarkMemory reports the peak memory of a whole run, without that of the tools, as a multiple of the input's size.
func BenchmarkMemory(b *testing.B) {
	const size = 50_000_000
	for _, bug := range []struct {
		name, flag string
		release    int
		program    func(model) string
	}{
		{"wrong-code", "-canonicalize", 19, model.miscompiled},
		{"crash", "-remove-dead-values", 22, model.crashing},
	} {
		for _, m := range []model{{size, 20, false}, {size, 20, true}, {size, 1, false}, {size, 1, true}} {
			b.Run(fmt.Sprintf("%s/constants=%d/resources=%t", bug.name, m.layers, m.resources), func(b *testing.B) {
				input, text := filepath.Join(b.TempDir(), "model.mlir"), bug.program(m)
				require.NoError(b, os.WriteFile(input, []byte(text), 0o600))
				peak := 0
				for b.Loop() {
					peak = max(peak, peakMemory(b, reproduced, input, "--flag="+bug.flag, "--mlir", examples.Prefix(b, bug.release), "-j2"))
				}
				b.ReportMetric(float64(peak)/1e6, "peak-MB")
				b.ReportMetric(float64(peak)/float64(len(text)), "peak/input")
			})
		}
	}
}
