package explain

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

func TestACandidateMustGoWrongAtTheInputsRewrite(t *testing.T) {
	folderOf := func(op string) rewrite.Change {
		return rewrite.Change{Rewrite: rewrite.Rewrite{Kind: rewrite.Fold, Op: op}, AsWritten: true}
	}
	test := sameRewrite{
		Test: interestingness.Func(func(_ context.Context, program string) (bool, error) { return program != "harmless", nil }),
		want: folderOf("a.cast"),
		find: func(_ context.Context, program string) (*rewrite.Change, error) { return new(folderOf(program)), nil },
	}
	verdicts, err := test.Check(t.Context(), []string{"harmless", "a.clamp", "a.cast", "a.cast"})
	require.NoError(t, err)
	const no = interestingness.Uninteresting
	assert.Equal(t, []interestingness.Verdict{no, no, interestingness.Confirmed, interestingness.Untested}, verdicts)
}
