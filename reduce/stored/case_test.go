package stored

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStagesNeverReachAShell(t *testing.T) {
	line, err := commandOf([]string{`-a="x=1 y=2"`, `-pass-pipeline='builtin.module(b)'`})
	require.NoError(t, err)
	assert.True(t, line.Plain())
	assert.Equal(t, "x=1 y=2", line.Passes()[0].Options)
	for _, stage := range []string{"-a; true", "-a $(true)", "-a `true`", "-a | sort", "-a | mlir-opt -b", "-a &", "'"} {
		_, err := commandOf([]string{stage})
		assert.ErrorContains(t, err, "cannot use the stage", stage)
	}
}
