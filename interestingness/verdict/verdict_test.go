package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func TestTheDocumentedExitStatuses(t *testing.T) {
	statuses := map[Kind]Status{}
	for _, m := range meanings {
		statuses[m.Kind] = m.Status
		assert.NotContains(t, []string{m.Words, m.Title, m.Claim}, "", m.Kind)
		assert.Equal(t, m.Status == 0 || m.Status == 3, m.Kind.Reproduced())
	}
	assert.Equal(t, map[Kind]Status{
		"wrong-code": 0, "crash": 0, "invalid-ir": 0, "compile-error": 0, "interesting": 0,
		"not-reproduced": 1, "undefined-input": 3, "allowed-difference": 3, "inconclusive": 4,
	}, statuses)
	assert.False(t, Kind("").Reproduced())
}

func TestAReasonInFullAndInALine(t *testing.T) {
	ending := pipeline.Outcome{Tool: "mlir-opt", Result: toolchain.Result{Status: 1, Stderr: "<stdin>:2:3: error: no.\nsecond\n"}}
	reason := Failing("in the variant, ", ending).Advising("Try again.").In("a.mlir")
	assert.Equal(t,
		"in the variant, mlir-opt (stage 1) exited with status 1:\n    a.mlir:2:3: error: no.\n    second\n  Try again.", reason.String())
	assert.Equal(t, "in the variant, mlir-opt (stage 1) exited with status 1: a.mlir:2:3: error: no", reason.Gist())

	ending.Stage = 1 // which does not read the user's file
	assert.Contains(t, Failing("", ending).In("a.mlir").String(), "<stdin>:2:3")
}
