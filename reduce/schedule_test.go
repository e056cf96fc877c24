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

// removing reduces the ops t.a, t.b, t.c and t.d by removing one at a time, and returns the letters that are left.
func removing(t *testing.T, interesting func(letters string) bool) (left string, rounds int) {
	t.Helper()
	letters := strings.NewReplacer(`"t.`, "", `"() : () -> ()`, "", "\n", "").Replace
	m, err := mlirtext.Parse("", strings.ReplaceAll("\"t.a_\"t.b_\"t.c_\"t.d_", "_", "\"() : () -> ()\n"))
	require.NoError(t, err)
	removeOne := func(_ context.Context, m *mlirtext.Module) (edits []reduce.Edit, _ error) {
		for op := range m.Ops() {
			edits = append(edits, reduce.Edit{Key: op.Name, Apply: func(d *reduce.Draft) bool {
				d.Erase(d.Op(op))
				return true
			}})
		}
		return edits, nil
	}
	result, err := reduce.Reduce(t.Context(), m, reduce.Options{
		Test:   &batched{exact: func(program string) bool { return interesting(letters(program)) }},
		Passes: []reduce.Pass{{Name: "remove-one", Edits: removeOne}},
	})
	require.NoError(t, err)
	return letters(result.Module.String()), result.Rounds
}

func TestTheLastSweepSharesARoundWithTheMerge(t *testing.T) {
	left, rounds := removing(t, func(letters string) bool { return strings.Contains(letters, "cd") })
	assert.Equal(t, "cd", left)
	assert.Equal(t, 2, rounds)
}

func TestASweepFromAMergeThatLosesDoesNotCount(t *testing.T) {
	// Removing a or b wins but both together lose, and d can only go once a has.
	left, _ := removing(t, func(letters string) bool { return letters == "bcd" || letters == "acd" || letters == "bc" })
	assert.Equal(t, "bc", left)
}

func TestFewAlternativesAreTriedWhileTheyWin(t *testing.T) {
	checks := func(alternatives bool) int {
		m, err := mlirtext.Parse("", `"t.op"() <{n = 100}> : () -> ()`)
		require.NoError(t, err)
		setNumber := func(_ context.Context, m *mlirtext.Module) (edits []reduce.Edit, _ error) {
			for n := range 100 {
				edits = append(edits, reduce.Edit{Key: fmt.Sprint(n), Apply: func(d *reduce.Draft) bool {
					d.Op(m.Body.Last()).SetAttr("n", fmt.Sprint(n))
					return true
				}})
			}
			return edits, nil
		}
		result, err := reduce.Reduce(t.Context(), m, reduce.Options{
			Test:   &batched{exact: func(string) bool { return true }},
			Passes: []reduce.Pass{{Name: "set-number", Edits: setNumber, Alternatives: alternatives}},
		})
		require.NoError(t, err)
		assert.Contains(t, result.Module.String(), "n = 0")
		return result.Checks
	}
	assert.Less(t, 4*checks(true), checks(false))
}
