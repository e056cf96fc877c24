package dialect_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/torch"
)

// ireeOpt returns what the tool prints, and its errors.
func ireeOpt(t *testing.T, programs []string, flags ...string) (printed, errors string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(),
		filepath.Join(examples.IREE(t, "3.14.0"), "bin", "iree-opt"), append(flags, "--split-input-file")...)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(strings.Join(programs, "\n// -----\n")), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", err.Error() + "\n" + stderr.String()
	}
	return stdout.String(), ""
}

// smallerForms returns the program with each class of dimensions shrunk in turn, and then with each dimension of size 1 dropped.
func smallerForms(t *testing.T, file string) (shrunk, dropped []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	generic, errors := ireeOpt(t, []string{string(text)}, "--mlir-print-op-generic")
	require.Empty(t, errors)
	fresh := func() *mlirtext.Module {
		m, err := mlirtext.Parse(file, generic)
		require.NoError(t, err)
		m.Normalize()
		torch.ToBuiltin(m)
		return m
	}
	textOf := func(m *mlirtext.Module) string {
		torch.FromBuiltin(m)
		return m.String()
	}
	for class := range dialect.NewShapes(fresh()).Shrinkable() {
		for _, size := range []int{1, 2} {
			m := fresh()
			s := dialect.NewShapes(m)
			d := s.Shrinkable()[class]
			if s.Size(d) <= size || !s.Shrink(d, 0, size) || s.Apply() != nil {
				continue
			}
			shrunk = append(shrunk, textOf(m.Clone()))
			if ok, err := dialect.DropUnitDim(m, d); ok && err == nil {
				dropped = append(dropped, textOf(m))
			}
		}
	}
	return shrunk, dropped
}

func TestStableHLOStillVerifiesWithSmallerShapes(t *testing.T) {
	for _, name := range []string{"attention", "convolutions", "layouts"} {
		shrunk, dropped := smallerForms(t, "eval/testdata/stablehlo/"+name+".mlir")
		assert.GreaterOrEqual(t, len(shrunk), 8, name)
		_, errors := ireeOpt(t, append(shrunk, dropped...))
		assert.Empty(t, errors, name)
	}
}

// Torch's ops hardly verify their shapes, so they are lowered to ops that do.
func TestTorchAndONNXKeepTrueShapesAsTheyShrink(t *testing.T) {
	for file, importing := range map[string]string{
		"testdata/aten.mlir": "",
		"testdata/onnx.mlir": "torch-onnx-to-torch-backend-pipeline,",
	} {
		shrunk, _ := smallerForms(t, file)
		assert.GreaterOrEqual(t, len(shrunk), 12, file)
		lowered, errors := ireeOpt(t, shrunk, "--pass-pipeline=builtin.module("+importing+"torch-to-iree)")
		assert.Empty(t, errors, file)
		assert.NotContains(t, lowered, "cf.assert %false", file)
	}
}
