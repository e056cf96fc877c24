package passes_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// layers returns a program with a chain of ops on a type, named layer0 and so on.
func layers(t *testing.T, count int, typ string) *mlirtext.Module {
	t.Helper()
	text := fmt.Sprintf(`"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
		%%v0 = "arith.constant"() <{value = dense<1.0> : %[1]s}> : () -> %[1]s`, typ)
	for i := range count {
		text += fmt.Sprintf("\n%%v%d = \"t.layer%d\"(%%v%[2]d) : (%[3]s) -> %[3]s", i+1, i, typ)
	}
	m, err := mlirtext.Parse("", text+"\n\"func.return\"() : () -> () }) : () -> ()")
	require.NoError(t, err)
	m.AssignIDs()
	return m
}

// firstCut returns the first candidate of the cut, where the values of layers differ as a function says.
func firstCut(t *testing.T, m *mlirtext.Module, variant func(layer int) float64, saw func(digests bool, layers []int)) string {
	t.Helper()
	f32, _ := mlirtext.Type("f32").Scalar()
	observe := func(_ context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
		var seen sanitize.Observation
		var probed []int
		instrumented, err := mlirtext.Parse("", programs[0])
		require.NoError(t, err)
		for op := range instrumented.Ops() {
			if name := op.FirstReference(); op.Name == "func.call" {
				var layer int
				_, err := fmt.Sscanf(op.Operands[0].Def.Name, "t.layer%d", &layer)
				require.NoError(t, err)
				probed = append(probed, layer)
				seen.Baseline.Events = append(seen.Baseline.Events, sanitize.Event{Probe: name, Data: f32.FromFloat(1)})
				seen.Variant.Events = append(seen.Variant.Events, sanitize.Event{Probe: name, Data: f32.FromFloat(variant(layer))})
			}
		}
		seen.Baseline.Status, seen.Variant.Status = sanitize.Clean, sanitize.Clean
		saw(probes[seen.Baseline.Events[0].Probe].Digest, probed)
		return []sanitize.Observation{seen}, nil
	}
	all := passes.All(passes.Config{Entry: "main", Observe: observe})
	edits, err := all[slices.IndexFunc(all, func(p reduce.Pass) bool { return p.Name == "cut" })].Edits(t.Context(), m)
	require.NoError(t, err)
	return (&mlirtext.Module{Body: edits[0].Body()}).String()
}

func TestTheCutPassesOverNoise(t *testing.T) {
	cut := firstCut(t, layers(t, 6, "tensor<1xf32>"), func(layer int) float64 {
		if layer >= 4 {
			return 5
		}
		return 1.00001
	}, func(bool, []int) {})
	assert.Contains(t, cut, "t.layer4")
	assert.Equal(t, 1, strings.Count(cut, "t.layer"))
}

func TestLargeValuesAreRecordedOnlyAroundTheDivergence(t *testing.T) {
	var runs []string
	cut := firstCut(t, layers(t, 12, "tensor<2097152xf32>"),
		func(layer int) float64 { return float64(1 + layer/7) }, func(digests bool, layers []int) {
			runs = append(runs, fmt.Sprint(digests, layers))
		})
	assert.Equal(t, []string{"true [0 1 2 3 4 5 6 7 8 9 10 11]", "false [6 7 8 9]"}, runs)
	assert.Contains(t, cut, "t.layer7")
}
