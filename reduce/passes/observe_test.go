package passes_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// sighting is what the two sides record at one call of a probe.
type sighting struct{ baseline, variant sanitize.Event }

// fakeRuns stands in for running programs. It holds, by the name of a value,
// what its probes record one after another. A value that it lacks is never reached.
type fakeRuns map[string][]sighting

// parseSightings reads lines such as "%x = 1 : i32", "%x = 1 : i32 | 2 : i32"
// where the variant differs, and "%x = undefined 0 : i32".
func parseSightings(t *testing.T, lines []string) fakeRuns {
	t.Helper()
	event := func(text string) sanitize.Event {
		text, undefined := strings.CutPrefix(text, "undefined ")
		c, err := mlirtext.ParseConstant(text)
		require.NoError(t, err)
		return sanitize.Event{Data: c.Data, Undefined: undefined}
	}
	runs := fakeRuns{}
	for _, line := range lines {
		name, values, _ := strings.Cut(line, " = ")
		sides := strings.Split(values, " | ")
		runs[name] = append(runs[name], sighting{event(sides[0]), event(sides[len(sides)-1])})
	}
	return runs
}

// observe passes each call of a probe once, in text order.
func (runs fakeRuns) observe(_ context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
	observations := make([]sanitize.Observation, len(programs))
	for i, program := range programs {
		m, err := mlirtext.Parse("", program)
		if err != nil {
			return nil, err
		}
		baseline := sanitize.Result{Status: sanitize.Clean}
		variant := sanitize.Result{Status: sanitize.Clean}
		calls := map[string]int{}
		for op := range m.Ops() {
			if _, isProbe := probes[op.FirstReference()]; !isProbe {
				continue
			}
			name := op.Operands[0].Name
			if calls[name] < len(runs[name]) {
				seen := runs[name][calls[name]]
				seen.baseline.Probe, seen.variant.Probe = op.FirstReference(), op.FirstReference()
				baseline.Events = append(baseline.Events, seen.baseline)
				variant.Events = append(variant.Events, seen.variant)
				calls[name]++
			}
		}
		observations[i] = sanitize.Observation{Baseline: baseline, Variant: variant}
	}
	return observations, nil
}

// mostPromising keeps the first few edits of a reduction pass.
func mostPromising(pass reduce.Pass, count int) reduce.Pass {
	all := pass.Edits
	pass.Edits = func(ctx context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
		edits, err := all(ctx, m)
		return edits[:min(len(edits), count)], err
	}
	return pass
}

// These golden files are in generic form, and say what is observed in "// SEEN:"
// comments. With "// FIRST: n" only the first n edits are tried, for one round,
// so that the result shows what the reduction pass prefers.
func TestPassesThatObserve(t *testing.T) {
	forEachGolden(t, "testdata/observed/*.mlir", func(t *testing.T, g golden) {
		m, err := mlirtext.Parse(g.path, g.input)
		require.NoError(t, err)
		m.DropComments() // or they would hold all that a candidate must keep
		observing := config
		observing.Observe = parseSightings(t, g.header["SEEN"]).observe
		opts := g.options(t, observing)
		if g.header["FIRST"] != nil {
			opts.Passes[0], opts.MaxRounds = mostPromising(opts.Passes[0], g.number(t, "FIRST")), 1
		}
		result := reduceWithoutPanics(t, m, opts)
		result.Module.Normalize()
		g.check(t, result.Module.String())
	})
}

func TestObservedGoldenFilesVerify(t *testing.T) {
	needsToolchain(t)
	forEachGolden(t, "testdata/observed/*.mlir", func(t *testing.T, g golden) {
		for _, program := range []string{g.input, g.want} {
			assert.Contains(t, examples.Opt(t, 22, program), "func.func @main")
		}
	})
}

func TestNothingIsProposedWithoutObservations(t *testing.T) {
	forEachGolden(t, "testdata/observed/*.mlir", func(t *testing.T, g golden) {
		m, err := mlirtext.Parse(g.path, g.input)
		require.NoError(t, err)
		assert.Zero(t, reduceWithoutPanics(t, m, g.options(t, passes.Config{Entry: "main"})).Checks)
	})
}

func TestATinyProgramIsObservedByAProcessOnlyOnce(t *testing.T) {
	m, err := mlirtext.Parse("", `"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
		%a = "arith.constant"() <{value = 6 : i32}> : () -> i32
		%b = "arith.muli"(%a, %a) : (i32, i32) -> i32
		"vector.print"(%b) : (i32) -> ()
		"func.return"() : () -> ()
	}) : () -> ()`)
	require.NoError(t, err)
	observing, runs := config, 0
	observing.Observe = func(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
		runs++
		return fakeRuns{}.observe(ctx, programs, probes)
	}
	opts := golden{header: map[string][]string{"PASS": {"observed-values"}}}.options(t, observing)
	assert.Equal(t, 5, reduceWithoutPanics(t, m, opts).Ops, "the fake run shows nothing")
	assert.Contains(t, reduceWithoutPanics(t, m, opts).Module.String(), "36 : i32")
	assert.Equal(t, 1, runs)
}
