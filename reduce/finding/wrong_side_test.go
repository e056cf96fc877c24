package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
)

func TestAReleaseThatLacksThePassIsNoWitness(t *testing.T) {
	var q inquiry
	q.result.Baseline, q.result.Variant = &Side{}, &Side{}
	q.toolchain.Release, q.diagnosis.Kind, q.evidence.Baseline.Stdout = 21, interestingness.WrongCode, "1\n"
	wrong, evidence, err := weighSides(t.Context(), q, pipeline.Pair{}, nil, []otherRelease{{Release: Release{22, LacksPass}}})
	require.NoError(t, err)
	assert.Equal(t, UnknownSide, wrong)
	assert.Empty(t, evidence)
}
