package passes_test

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

func needsToolchain(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a toolchain")
	}
}

func genericForm(t *testing.T, release int, text string) *mlirtext.Module {
	t.Helper()
	m, err := mlirtext.Parse("", examples.Opt(t, release, text, "--mlir-print-op-generic"))
	require.NoError(t, err)
	m.Normalize()
	return m
}

// reduceWithoutPanics fails the test if a reduction pass panics, which the search would survive.
func reduceWithoutPanics(t *testing.T, m *mlirtext.Module, opts reduce.Options) reduce.Result {
	t.Helper()
	opts.Removable = passes.Removable
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.NoError(t, err)
	for _, pass := range result.Passes {
		assert.Zero(t, pass.Panics, "%s panicked: %s", pass.Name, pass.FirstPanic)
	}
	return result
}

var config = passes.Config{Entry: "main", Batched: true, Dialects: []string{"vector", "index", "llvm"}}

// Each golden file names a release, whose mlir-opt reads the input and prints the result.
func TestPasses(t *testing.T) {
	needsToolchain(t)
	forEachGolden(t, "testdata/*.mlir", func(t *testing.T, g golden) {
		release := g.number(t, "MLIR")
		result := reduceWithoutPanics(t, genericForm(t, release, g.input), g.options(t, config))
		g.check(t, examples.Opt(t, release, result.Module.String()))
	})
}

// collector keeps a sample of the candidates, and lets none win.
type collector struct{ programs []string }

func (c *collector) Check(_ context.Context, programs []string) ([]interestingness.Verdict, error) {
	for i := 0; i < len(programs); i += 1 + len(programs)/24 {
		c.programs = append(c.programs, programs[i])
	}
	return slices.Repeat([]interestingness.Verdict{interestingness.Uninteresting}, len(programs)), nil
}

func (c *collector) Confirm(context.Context, string) (bool, error) { return true, nil }

func TestCandidatesVerify(t *testing.T) {
	needsToolchain(t)
	for _, name := range []string{"affine-fusion-update-50", "tosa-spirv-tanh-60", "affine-vectorize-tail-100", "llvm-219456", "llvm-129529"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, all := examples.Load(t, name), &collector{}
			reduceWithoutPanics(t, genericForm(t, f.Release, f.Text(t)), reduce.Options{
				Test: all, Passes: passes.All(config),
			})
			cmd := exec.CommandContext(t.Context(), f.Prefix+"/bin/mlir-opt", "--split-input-file", "--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false")
			var stdout, stderr strings.Builder
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(strings.Join(all.programs, "// -----\n")), &stdout, &stderr
			_ = cmd.Run() // its status only says that some did not verify
			valid := strings.Count(stdout.String(), "module {")
			t.Logf("%d of %d verify", valid, len(all.programs))
			assert.Greater(t, len(all.programs), 10)
			assert.GreaterOrEqual(t, 100*valid, 95*len(all.programs), "%.3000s", &stderr)
		})
	}
}

func TestHazards(t *testing.T) {
	needsToolchain(t)
	for body, want := range map[string]int{
		"affine.for %i = 0 to 2 { affine.store %c1, %m[0, %i * 2] : memref<2x3xindex> }":                      0,
		"affine.for %i = 0 to 3 { affine.store %c1, %m[0, %i * 2] : memref<2x3xindex> }":                      1,
		"affine.for %i = 0 to 9 { affine.store %c1, %m[%i mod 2, -(%i mod 3) + 2] : memref<2x3xindex> }":      0,
		"affine.for %i = 3 to 3 { affine.store %c1, %m[%i, 0] : memref<2x3xindex> }":                          0,
		"scf.for %i = %c0 to %c3 step %c1 { memref.store %c1, %m[%i, %c0] : memref<2x3xindex> }":              1,
		"scf.for %i = %c0 to %c3 step %c0 { }":                                                                1,
		"scf.parallel (%i) = (%c0) to (%c3) step (%c1) { memref.store %i, %m[%c0, %i] : memref<2x3xindex> }":  0,
		"scf.parallel (%i) = (%c0) to (%c3) step (%c1) { memref.store %i, %m[%c0, %c1] : memref<2x3xindex> }": 1,
	} {
		m := genericForm(t, 19, fmt.Sprintf(`func.func @main(%%m: memref<2x3xindex>) {
			%%c0 = arith.constant 0 : index
			%%c1 = arith.constant 1 : index
			%%c3 = arith.constant 3 : index
			%s
			return }`, body))
		assert.Equal(t, want, passes.Hazards(m), body)
	}
}
