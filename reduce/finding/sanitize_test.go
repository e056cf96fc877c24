package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheWorstFunctionIsShown(t *testing.T) {
	everWorse := []Sanitized{
		{},
		{Status: SanitizerClean, Harness: &Harness{}},
		{Status: SanitizerClean, Reason: "it aborts"},
		{Status: SanitizerClean, Unchecked: "acme.op has no rule"},
		{Status: SanitizerClean, Harness: &Harness{Dropped: 1}},
		{Status: SanitizerClean, Introduced: &Fault{}},
		{Status: SanitizerUnknown},
		{Status: SanitizerFaulty, Fault: &Fault{}},
	}
	for i, worse := range everWorse[1:] {
		for _, pair := range [][]Sanitized{{everWorse[i], worse}, {worse, everWorse[i]}} {
			worst, err := worstOf(pair, func(r Sanitized) (Sanitized, error) { return r, nil })
			require.NoError(t, err)
			assert.Equal(t, worse, worst)
		}
	}
}
