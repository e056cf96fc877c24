package passes_test

import (
	"context"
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
	for _, name := range []string{
		"affine-fusion-update-50", "tosa-spirv-tanh-60", "affine-vectorize-tail-100", "llvm-219456", "llvm-129529",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, all := examples.Load(t, name), &collector{}
			reduceWithoutPanics(t, genericForm(t, f.Release, f.Text(t)), reduce.Options{
				Test: all, Passes: passes.All(config),
			})
			cmd := exec.CommandContext(t.Context(), f.Prefix+"/bin/mlir-opt",
				"--split-input-file", "--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false")
			var stdout, stderr strings.Builder
			cmd.Stdin = strings.NewReader(strings.Join(all.programs, "// -----\n"))
			cmd.Stdout = &stdout
			cmd.Stderr = &stderr
			_ = cmd.Run() // its status only says that some did not verify
			valid := strings.Count(stdout.String(), "module {")
			t.Logf("%d of %d verify", valid, len(all.programs))
			assert.Greater(t, len(all.programs), 10)
			assert.GreaterOrEqual(t, 100*valid, 95*len(all.programs), "%.3000s", &stderr)
		})
	}
}
