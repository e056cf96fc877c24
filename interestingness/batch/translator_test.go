package batch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func TestATranslationStopsAtTheProgramThatCrashesIt(t *testing.T) {
	const (
		sound   = "llvm.func @f()"
		invalid = "llvm.func @f() -> i32 {\n llvm.return\n}"
		crashes = sound + "\nllvm.module_flags [#llvm.mlir.module_flag<append, \"CG Profile\", " +
			"[#llvm.cgprofile_entry<from = @f, to = @missing, count = 1>]>]"
	)
	stage := pipeline.Stage{Tool: examples.Prefix(t, 21) + "/bin/mlir-translate", Args: []string{"--mlir-to-llvmir"}}
	translator := batch.Translator{Pool: toolchain.NewPool(1), Stage: stage, Timeout: time.Minute}
	outputs, err := translator.UntilCrash(t.Context(), []string{sound, invalid, sound, crashes, sound})
	require.NoError(t, err)
	var statuses []batch.Status
	for _, output := range outputs {
		statuses = append(statuses, output.Status)
	}
	assert.Equal(t, []batch.Status{batch.Done, batch.Failed, batch.Done, batch.Broke}, statuses)
}
