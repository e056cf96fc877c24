package finding

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/iree"
)

// applying returns a function that applies an op to its argument twice over.
func applying(op string) string {
	return fmt.Sprintf(`"builtin.module"() ({
  "func.func"() <{function_type = (i32) -> i32, sym_name = "f"}> ({
  ^bb0(%%x: i32):
    %%r = %q(%%x, %%x) : (i32, i32) -> i32
    "func.return"(%%r) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
`, op)
}

func callingWithZero(t *testing.T) commands {
	t.Helper()
	command, err := iree.Command("iree-opt", nil, iree.Call{Function: "f", Inputs: []string{"0"}})
	require.NoError(t, err)
	return commands{diagnosis: interestingness.Diagnosis{Commands: pipeline.Pair{Baseline: command, Variant: command}}}
}

func TestThePlainSearchForIREEStaysDefined(t *testing.T) {
	const no, yes = interestingness.Uninteresting, interestingness.Confirmed
	always := interestingness.Func(func(context.Context, string) (bool, error) { return true, nil })
	candidates := []string{applying("arith.divsi"), applying("acme.op"), applying("arith.muli")}
	for input, want := range map[string][]interestingness.Verdict{"arith.addi": {no, no, yes}, "acme.op": {no, yes, interestingness.Untested}} {
		r := reduction{state: state{generic: applying(input)}}
		verdicts, err := admitted{always, r.definedOnly(t.Context(), callingWithZero(t)).admits}.Check(t.Context(), candidates)
		require.NoError(t, err)
		assert.Equal(t, want, verdicts, input)
	}
}

func TestOnlyTheInputIsFoundUndefined(t *testing.T) {
	s := state{subject: callingWithZero(t), generic: applying("arith.divsi"), result: Result{Verdict: interestingness.WrongCode, Baseline: &Side{}, Evidence: &Evidence{}}}
	input := judgeCall(t.Context(), s).result
	assert.Equal(t, interestingness.UndefinedInput, input.Verdict)
	assert.Equal(t, "arith.divsi", input.Baseline.Fault.Op)
	s.result.After = &Size{}
	assert.Equal(t, interestingness.Inconclusive, judgeCall(t.Context(), s).result.Verdict)
}
