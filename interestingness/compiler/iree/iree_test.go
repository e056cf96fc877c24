package iree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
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
	c, err := Compiler{}.Close(m, compiler.Call{Function: "f", Inputs: inputs})
	require.NoError(t, err)
	return m, c
}

func TestAClosedFunctionRunsAndOpensToWhatItWas(t *testing.T) {
	original, m := closed(t, "3xi32=[1 2 3]", "7")
	assert.Equal(t, "2 4 6 5 6 7 ", output.Numbers(eval.Run(t.Context(), m, eval.Options{Entry: "f"}).Output))
	opened, ok := Compiler{}.Open(m, "f", nil)
	require.True(t, ok)
	assert.Equal(t, []string{"3xi32=1 2 3", "7"}, opened.Inputs)
	assert.Equal(t, original.String(), opened.Program)
}

func TestALargeInputStaysInTheProgram(t *testing.T) {
	_, m := closed(t, fmt.Sprint(mostSpelled+1, "xi32=", strings.Repeat("1 ", mostSpelled), 2), "7")
	opened, ok := Compiler{}.Open(m, "f", nil)
	require.True(t, ok)
	assert.Equal(t, []string{"7"}, opened.Inputs)
	assert.Contains(t, opened.Program, "util.optimization_barrier")
}

func TestInputsThatDoNotFitAreRefused(t *testing.T) {
	m, err := mlirtext.Parse("", scaled)
	require.NoError(t, err)
	for want, call := range map[string]compiler.Call{
		"no func.func":      {Function: "g"},
		"takes 2 arguments": {Function: "f", Inputs: []string{"7"}},
		"input 1":           {Function: "f", Inputs: []string{"2xf32=1", "7"}},
	} {
		_, err := Compiler{}.Close(m, call)
		assert.ErrorContains(t, err, want)
	}
}

func TestCommands(t *testing.T) {
	command, err := commandFor("/a b/iree-opt",
		[]string{"--iree-llvmcpu-target-cpu=host"}, compiler.Call{Function: "f", Inputs: []string{"2xi8=1 2"}})
	require.NoError(t, err)
	command = Compiler{}.On(Compiler{}.WithInputs(Compiler{}.Printing(command), []string{"1xi8=$x'"}), "/other/iree-opt")
	command, ok := onOtherBackEnd(command)
	require.True(t, ok)
	assert.Equal(t, "/other/iree-compile m.mlir --iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx "+
		"--iree-llvmcpu-target-cpu=host -o module.vmfb && "+
		"/other/iree-run-module --device=local-task --module=module.vmfb --function=f --output_max_element_count=2147483647 --input="+
		pipeline.Quote("1xi8=$x'"), command.Shell("m.mlir"))
	call, _ := Compiler{}.CallOf(command)
	assert.Equal(t, compiler.Call{Function: "f", Inputs: []string{"1xi8=$x'"}}, call)
}

func TestAnInputStaysText(t *testing.T) {
	call := compiler.Call{Function: "f", Inputs: []string{"a/iree-compile ; echo x #'", "--iree-hal-target-backends=vmvx"}}
	command, err := commandFor("/a/iree-opt", nil, call)
	require.NoError(t, err)
	other, ok := onOtherBackEnd(Compiler{}.On(command, "/b/iree-opt"))
	require.True(t, ok)
	steps, err := pipeline.ParseSteps(other.Shell("m.mlir"))
	require.NoError(t, err)
	require.Len(t, steps, 2)
	assert.Equal(t, []string{
		"/b/iree-run-module",
		"--device=local-task", "--module=module.vmfb", "--function=f", "--input=" + call.Inputs[0], "--input=" + call.Inputs[1],
	}, steps[1])
	assert.Equal(t, []string{"--iree-hal-local-target-device-backends=vmvx"}, Compiler{}.OwnFlags(other, command))
}

func TestAnOutputIsHeldAgainstTheFunctionAsWritten(t *testing.T) {
	_, m := closed(t, "2xi32=1 2", "7")
	listing := &outcome.Listing{Tolerance: Compiler{}.Tolerance(), Exact: true}
	written := outcome.Written{Result: eval.Run(t.Context(), m, eval.Options{Entry: "f"}), Listing: listing}
	const right = "EXEC @f\nresult[0]: hal.buffer_view\n2xi32=2 4\nresult[1]: hal.buffer_view\n2xi32=5 6\nresult[2]: i32=7\n"
	wrong := strings.Replace(right, "5 6", "5 -6", 1)
	assert.Equal(t, eval.Legal, written.Judge(right))
	assert.Equal(t, eval.Illegal, written.Judge(wrong))
	assert.Equal(t, eval.Undecided, written.Judge("EXEC @f\n"), "what cannot be matched up says nothing")
	assert.Equal(t, right, written.OutputLike(wrong))

	listing.Exact = false
	assert.Equal(t, eval.Undecided, written.Judge(wrong))
}
