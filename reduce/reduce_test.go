package reduce_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// randomGraph returns a connected graph of ops, and the names of three of them.
func randomGraph(tb testing.TB, seed uint64, count int, payload string) (*mlirtext.Module, []string) {
	tb.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString(`%0 = "t.source"() : () -> !t.v`)
	for i := 1; i < count; i++ {
		fmt.Fprintf(&text, "\n%%%d = \"t.op%d\"(%%%d, %%%d) <{p = %q}> : (!t.v, !t.v) -> !t.v", i, i, i-1, random.IntN(i), payload)
	}
	fmt.Fprintf(&text, "\n\"t.sink\"(%%%d) : (!t.v) -> ()", count-1)
	m, err := mlirtext.Parse("", text.String())
	require.NoError(tb, err)
	m.Normalize()
	var wanted []string
	for _, i := range random.Perm(count - 1)[:3] {
		wanted = append(wanted, fmt.Sprintf(`"t.op%d"`, i+1))
	}
	return m, wanted
}

func hasAll(program string, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !strings.Contains(program, name) })
}

// batched judges every candidate, by a shortcut that may be wrong until a confirmation has failed.
type batched struct {
	exact, shortcut func(string) bool
	shortcutRefuted bool
}

func (b *batched) Check(_ context.Context, programs []string) ([]interestingness.Verdict, error) {
	verdicts := make([]interestingness.Verdict, len(programs))
	for i, program := range programs {
		verdicts[i] = interestingness.Uninteresting
		if b.exact(program) || b.shortcut != nil && !b.shortcutRefuted && b.shortcut(program) {
			verdicts[i] = interestingness.Interesting
		}
	}
	return verdicts, nil
}

func (b *batched) Confirm(_ context.Context, program string) (bool, error) {
	b.shortcutRefuted = b.shortcutRefuted || !b.exact(program)
	return b.exact(program), nil
}

func options(test interestingness.Test) reduce.Options {
	return reduce.Options{Test: test, Passes: passes.All(passes.Config{})}
}

func TestFindsTheNeedlesInFewChecks(t *testing.T) {
	for seed := range uint64(3) {
		m, wanted := randomGraph(t, seed, 300, "")
		exact := func(program string) bool {
			_, err := mlirtext.Parse("", program)
			require.NoError(t, err, "no candidate has a dangling use")
			return hasAll(program, wanted)
		}
		serial := interestingness.Func(func(_ context.Context, program string) (bool, error) { return exact(program), nil })
		for _, test := range []interestingness.Test{&batched{exact: exact}, serial} {
			result, err := reduce.Reduce(t.Context(), m, options(test))
			require.NoError(t, err)
			assert.True(t, hasAll(result.Module.String(), wanted))
			assert.LessOrEqual(t, result.Ops, 5)
			assert.Less(t, result.Checks, 450)
		}
	}
}

func TestTheResultDoesNotDependOnJobs(t *testing.T) {
	m, wanted := randomGraph(t, 9, 200, "")
	var results []string
	for _, jobs := range []int{1, 2, 7} {
		opts := options(&batched{exact: func(program string) bool { return hasAll(program, wanted) }})
		opts.Jobs = jobs
		result, err := reduce.Reduce(t.Context(), m, opts)
		require.NoError(t, err)
		results = append(results, fmt.Sprint(result.Checks, result.Module))
	}
	assert.Len(t, slices.Compact(results), 1)
}

func TestOnlyConfirmedModulesAreSaved(t *testing.T) {
	m, wanted := randomGraph(t, 3, 100, "")
	opts := options(&batched{
		exact:    func(program string) bool { return hasAll(program, wanted) },
		shortcut: func(program string) bool { return hasAll(program, wanted[:1]) },
	})
	opts.Save = func(m *mlirtext.Module) error {
		assert.True(t, hasAll(m.String(), wanted))
		return nil
	}
	result, err := reduce.Reduce(t.Context(), m, opts)
	require.NoError(t, err)
	assert.Equal(t, 1, result.Rollbacks)
	assert.True(t, hasAll(result.Module.String(), wanted))
	assert.LessOrEqual(t, result.Ops, 5)
}

func TestAnInterruptedSearchKeepsItsWins(t *testing.T) {
	m, wanted := randomGraph(t, 4, 300, "")
	ctx, cancel := context.WithCancel(t.Context())
	opts := options(&batched{exact: func(program string) bool { return hasAll(program, wanted) }})
	best, saved := 0, 0
	opts.Progress = func(p reduce.Progress) {
		best = p.Ops
		if best < m.CountOps() {
			cancel()
		}
	}
	opts.Save = func(m *mlirtext.Module) error { saved = m.CountOps(); return nil }
	result, err := reduce.Reduce(ctx, m, opts)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []int{best, best}, []int{saved, result.Ops})
}

