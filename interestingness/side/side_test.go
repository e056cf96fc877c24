package side_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/toolchain"
)

func TestOnlyTheSideAsWrittenReusesItsRuns(t *testing.T) {
	reader := pipeline.Stage{Tool: "cat"}
	runs := func(newSide func(side.Machine, pipeline.Command, pipeline.Command) side.Side, stage pipeline.Stage) int {
		m := side.Machine{Pool: toolchain.NewPool(1), Reader: reader}
		s := newSide(m, pipeline.Command{Stages: []pipeline.Stage{stage}}, pipeline.Command{})
		require.NoError(t, side.Complete(t.Context(), s, outcome.Execute, new(outcome.Of("text")), new(outcome.Of("text"))))
		return m.Pool.Usage()[0].Runs
	}
	assert.Equal(t, 2, runs(side.Exact, reader))
	assert.Equal(t, 1, runs(side.AsWritten, reader))
}
