package shrink

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/reduce"
)

func TestAPanicInAReductionPassIsOwnedUpTo(t *testing.T) {
	var r reducer
	r.record(reduce.Result{Passes: []reduce.PassStats{
		{Name: "sound"}, {Name: "cut", Panics: 2, FirstPanic: "index out of range at cut.go:7"},
	}})
	require.Len(t, r.notes, 1)
	assert.Regexp(t, "cut panicked.*cut.go:7", r.notes[0].String())
}

func TestAConditionIsAskedUpToTheFirstWinThatMeetsIt(t *testing.T) {
	shows := interestingness.Func(func(_ context.Context, program string) (bool, error) { return program != "harmless", nil })
	test := WinsOnlyIf(shows, func(_ context.Context, program string) (bool, error) { return program == "wanted", nil })
	verdicts, err := test.Check(t.Context(), []string{"harmless", "other", "wanted", "wanted"})
	require.NoError(t, err)
	const no = interestingness.Uninteresting
	assert.Equal(t, []interestingness.Verdict{no, no, interestingness.Confirmed, interestingness.Untested}, verdicts)
}
