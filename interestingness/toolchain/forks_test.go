//go:build linux && amd64

package toolchain_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/toolchain"
)

func optOf(t *testing.T, release int) string {
	t.Helper()
	return filepath.Join(examples.Prefix(t, release), "bin", "mlir-opt")
}

func run(t *testing.T, pool *toolchain.Pool, c toolchain.Command, purpose toolchain.Purpose) toolchain.Result {
	t.Helper()
	c.Purpose = purpose
	result, err := pool.Run(t.Context(), c)
	require.NoError(t, err)
	return result
}

func TestATrialEndsAsAFreshProcessDoes(t *testing.T) {
	const program = "func.func @f(%a: i32) -> i32 {\n %b = arith.subi %a, %a : i32\n return %b : i32\n}"
	for _, release := range []int{19, 20, 21, 22} {
		opt, pool := optOf(t, release), toolchain.NewPool(1)
		for _, c := range []toolchain.Command{
			{Args: []string{"-canonicalize"}, Stdin: program},
			{Args: []string{"in.mlir", "-o", "out.mlir"}, Files: map[string]string{"in.mlir": program}, Collect: []string{"out.mlir"}},
			{Args: []string{"-canonicalize=max-iterations=2", "-cse", "--dump-pass-pipeline"}, Stdin: program},
			{Args: slices.Repeat([]string{"-cse"}, 200), Stdin: program}, // more than a fork takes
			{Args: []string{"-cse"}, Stdin: "no IR"},
			{Args: []string{"-no-such-pass"}},
		} {
			c.Path = opt
			fresh, forked := run(t, pool, c, toolchain.Evidence), run(t, pool, c, toolchain.Trial)
			fresh.Elapsed, fresh.CPU = forked.Elapsed, forked.CPU
			assert.Equal(t, fresh, forked, "%d %v", release, c.Args)
		}
	}
}

func TestTrialsShareTheirAddressesAndEvidenceDoesNot(t *testing.T) {
	crash := toolchain.Command{Path: optOf(t, 22), Args: []string{"-test-pass-crash"}}
	pool := toolchain.NewPool(1)
	firstAddress := func(purpose toolchain.Purpose) string {
		result := run(t, pool, crash, purpose)
		assert.NotZero(t, result.Signal)
		return regexp.MustCompile(`0x[0-9a-f]{16}`).FindString(result.Stderr)
	}
	// Two trials in a row may have the closing of an idle server between them.
	trials := map[string]int{}
	for range 5 {
		trials[firstAddress(toolchain.Trial)]++
	}
	assert.Less(t, len(trials), 5)
	if random, _ := os.ReadFile("/proc/sys/kernel/randomize_va_space"); strings.TrimSpace(string(random)) != "0" {
		assert.NotContains(t, trials, firstAddress(toolchain.Evidence))
	}
}

func TestAConfinedTrialKeepsToItsFiles(t *testing.T) {
	named, private := fileWith(t, "module @named {}"), fileWith(t, "module @private {}")
	opt, pool := optOf(t, 22), confinedPool(t, named)
	assert.Contains(t, run(t, pool, toolchain.Command{Path: opt, Args: []string{named}}, toolchain.Trial).Stdout, "@named")
	for _, args := range [][]string{{private}, {named, "-o", filepath.Join(t.TempDir(), "out.mlir")}} {
		_, err := pool.Run(t.Context(), toolchain.Command{Path: opt, Args: args, Purpose: toolchain.Trial})
		require.ErrorIs(t, err, toolchain.ErrConfined, args)
	}
}

func TestATrialOfAScriptRunsTheScript(t *testing.T) {
	wrapper := filepath.Join(t.TempDir(), "mlir-opt")
	text := "#!/bin/sh\necho wrapped >&2\nexec " + optOf(t, 22) + ` "$@"` + "\n"
	require.NoError(t, os.WriteFile(wrapper, []byte(text), 0o700))
	pool := toolchain.NewPool(1)
	for range 3 {
		result := run(t, pool, toolchain.Command{Path: wrapper, Args: []string{"--mlir-print-op-generic"}}, toolchain.Trial)
		assert.Equal(t, "wrapped\n", result.Stderr)
		assert.Contains(t, result.Stdout, `"builtin.module"`)
	}
}
