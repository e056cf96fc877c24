package iree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

const scaled = `"builtin.module"() ({
  "func.func"() <{function_type = (tensor<?xi32>, i32) -> (tensor<?xi32>, tensor<2xi32>, i32), sym_name = "f"}> ({
  ^bb0(%row: tensor<?xi32>, %n: i32):
    %weights = "arith.constant"() <{value = dense<[5, 6]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %twice = "arith.addi"(%row, %row) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    "func.return"(%twice, %weights, %n) : (tensor<?xi32>, tensor<2xi32>, i32) -> ()
  }) : () -> ()
}) : () -> ()
`

func closed(t *testing.T, inputs ...string) (original, _ *mlirtext.Module) {
	t.Helper()
	m, err := mlirtext.Parse("", scaled)
	require.NoError(t, err)
	m.Normalize()
	c, err := Close(m, Call{"f", inputs})
	require.NoError(t, err)
	return m, c
}

func TestAClosedFunctionRunsAndOpensToWhatItWas(t *testing.T) {
	original, m := closed(t, "3xi32=[1 2 3]", "7")
	assert.Equal(t, "2 4 6 5 6 7", Numbers(eval.Run(t.Context(), m, eval.Options{Entry: "f"}).Output))
	opened, ok := Open(m, "f", nil)
	require.True(t, ok)
	assert.Equal(t, []string{"3xi32=1 2 3", "7"}, opened.Inputs)
	assert.Equal(t, original.String(), opened.Program)
}

func TestALargeInputStaysInTheProgram(t *testing.T) {
	_, m := closed(t, fmt.Sprint(mostSpelled+1, "xi32=", strings.Repeat("1 ", mostSpelled), 2), "7")
	opened, ok := Open(m, "f", nil)
	require.True(t, ok)
	assert.Equal(t, []string{"7"}, opened.Inputs)
	assert.Contains(t, opened.Program, "util.optimization_barrier")
}

func TestInputsThatDoNotFitAreRefused(t *testing.T) {
	m, err := mlirtext.Parse("", scaled)
	require.NoError(t, err)
	for want, call := range map[string]Call{"no func.func": {"g", nil}, "takes 2 arguments": {"f", []string{"7"}}, "input 1": {"f", []string{"2xf32=1", "7"}}} {
		_, err := Close(m, call)
		assert.ErrorContains(t, err, want)
	}
}

func TestCommands(t *testing.T) {
	command, err := Command("/a b/iree-opt", []string{"--iree-llvmcpu-target-cpu=host"}, Call{"f", []string{"2xi8=1 2"}})
	require.NoError(t, err)
	command = On(WithInputs(Printing(command), []string{"1xi8=$x'"}), "/other/iree-opt")
	command, ok := OnOtherBackEnd(command)
	require.True(t, ok)
	assert.Equal(t, "/other/iree-compile m.mlir --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx --iree-llvmcpu-target-cpu=host -o module.vmfb && "+
		"/other/iree-run-module --device=local-task --module=module.vmfb --function=f --output_max_element_count=2147483647 --input="+pipeline.Quote("1xi8=$x'"), command.Shell("m.mlir"))
	call, _ := CallOf(command)
	assert.Equal(t, Call{"f", []string{"1xi8=$x'"}}, call)
}

func TestAnInputStaysText(t *testing.T) {
	call := Call{"f", []string{"a/iree-compile ; echo x #'", "--iree-hal-target-backends=vmvx"}}
	command, err := Command("/a/iree-opt", nil, call)
	require.NoError(t, err)
	other, ok := OnOtherBackEnd(On(command, "/b/iree-opt"))
	require.True(t, ok)
	steps, err := pipeline.ParseSteps(other.Shell("m.mlir"))
	require.NoError(t, err)
	require.Len(t, steps, 2)
	assert.Equal(t, []string{"/b/iree-run-module", "--device=local-task", "--module=module.vmfb", "--function=f", "--input=" + call.Inputs[0], "--input=" + call.Inputs[1]}, steps[1])
	assert.Equal(t, []string{"--iree-hal-local-target-device-backends=vmvx"}, OwnFlags(other, command))
}

func TestNumbersAreSpelledAlike(t *testing.T) {
	assert.Equal(t, Numbers("Unranked Memref base@ = ADDR rank = 1 data = \n[1e+10,  -nan, inf]\n3\n"),
		Numbers("EXEC @f\nresult[0]: hal.buffer_view\n3xf32=1E+10 NAN INF\nresult[1]: i32=3\n"))
}

func TestAnOutputIsHeldAgainstTheFunctionAsWritten(t *testing.T) {
	_, m := closed(t, "2xi32=1 2", "7")
	written := eval.Run(t.Context(), m, eval.Options{Entry: "f"})
	const right = "EXEC @f\nresult[0]: hal.buffer_view\n2xi32=2 4\nresult[1]: hal.buffer_view\n2xi32=5 6\nresult[2]: i32=7\n"
	wrong := strings.Replace(right, "5 6", "5 -6", 1)
	assert.True(t, Conforms(written, right, Tolerance))
	assert.False(t, Deviates(written, right, Tolerance))
	assert.True(t, Deviates(written, wrong, Tolerance))
	assert.False(t, Deviates(written, "EXEC @f\n", Tolerance), "what cannot be matched up says nothing")
	mended, _ := WithNumbers(wrong, written.Output)
	assert.Equal(t, right, mended)
}
