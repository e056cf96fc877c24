package examples_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/task"
)

// trigger is a layer that scales each element by a number which goes through an i16. Canonicalization drops that step: llvm-project 90238.
const trigger = `    %%planted_out = tensor.empty() : %[2]s
    %[1]s = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
        ins(%%planted_in : %[2]s) outs(%%planted_out : %[2]s) {
    ^bb0(%%x: f32, %%unused: f32):
      %%channel = linalg.index 1 : index
      %%pitch = arith.constant 1000 : index
      %%place = arith.muli %%channel, %%pitch : index
      %%short = arith.index_castui %%place : index to i16
      %%back = arith.index_castui %%short : i16 to index
      %%whole = arith.index_cast %%back : index to i32
      %%factor = arith.sitofp %%whole : i32 to f32
      %%scaled = arith.mulf %%x, %%factor : f32
      linalg.yield %%scaled : f32
    } -> %[2]s
`

// planted returns a model with the trigger after the middle one of its convolutions.
func planted(model string) string {
	// The weights are splats. After a negative one a ReLU gives only zeros, and nothing would reach the output.
	model = strings.ReplaceAll(model, "dense<-", "dense<")
	convolutions := regexp.MustCompile(`(?m)^ *(%\w+)( = linalg\.conv.* -> (tensor<.*>)\n)`).FindAllStringSubmatchIndex(model, -1)
	at := convolutions[len(convolutions)/2]
	group := func(i int) string { return model[at[2*i]:at[2*i+1]] }
	return model[:at[0]] + "    %planted_in" + group(2) + fmt.Sprintf(trigger, group(1), group(3)) + model[at[1]:]
}

// BenchmarkModel reduces ResNet-18, which has no @main. A replay is one run of both commands on the model with its harness.
func BenchmarkModel(b *testing.B) {
	model, err := os.ReadFile(examples.Shared(b, "cases", "failures", "invalid-ir-in-a-model", "input.mlir"))
	require.NoError(b, err)
	dir := b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(dir, "model.mlir"), []byte(planted(string(model))), 0o600))
	timed := func(name string, args ...string) ([]byte, float64) {
		cmd := exec.CommandContext(b.Context(), name, args...)
		cmd.Dir = dir
		start := time.Now()
		out, err := cmd.Output()
		require.NoError(b, err)
		return out, time.Since(start).Seconds()
	}
	run := func(command string) (result finding.Result, seconds float64) {
		out, seconds := timed(examples.Dir("..", "bin", "mlir-reduce-diff"), command,
			"model.mlir", "--flag=-canonicalize", "--mlir", examples.Prefix(b, 22), "--json=-")
		require.NoError(b, json.Unmarshal(out, &result))
		require.Equal(b, verdict.WrongCode, result.Verdict)
		return result, seconds
	}
	checked, _ := run("check")
	require.NoError(b, os.WriteFile(filepath.Join(dir, task.PortableFile), []byte(checked.Program), 0o600))
	_, replay := timed("bash", "-c", checked.Baseline.Command+"\n"+checked.Variant.Command)
	reduced, seconds := run("reduce")
	b.ReportMetric(float64(reduced.Before.Ops), "ops")
	b.ReportMetric(float64(reduced.After.Ops), "left")
	b.ReportMetric(replay, "s/replay")
	b.ReportMetric(seconds/replay, "replays")
}
