package outcome_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/outcome"
)

func TestDiagnosticsKeepWhatAReductionDoesNotChange(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"'t.op' op operand #1 must be index, but got 'i32'", "'t.op' op operand #0 must be index, but got 'i8'", true},
		{"'t.op' op cannot take tensor<4x?xf32, #enc<[1]>> here", "'t.op' op cannot take tensor<1xi1> here", true},
		{"use of @first, which has 3 results", "use of @f, which has 1 results", true},
		{"expected types (i32, f32, i64)", "expected types (i32)", true},
		{"failed to legalize operation 't.add'", "failed to legalize operation 't.mul'", false},
		{"operand #0 does not dominate this use", "operand #0 is null", false},
	} {
		a := outcome.Diagnostics("in.mlir:9:2: error: " + c.a + "\nin.mlir:9:2: note: see here\n")
		b := outcome.Diagnostics("<stdin>:1:1: error: " + c.b)
		if assert.Len(t, a, 1) && assert.Len(t, b, 1) {
			assert.Equal(t, c.same, a[0] == b[0], "%q and %q", a[0], b[0])
		}
	}
}
