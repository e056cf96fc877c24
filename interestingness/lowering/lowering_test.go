package lowering_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func planner(t *testing.T, release int) lowering.Planner {
	t.Helper()
	pool := toolchain.NewPool(2)
	found, err := toolchain.Find(t.Context(), pool, []string{examples.Prefix(t, release)})
	require.NoError(t, err)
	return lowering.Planner{Pool: pool, Toolchain: found[0]}
}

func program(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "lowering", name))
	require.NoError(t, err)
	return string(text)
}

// header returns what a program says in a comment such as "// prints: 7".
func header(text, key string) (string, bool) {
	match := regexp.MustCompile(`(?m)^// ` + key + `: ?(.*)$`).FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	return match[1], true
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

// Each program says how its output ends, on which releases if not on all, and which op the others must name if they parse it.
func TestOpsAreLoweredOrNamed(t *testing.T) {
	files, err := os.ReadDir(filepath.Join("testdata", "lowering"))
	require.NoError(t, err)
	for _, file := range files {
		text := program(t, file.Name())
		output, _ := header(text, "prints")
		releases, onlySome := header(text, "releases")
		op, named := header(text, "otherwise names")
		for _, release := range []int{19, 20, 21, 22} {
			lowers := !onlySome || strings.Contains(releases, strconv.Itoa(release))
			if !lowers && !named {
				continue
			}
			t.Run(fmt.Sprint(file.Name(), "/", release), func(t *testing.T) {
				command, err := planner(t, release).Lowering(t.Context(), text)
				if !lowers {
					stuck := new(lowering.StuckError)
					require.ErrorAs(t, err, &stuck)
					assert.Contains(t, stuck.Doing, op)
					return
				}
				require.NoError(t, err)
				outcome := run(t, command, text)
				assert.True(t, strings.HasSuffix(words(outcome.Stdout), words(output)),
					"%s\n%s\n%s", command.Shell(""), outcome.Stdout, outcome.Failure())
			})
		}
	}
}

func places(t *testing.T, p lowering.Planner, text, flag string) []lowering.Placement {
	t.Helper()
	passes, err := pipeline.ParseFlags(flag)
	require.NoError(t, err)
	var all []lowering.Placement
	for place, err := range p.Screened(t.Context(), text, passes) {
		require.NoError(t, err)
		all = append(all, place)
	}
	return all
}

func has(command pipeline.Command, pass string) bool {
	return slices.ContainsFunc(command.Passes(), func(p pipeline.Pass) bool { return p.Name == pass })
}

func TestAHarnessLowersOnEveryRoute(t *testing.T) {
	text := program(t, "harness-ops.mlir")
	want, _ := header(text, "prints")
	for _, release := range []int{19, 20, 21, 22} {
		all := places(t, planner(t, release), text, "-canonicalize")
		for _, route := range []string{
			"convert-linalg-to-loops", "convert-linalg-to-affine-loops", "convert-linalg-to-parallel-loops", "sparsifier",
		} {
			i := slices.IndexFunc(all, func(p lowering.Placement) bool { return has(p.Baseline, route) })
			require.GreaterOrEqual(t, i, 0, "MLIR %d has no place on the route of -%s", release, route)
			assert.True(t, all[i].Alike, "MLIR %d, -%s", release, route)
			assert.True(t, has(all[i].Baseline, "convert-index-to-llvm"))
			assert.Equal(t, want, words(run(t, all[i].Baseline, text).Stdout), "MLIR %d, -%s", release, route)
		}
	}
}

func TestAFlagIsPlacedOnTheRouteWhereItHasAnEffect(t *testing.T) {
	all := places(t, planner(t, 22), program(t, "harness-ops.mlir"), "-affine-parallelize")
	for _, place := range all {
		assert.True(t, has(place.Variant, "convert-linalg-to-affine-loops"), place.Variant.Shell(""))
	}
}

const emptyLoop = `func.func @main() {
  %step = arith.constant 2 : index
  %bound = index.sizeof
  scf.for %i = %bound to %bound step %step {
    vector.print %i : index
  }
  return
}
`

const peelFront = `module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %first, %rest = transform.loop.peel %loop {peel_front = true} : (!transform.op<"scf.for">) -> (!transform.op<"scf.for">, !transform.op<"scf.for">)
    transform.yield
  }
}
`

func TestAScheduleRunsFromTheModuleOrFromAFileHere(t *testing.T) {
	p, dir := planner(t, 22), filepath.Join(t.TempDir(), "my directory")
	require.NoError(t, os.Mkdir(dir, 0o700))
	t.Chdir(dir)
	require.NoError(t, os.WriteFile("peel.mlir", []byte(peelFront), 0o600))
	for flag, text := range map[string]string{
		"-transform-interpreter": emptyLoop + peelFront,
		"-transform-preload-library=transform-library-paths=peel.mlir -transform-interpreter": emptyLoop,
	} {
		first := places(t, p, text, flag)[0]
		assert.False(t, first.Alike, flag)
		baseline := run(t, first.Baseline, text)
		assert.True(t, baseline.OK() && baseline.Stdout == "", baseline.Failure())
		assert.Equal(t, "64\n", run(t, first.Variant, text).Stdout, flag)
	}
}

func TestThePlainLoweringRunsOnEachRelease(t *testing.T) {
	const program = `func.func @main() {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %sum = arith.addi %t, %t : tensor<2xi32>
  affine.for %i = 0 to 2 {
    %x = tensor.extract %sum[%i] : tensor<2xi32>
    vector.print %x : i32
  }
  return
}`
	for _, release := range []int{19, 20, 21, 22} {
		f := examples.Finding{Release: release, Prefix: examples.Prefix(t, release)}
		like, err := pipeline.Parse(f.Line(nil, "in.mlir"), "in.mlir")
		require.NoError(t, err)
		outcome, err := lowering.PlainLowering(like.Stages[0], like).Run(t.Context(), toolchain.NewPool(1), program, pipeline.Conditions{})
		require.NoError(t, err)
		assert.Equal(t, "2\n4\n", outcome.Stdout, "MLIR %d: %s", release, outcome.Failure())
	}
}

func run(t *testing.T, command pipeline.Command, program string) pipeline.Outcome {
	t.Helper()
	outcome, err := command.Run(t.Context(), toolchain.NewPool(1), program, pipeline.Conditions{})
	require.NoError(t, err)
	return outcome
}

func TestWhatAPassIsFor(t *testing.T) {
	for name, want := range map[string]struct{ lowers, optional bool }{
		"convert-scf-to-cf": {true, false}, "tosa-to-mlprogram": {true, false},
		"one-shot-bufferize": {true, false}, "torch-to-linalg": {true, false},
		"arith-expand": {false, false}, "reconcile-unrealized-casts": {false, false},
		"cse": {false, true}, "canonicalize": {false, true}, "promote-buffers-to-stack": {false, true}, "acme-to-bgv": {false, true},
	} {
		assert.Equal(t, want.lowers, lowering.Lowers(pipeline.Pass{Name: name}), name)
		assert.Equal(t, want.optional, lowering.Optional(pipeline.Pass{Name: name}), name)
	}
	assert.True(t, lowering.Lowers(pipeline.Pass{Name: "acme-to-bgv"}, "bgv"))
}
