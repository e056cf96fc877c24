package reduce_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

// countdown returns a module of some ops, and options under which it loses one
// op in each round until one is left. The test is asked to confirm every 24th win.
func countdown(t *testing.T, ops int) (*mlirtext.Module, reduce.Options) {
	t.Helper()
	m, err := mlirtext.Parse("", strings.Repeat("\"t.op\"() : () -> ()\n", ops))
	require.NoError(t, err)
	dropLast := func(_ context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
		last := m.Body.Last()
		return []reduce.Edit{{Key: fmt.Sprint(last.ID), Apply: func(d *reduce.Draft) bool {
			d.Erase(d.Op(last))
			return true
		}}}, nil
	}
	return m, reduce.Options{
		Test:   &batched{exact: func(program string) bool { return strings.Contains(program, "t.op") }},
		Passes: []reduce.Pass{{Name: "drop-last", Edits: dropLast}},
	}
}

// finishing records the sizes of the modules that are put to the final confirmation.
type finishing struct {
	least int // ops that pass
	asked []int
}

func (f *finishing) finish(_ context.Context, m *mlirtext.Module) (bool, error) {
	f.asked = append(f.asked, m.CountOps())
	return m.CountOps() >= f.least, nil
}

func TestNothingConfirmedIsAnError(t *testing.T) {
	for ops, wantAsked := range map[int][]int{
		1:   {1},                  // nothing is gained
		25:  {1, 25},              // the best has just been confirmed
		130: {1, 10, 34, 58, 130}, // only the latest three are kept
	} {
		m, opts := countdown(t, ops)
		final, saved := &finishing{least: ops + 1}, ops
		opts.Finish = final.finish
		opts.Save = func(m *mlirtext.Module) error { saved = m.CountOps(); return nil }
		result, err := reduce.Reduce(t.Context(), m, opts)
		require.ErrorIs(t, err, reduce.ErrNotConfirmed)
		assert.Equal(t, wantAsked, final.asked)
		assert.Equal(t, []int{ops, ops}, []int{saved, result.Ops})
	}
}

func TestAFailedFinalConfirmationGoesBackAndSearchesOn(t *testing.T) {
	m, opts := countdown(t, 49)
	final := &finishing{least: 3}
	opts.Finish = final.finish
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 25, 2, 25, 3}, final.asked)
	assert.Equal(t, 3, result.Ops)
}

func TestASearchWhoseResultsAreAllRejectedEnds(t *testing.T) {
	m, opts := countdown(t, 20)
	final := &finishing{least: 20}
	opts.Finish = final.finish
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.NoError(t, err)
	assert.Equal(t, 20, result.Ops)
	assert.Less(t, len(final.asked), 20, "it gives up before it has tried every size")
}

func TestWithoutFinishTheTestHasTheLastWord(t *testing.T) {
	m, opts := countdown(t, 5)
	opts.Test = &batched{
		exact:    func(string) bool { return false },
		shortcut: func(program string) bool { return strings.Contains(program, "t.op") },
	}
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.ErrorIs(t, err, reduce.ErrNotConfirmed)
	assert.Equal(t, 5, result.Ops)
}

func TestAnInterruptedConfirmationIsNoRejection(t *testing.T) {
	for _, c := range []struct{ ops, cancelAt, wantOps int }{{1, 1, 1}, {30, 1, 6}, {30, 30, 30}} {
		m, opts := countdown(t, c.ops)
		ctx, cancel := context.WithCancel(t.Context())
		opts.Finish = func(_ context.Context, m *mlirtext.Module) (bool, error) {
			if m.CountOps() == c.cancelAt {
				cancel()
			}
			return false, nil
		}
		result, err := reduce.Reduce(ctx, m, opts)
		cancel()
		require.ErrorIs(t, err, context.Canceled)
		assert.NotErrorIs(t, err, reduce.ErrNotConfirmed)
		assert.Equal(t, c.wantOps, result.Ops)
	}
}

func TestADeadlineOfFinishIsReturned(t *testing.T) {
	m, opts := countdown(t, 30)
	opts.Finish = func(context.Context, *mlirtext.Module) (bool, error) { return false, context.DeadlineExceeded }
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, 6, result.Ops)
}
