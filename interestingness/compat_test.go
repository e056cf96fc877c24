package interestingness_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
)

func TestTheReleasedNamesStillWork(t *testing.T) {
	f, ctx, program := examples.Load(t, "llvm-90238"), t.Context(), truncation(70123, "")
	config := configOf(t, interestingness.Config{}, f.Line(f.Baseline, "in.mlir"), f.Line(f.Variant, "in.mlir"))
	c, err := interestingness.Examine(ctx, config, program)
	require.NoError(t, err)
	assert.Equal(t, interestingness.WrongCode, c.Kind)
	assert.Equal(t, "70123\n", c.Variant.Stdout)

	start, err := c.Start(ctx)
	require.NoError(t, err)
	verdicts, err := c.Check(ctx, []string{truncation(1, ""), start})
	require.NoError(t, err)
	assert.Equal(t, []interestingness.Verdict{interestingness.Dull, interestingness.Interesting}, verdicts)

	replay, shows, err := c.Rerun(ctx, truncation(70000, ""), "")
	require.NoError(t, err)
	assert.True(t, shows)
	assert.Equal(t, "4464\n", replay.Baseline.Stdout)

	each, err := c.TryLines(ctx, start, []pipeline.Pair{c.Lines(), {Baseline: c.Lines().Baseline, Variant: c.Lines().Baseline}})
	require.NoError(t, err)
	assert.Equal(t, []bool{true, false}, each)

	replay, known, err := c.Preview(ctx, start, c.Opt().Tool)
	require.NoError(t, err)
	assert.True(t, known)
	assert.Equal(t, "70123\n", replay.Variant.Stdout)
}
