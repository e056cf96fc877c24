package screen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func trialOf(t *testing.T, flags string) Trial {
	t.Helper()
	passes, err := pipeline.ParseFlags(flags)
	require.NoError(t, err)
	return Trial{Passes: passes}
}

func TestATrialReadsBackTheSame(t *testing.T) {
	for _, flags := range []string{"-cse", `-a="x=1 y=it's \$(b)" -c`, "-pass-pipeline=builtin.module(func.func(a{x=1 y=2}),b)"} {
		trial := trialOf(t, flags)
		assert.Equal(t, trial, trialOf(t, trial.String()), flags)
	}
}

// suspects returns the groups of flags that a screen suspects on a program.
func suspects(t *testing.T, release int, program string, flags ...string) (groups [][]string) {
	t.Helper()
	config := Config{Pool: toolchain.NewPool(2)}
	toolchains, err := toolchain.Find(t.Context(), config.Pool, []string{examples.Prefix(t, release)})
	require.NoError(t, err)
	config.Toolchain = toolchains[0]
	var trials []Trial
	for _, flag := range flags {
		trials = append(trials, trialOf(t, flag))
	}
	s, err := New(t.Context(), config)
	require.NoError(t, err)
	s, err = s.With(t.Context(), trials)
	require.NoError(t, err)
	_, err = s.Run(t.Context(), program, 0, func(suspect Suspect) error {
		var group []string
		for _, trial := range suspect.Trials {
			group = append(group, trial.String())
		}
		groups = append(groups, group)
		return nil
	})
	require.NoError(t, err)
	return groups
}

func TestPassesThatOnlyFoldAreOneSuspect(t *testing.T) {
	got := suspects(t, 22, examples.Load(t, "llvm-90238").Text(t), "-canonicalize", "-cse", "-affine-loop-unroll", "-inline")
	assert.Equal(t, [][]string{{"-canonicalize", "-inline"}}, got)
}

// MLIR 19 stops at the first error, and later releases go on.
func TestAFailureCostsNoOtherPassItsTurn(t *testing.T) {
	for release, bug := range map[int]string{19: "llvm-115293", 22: "llvm-216289"} {
		example := examples.Load(t, bug)
		got := suspects(t, release, example.Text(t), "-test-pass-failure",
			"-test-pass-crash", "-cse", "-test-pass-create-invalid-ir=emit-invalid-ir", example.Flag)
		assert.Equal(t, [][]string{{"-test-pass-crash"}, {"-test-pass-create-invalid-ir=emit-invalid-ir"}, {example.Flag}}, got, release)
	}
}

func TestAliasesAndResourcesShareAProcess(t *testing.T) {
	const program = `#here = loc("a.c":1:2)
func.func @f() -> tensor<1xi32> attributes {origin = #here} {
  %0 = arith.constant dense_resource<blob> : tensor<1xi32>
  return %0 : tensor<1xi32>
}
{-# dialect_resources: { builtin: { blob: "0x0400000007000000" } } #-}`
	assert.Empty(t, suspects(t, 22, program, "-cse"), "a pass that cannot be screened would be a suspect")
}
