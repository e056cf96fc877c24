package porter_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext/output"
)

var pool = toolchain.NewPool(2)

func release(t *testing.T, number int) toolchain.Toolchain {
	t.Helper()
	found, err := toolchain.Find(t.Context(), pool, []string{examples.Prefix(t, number)})
	require.NoError(t, err)
	return found[0]
}

func program(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".mlir"))
	require.NoError(t, err)
	return string(text)
}

// printed returns the numbers that the real runner prints, so that no rule of ours is the judge of another.
func printed(t *testing.T, on toolchain.Toolchain, text string) string {
	t.Helper()
	// MLIR 20 cannot read back a linalg.matmul with indexing maps as it prints it.
	text = examples.Opt(t, on.Release, text, "-linalg-generalize-named-ops")
	command, err := lowering.Planner{Pool: pool, Toolchain: on}.Lowering(t.Context(), text)
	require.NoError(t, err)
	ending, err := command.Run(t.Context(), pool, text, pipeline.Conditions{})
	require.NoError(t, err)
	require.True(t, ending.OK() && ending.Stdout != "", ending.Stderr)
	return output.MaskAddresses(ending.Stdout)
}

func TestAPortedProgramPrintsTheSame(t *testing.T) {
	for _, kind := range []string{"tosa", "core"} {
		for _, from := range []int{19, 22} {
			name := fmt.Sprint(kind, "-", from)
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				text, home := program(t, name), release(t, from)
				want := printed(t, home, text)
				for to := 19; to <= 22; to++ {
					if to == from {
						continue
					}
					p := porter.Porter{Pool: pool, To: release(t, to)}
					ported, err := p.Port(t.Context(), text, []toolchain.Toolchain{home})
					require.NoError(t, err, "to %d", to)
					assert.True(t, ported.Compared, "to %d", to)
					assert.Equal(t, want, printed(t, p.To, ported.Text), "to %d", to)
				}
			})
		}
	}
}

func TestTOSANeedsNoOtherToolchain(t *testing.T) {
	for name, to := range map[string]int{"tosa-19": 22, "tosa-22": 19} {
		ported, err := porter.Porter{Pool: pool, To: release(t, to)}.Port(t.Context(), program(t, name), nil)
		require.NoError(t, err, name)
		assert.True(t, ported.Compared, name)
		assert.Zero(t, ported.From, name)
		assert.Contains(t, fmt.Sprint(ported.Changes), "tosa.reduce_product", name)
	}
}

// IREE's iree-opt is a build of LLVM's main branch.
func TestToAndFromMain(t *testing.T) {
	iree, err := compilers.FindToolchains(t.Context(), pool, []string{examples.IREE(t, "3.14.0")})
	require.NoError(t, err)
	main, oldest := iree[0], release(t, 19)
	main.Release = 24
	for _, name := range []string{"tosa-19", "core-19"} {
		text := program(t, name)
		there, err := porter.Porter{Pool: pool, To: main}.Port(t.Context(), text, []toolchain.Toolchain{oldest})
		require.NoError(t, err, name)
		back, err := porter.Porter{Pool: pool, To: oldest}.Port(t.Context(), there.Text, []toolchain.Toolchain{main})
		require.NoError(t, err, name)
		assert.Equal(t, printed(t, oldest, text), printed(t, oldest, back.Text), name)
		if name == "tosa-19" {
			_, err = porter.Porter{Pool: pool, To: release(t, 22)}.Port(t.Context(), there.Text, nil)
			assert.NoError(t, err, "main's custom form is read without main")
		}
	}
}

// MLIR 19 reads the op in generic form, and drops the maps without a word.
func TestWhatTheToolHasKeptIsCompared(t *testing.T) {
	const text = `func.func @f(%a: tensor<1x2x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.batch_reduce_matmul indexing_maps = [
      affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (m, n)>]
    ins(%a, %a : tensor<1x2x2xi32>, tensor<1x2x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}`
	_, err := porter.Porter{Pool: pool, To: release(t, 19)}.Port(t.Context(), text, []toolchain.Toolchain{release(t, 22)})
	assert.True(t, porter.IsRefusal(err), err)
}

func TestWhatWouldMeanSomethingElseIsRefused(t *testing.T) {
	for op, text := range map[string]string{
		"tosa.maximum": `func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.maximum %x, %x {nan_mode = IGNORE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}`,
		"tosa.mul": `func.func @f(%x: tensor<2xi32>, %shift: tensor<1xi8>) -> tensor<2xi32> {
  %0 = tosa.mul %x, %x, %shift : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}`,
		"math.clampf": `func.func @f(%x: f32) -> f32 {
  %0 = math.clampf %x to [%x, %x] : f32
  return %0 : f32
}`,
	} {
		_, err := porter.Porter{Pool: pool, To: release(t, 19)}.Port(t.Context(), text, []toolchain.Toolchain{release(t, 22)})
		var refusal *porter.Error
		require.ErrorAs(t, err, &refusal, op)
		assert.Equal(t, op, refusal.Op)
		assert.Contains(t, refusal.Why, "has no counterpart")
	}
}

func TestARemovedOpIsNamedAndNotItsTerminator(t *testing.T) {
	const text = `func.func @f(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.elemwise_unary {fun = #linalg.unary_fn<abs>} ins(%a: tensor<2xf32>) outs(%a: tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}`
	_, err := porter.Porter{Pool: pool, To: release(t, 22)}.Port(t.Context(), text, []toolchain.Toolchain{release(t, 19)})
	var refusal *porter.Error
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, "linalg.elemwise_unary", refusal.Op)
}
