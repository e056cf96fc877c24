package sanitize_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

const oldest, newest = 19, 22

var genericForm = []string{"--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-print-debuginfo"}

var lowering = []string{
	"-convert-vector-to-scf", "-expand-strided-metadata", "-lower-affine", "-convert-scf-to-cf", "-convert-vector-to-llvm",
	"-convert-math-to-llvm", "-convert-complex-to-llvm", "-finalize-memref-to-llvm", "-convert-func-to-llvm", "-convert-arith-to-llvm",
	"-convert-cf-to-llvm", "-convert-ub-to-llvm", "-reconcile-unrealized-casts",
}

func readFile(tb testing.TB, elements ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	require.NoError(tb, err)
	return string(data)
}

// opt runs mlir-opt and returns its output in the form that the sanitizer reads.
func opt(tb testing.TB, release int, text string, flags ...string) string {
	tb.Helper()
	return examples.Opt(tb, release, text, append(flags[:len(flags):len(flags)], genericForm...)...)
}

func parse(tb testing.TB, text string) *mlirtext.Module {
	tb.Helper()
	module, err := mlirtext.Parse("lowered.mlir", text)
	require.NoError(tb, err)
	return module
}

func interpret(tb testing.TB, text string, opts sanitize.Options) sanitize.Result {
	tb.Helper()
	return sanitize.Run(tb.Context(), parse(tb, text), opts)
}

var memrefAddress = regexp.MustCompile(`base@ = 0x[0-9a-f]+`)

// runNatively returns what the real runner prints for @main, whose result has the given type.
func runNatively(tb testing.TB, release int, text, result string, flags ...string) string {
	tb.Helper()
	prefix, runner := examples.Prefix(tb, release), "mlir-runner"
	if release < 20 {
		runner = "mlir-cpu-runner"
	}
	args := append([]string{"-e", "main", "-entry-point-result=" + result}, flags...)
	for _, library := range []string{"libmlir_runner_utils", "libmlir_c_runner_utils"} {
		paths, _ := filepath.Glob(filepath.Join(prefix, "lib", library+".so*"))
		require.NotEmpty(tb, paths)
		args = append(args, "-shared-libs="+paths[0])
	}
	cmd := exec.CommandContext(tb.Context(), filepath.Join(prefix, "bin", runner), args...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &stderr
	out, err := cmd.Output()
	require.NoError(tb, err, "%.2000s", &stderr)
	return memrefAddress.ReplaceAllString(string(out), "base@ = ADDR")
}

func requireClean(tb testing.TB, result sanitize.Result) {
	tb.Helper()
	require.Equal(tb, sanitize.Clean, result.Status, "%s %+v", result.Reason, result.Fault)
}
