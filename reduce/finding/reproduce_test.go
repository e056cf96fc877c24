package finding

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/toolchain"
)

func TestAnInterruptInALaterReadingIsNoVerdict(t *testing.T) {
	request := Request{Name: "in.mlir", Program: applying("arith.addi"), Script: []string{"false"}}
	request.Otherwise = []Request{request}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	readings := 0
	_, err := Run(ctx, request, Options{Pool: toolchain.NewPool(1), Status: func(s Status) {
		if s.Detail != "" {
			return
		}
		if readings++; readings == 2 {
			interrupt()
		}
	}})
	require.Equal(t, 2, readings)
	assert.ErrorIs(t, err, context.Canceled)
}