// BenchmarkScale reports how the reducer's own time and allocation grow when the
// input grows tenfold: to 50,000 ops, and to 30 MB.
func BenchmarkScale(b *testing.B) {
	measure := func(ops, payload int) (seconds, bytes float64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		// Where the needles lie matters much, so it takes a few graphs.
		for seed := range uint64(3) {
			m, wanted := randomGraph(b, seed, ops, strings.Repeat("x", payload))
			_, err := reduce.Reduce(b.Context(), m, options(&batched{exact: func(program string) bool { return hasAll(program, wanted) }}))
			require.NoError(b, err)
		}
		runtime.ReadMemStats(&after)
		return time.Since(start).Seconds(), float64(after.TotalAlloc - before.TotalAlloc)
	}
	for name, sizes := range map[string][2][2]int{"ops": {{5_000, 0}, {50_000, 0}}, "bytes": {{300, 10_000}, {300, 100_000}}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				smallTime, smallBytes := measure(sizes[0][0], sizes[0][1])
				largeTime, largeBytes := measure(sizes[1][0], sizes[1][1])
				b.ReportMetric(largeTime/smallTime, "times-slower")
				b.ReportMetric(largeBytes/smallBytes, "times-the-allocation")
			}
		})
	}
}

// erasingEach is a reduction pass that erases any op of the name t.op.
var erasingEach = reduce.Pass{Name: "erase", Together: 1 << 20, Edits: func(_ context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
	var edits []reduce.Edit
	for op := range m.Ops() {
		if op.Name == "t.op" {
			edits = append(edits, reduce.Edit{Key: op.Attr("n"), Apply: func(d *reduce.Draft) bool {
				d.Erase(d.Op(op))
				return true
			}})
		}
	}
	return edits, nil
}}

func TestAtAFlatCostTheChecksGrowWithTheNeededOpsAndNotWithTheOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, ops := range []int{20, 200, 2000} {
		var text strings.Builder
		for n := range ops {
			fmt.Fprintf(&text, "\"t.op\"() {n = %d} : () -> ()\n", n)
		}
		m, err := mlirtext.Parse("", text.String())
		require.NoError(t, err)
		needed := random.Perm(ops)[:3]
		test := interestingness.Func(func(_ context.Context, program string) (bool, error) {
			return !slices.ContainsFunc(needed, func(n int) bool { return !strings.Contains(program, fmt.Sprintf("{n = %d}", n)) }), nil
		})
		result, err := reduce.Reduce(t.Context(), m, reduce.Options{Test: test, Passes: []reduce.Pass{erasingEach}, FlatCost: true})
		require.NoError(t, err)
		assert.Equal(t, len(needed), result.Ops)
		assert.Less(t, float64(result.Checks), 3*float64(len(needed))*math.Log2(float64(ops)), "of %d ops", ops)
	}
}

func TestAtAFlatCostAFalseWinLeavesNoTrace(t *testing.T) {
	var text strings.Builder
	for n := range 40 {
		fmt.Fprintf(&text, "\"t.op\"() {n = %d} : () -> ()\n", n)
	}
	m, err := mlirtext.Parse("", text.String())
	require.NoError(t, err)
	shows := func(program string) bool {
		return strings.Contains(program, "{n = 3}") && strings.Contains(program, "{n = 30}")
	}
	erred := false
	result, err := reduce.Reduce(t.Context(), m, reduce.Options{
		Passes: []reduce.Pass{erasingEach}, FlatCost: true, Jobs: 1,
		Test: interestingness.Func(func(_ context.Context, program string) (bool, error) {
			errs := !erred && !shows(program)
			erred = erred || errs
			return errs || shows(program), nil
		}),
		Finish: func(_ context.Context, m *mlirtext.Module) (bool, error) { return shows(m.String()), nil },
	})
	require.NoError(t, err)
	assert.Equal(t, 2, result.Ops)
}

func TestAtAFlatCostAModuleWithoutOpsEndsTheSearch(t *testing.T) {
	m, err := mlirtext.Parse("", `"builtin.module"() ({"t.a"() : () -> ()}) {t.x = 1 : i32, t.y = 2 : i32} : () -> ()`)
	require.NoError(t, err)
	m.Normalize()
	test := interestingness.Func(func(_ context.Context, program string) (bool, error) { return strings.Contains(program, "t.x"), nil })
	result, err := reduce.Reduce(t.Context(), m, reduce.Options{Test: test, Passes: passes.All(passes.Config{}), FlatCost: true})
	require.NoError(t, err)
	assert.NotContains(t, result.Module.String(), "t.y")
}
