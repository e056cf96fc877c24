package finding_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/task"
)

func TestAnInterruptKeepsWhatWasGainedBeforeTheFailingPass(t *testing.T) {
	example, pool := examples.Load(t, "crash-dead-values-450"), toolchain.NewPool(2)
	toolchains, err := compilers.FindToolchains(t.Context(), pool, []string{example.Prefix})
	require.NoError(t, err)
	passes, err := pipeline.ParseFlags("-strip-debuginfo -remove-dead-values")
	require.NoError(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var saved string
	result, err := finding.Run(ctx, task.Request{Name: "in.mlir", Program: example.Text(t), Flags: passes}, task.Options{
		Pool: pool, Toolchains: toolchains,
		Save: func(program string) error { saved = program; return nil },
		Progress: func(p task.Progress) {
			if p.Ops < 200 {
				interrupt()
			}
		},
	}, task.Reducing)
	require.ErrorIs(t, err, context.Canceled)
	assert.Less(t, result.After.Ops, 200)
	assert.Equal(t, result.Program, saved)
}
