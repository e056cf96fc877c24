package batch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

func TestTheRunnerRecordsWhatTheInterpreterDoes(t *testing.T) {
	const program = `memref.global @g : memref<2x3xi16> = dense<[[1, 2, 3], [4, 5, -6]]>
		func.func private @array(memref<3x2xi16, strided<[1, 3]>>)
		func.func private @flag(i1)
		func.func private @lanes(vector<3xf32>)
		func.func @main() {
		  %g = memref.get_global @g : memref<2x3xi16>
		  %turned = memref.transpose %g (i, j) -> (j, i) : memref<2x3xi16> to memref<3x2xi16, strided<[1, 3]>>
		  call @array(%turned) : (memref<3x2xi16, strided<[1, 3]>>) -> ()
		  %true = arith.constant true
		  call @flag(%true) : (i1) -> ()
		  %v = arith.constant dense<[0.5, 1.0, -2.0]> : vector<3xf32>
		  call @lanes(%v) : (vector<3xf32>) -> ()
		  return
		}`
	for _, release := range []int{19, 22} {
		pool := toolchain.NewPool(1)
		tools, err := toolchain.Find(t.Context(), pool, []string{examples.Prefix(t, release)})
		require.NoError(t, err)
		lowered := examples.Opt(t, release, program, "-finalize-memref-to-llvm",
			"-convert-arith-to-llvm", "-convert-func-to-llvm", "-reconcile-unrealized-casts",
			"--mlir-print-op-generic", "--mlir-print-local-scope")
		m, err := mlirtext.Parse("", lowered)
		require.NoError(t, err)
		runner := batch.Runner{
			Pool:  pool,
			Stage: pipeline.Stage{Tool: tools[0].Runner, Runner: true, Args: []string{"-entry-point-result=void"}},
		}
		probes := map[string]sanitize.Probe{
			"array": {Memref: true, Rank: 2, ElementBytes: 2},
			"flag":  {ElementBytes: 1},
			"lanes": {Rank: 1, ElementBytes: 4},
		}

		seen, err := runner.Observe(t.Context(), lowered, probes)
		require.NoError(t, err)
		require.Equal(t, sanitize.Clean, seen.Status)
		require.Len(t, seen.Events, 3)
		assert.Equal(t, []byte{1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 0xfa, 0xff}, seen.Events[0].Data)
		assert.Equal(t, sanitize.Run(t.Context(), m, sanitize.Options{Probes: probes}).Events, seen.Events)

		probes["array"] = sanitize.Probe{Memref: true, Rank: 2, ElementBytes: 2, Digest: true}
		seen, err = runner.Observe(t.Context(), lowered, probes)
		require.NoError(t, err)
		assert.Len(t, seen.Events[0].Data, 8)
	}
}
