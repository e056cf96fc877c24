package finding_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples/toy"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/judge"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/task"
)

func TestMain(m *testing.M) { toy.Main(m) }

// onToys returns the options for the release with the bugs and the one without. The toys know no shortcuts.
func onToys(t *testing.T) task.Options {
	t.Helper()
	toolchains := []toolchain.Toolchain{toy.Install(t, toy.Buggy), toy.Install(t, toy.Fixed)}
	return task.Options{Pool: toolchain.NewPool(2), Toolchains: toolchains, Exact: true, Timeout: time.Minute, File: "out.mlir"}
}

// withAndWithout returns the request to compare a lowering with and without a pass.
func withAndWithout(t *testing.T, pass, program string) task.Request {
	t.Helper()
	return task.Request{
		Name:     "in.mlir",
		Program:  program,
		Baseline: toy.Command(t, "-lower"),
		Variant:  toy.Command(t, "-cse "+pass+" -lower"),
	}
}

func run(t *testing.T, request task.Request, options task.Options, steps ...task.Step) finding.Result {
	t.Helper()
	result, err := finding.Run(t.Context(), request, options, steps...)
	require.NoError(t, err)
	return result
}

func TestWrongCodeIsReducedAndExplained(t *testing.T) {
	options := onToys(t)
	var saved string
	options.Save = func(program string) error { saved = program; return nil }
	r := run(t, withAndWithout(t, toy.Miscompile, toy.Program("arith.addi", 7, 3)), options, task.Reducing, task.Explaining)

	require.Equal(t, verdict.WrongCode, r.Verdict, r.Reason)
	assert.Equal(t, toy.Buggy, r.Release)
	assert.Equal(t, saved, r.Program)
	assert.Less(t, r.After.Ops, r.Before.Ops)
	assert.NotContains(t, r.Program, "arith.xori")
	assert.NotEqual(t, r.Baseline.Output, r.Variant.Output)
	assert.Contains(t, r.Variant.Command, "out.mlir")

	x := r.Explanation
	require.NotNil(t, x, r.Notes)
	assert.Equal(t, []string{toy.Miscompile}, x.VariantPasses)
	assert.Equal(t, []string{toy.Miscompile}, x.Suspects)
	assert.Equal(t, explain.VariantSide, x.WrongSide)
	assert.Equal(t, []string{"arith.addi"}, x.Touched)
	assert.Equal(t, []explain.Release{
		{Release: toy.Buggy, Outcome: explain.Reproduces}, {Release: toy.Fixed, Outcome: explain.SameOutput},
	}, x.Releases)
	_, defined := r.Definedness()
	assert.True(t, defined)
}

func TestAFailureOfTheCompilerIsReducedUnderItsPassAlone(t *testing.T) {
	for _, c := range []struct {
		pass    string
		verdict verdict.Kind
		onFixed explain.Outcome
	}{
		{toy.Crash, verdict.Crash, explain.NoCrash},
		{toy.Refuse, verdict.CompileError, explain.NoError},
	} {
		t.Run(c.pass, func(t *testing.T) {
			options := onToys(t)
			options.Thorough = true
			r := run(t, withAndWithout(t, c.pass, toy.Program("arith.muli", 7, 3)), options, task.Reducing, task.Explaining)
			require.Equal(t, c.verdict, r.Verdict, r.Reason)
			assert.Contains(t, r.Program, "arith.muli")
			assert.NotContains(t, r.Program, "arith.xori")
			require.NotNil(t, r.Explanation, r.Notes)
			assert.Equal(t, []string{c.pass}, r.Explanation.Suspects)
			assert.Equal(t, c.onFixed, r.Explanation.Releases[1].Outcome)
			assert.Equal(t, "mlir-opt bug.mlir "+c.pass, r.Variant.Portable)
		})
	}
}

func TestWhatIsNoBug(t *testing.T) {
	for name, c := range map[string]struct {
		program string
		verdict verdict.Kind
		reason  string
	}{
		"the pass does no harm": {toy.Program("arith.muli", 7, 3), verdict.NotReproduced, "the same output"},
		"a division by zero":    {toy.Program("arith.divsi", 7, 0), verdict.UndefinedInput, "arith.divsi"},
		"another syntax":        {"func.func @main() {\n  acme.op\n}\n", verdict.Inconclusive, "does not accept the program"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, withAndWithout(t, toy.Miscompile, c.program), onToys(t), task.Explaining)
			assert.Equal(t, c.verdict, r.Verdict)
			assert.Contains(t, r.Reason, c.reason)
			assert.Nil(t, r.Explanation)
		})
	}
}

func TestABugThatBothSidesShareIsHeldAgainstTheProgramAsWritten(t *testing.T) {
	request := task.Request{Name: "in.mlir", Program: toy.Program("arith.addi", 7, 3), Variant: toy.Command(t, toy.Miscompile)}
	r := run(t, request, onToys(t), task.Explaining)
	require.Equal(t, verdict.WrongCode, r.Verdict, r.Reason)
	columns := r.Columns()
	require.Len(t, columns, 2)
	assert.Equal(t, "4\n10\n7\n", columns[0].Output)
	assert.Equal(t, "4\n4\n7\n", columns[1].Output)
}

func TestAPassThatNoReleaseHasIsAnError(t *testing.T) {
	_, err := finding.Run(t.Context(), withAndWithout(t, toy.Unknown, toy.Program("arith.addi", 7, 3)), onToys(t))
	assert.ErrorContains(t, err, toy.Unknown)
}

func scriptRequest(t *testing.T, body string) task.Request {
	t.Helper()
	script := filepath.Join(t.TempDir(), "test.sh")
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return task.Request{Name: "in.mlir", Program: toy.Program("arith.divsi", 7, 3), Script: []string{script}}
}

func TestAScriptIsGivenOnlyDefinedPrograms(t *testing.T) {
	request := scriptRequest(t, `grep -q arith.divsi "$1" && grep -q vector.print "$1"`)
	r := run(t, request, task.Options{Pool: toolchain.NewPool(2), Timeout: time.Minute}, task.Reducing)
	require.Equal(t, verdict.Accepted, r.Verdict, r.Reason)
	assert.Less(t, r.After.Ops, r.Before.Ops)

	inspected, err := finding.Sanitize(t.Context(), task.Request{
		Name:     "out.mlir",
		Program:  r.Program,
		Baseline: toy.Command(t, ""),
	}, onToys(t))
	require.NoError(t, err)
	assert.Equal(t, setup.Clean, inspected.Status, r.Program)
}

func TestWhatIsSaidOfAScript(t *testing.T) {
	for body, want := range map[string]struct {
		verdict verdict.Kind
		note    verdict.Remark
	}{
		"exit 1": {verdict.NotReproduced, judge.HowScriptsAreRun},
		"exit 0": {verdict.Accepted, judge.AcceptsEmptyModule},
	} {
		r := run(t, scriptRequest(t, body), onToys(t))
		assert.Equal(t, want.verdict, r.Verdict)
		assert.Equal(t, []string{want.note.String()}, r.Notes)
	}
}

func TestSanitizeNamesTheOp(t *testing.T) {
	request := task.Request{Name: "in.mlir", Program: toy.Program("arith.divsi", 7, 0), Baseline: toy.Command(t, "")}
	inspected, err := finding.Sanitize(t.Context(), request, onToys(t))
	require.NoError(t, err)
	require.Equal(t, setup.Faulty, inspected.Status, inspected.Reason)
	assert.Equal(t, "arith.divsi", inspected.Fault.Op)
}

func TestAnInterruptInALaterReadingIsNoVerdict(t *testing.T) {
	request := scriptRequest(t, "exit 1")
	request.Otherwise = []task.Request{request}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	readings := 0
	options := task.Options{Pool: toolchain.NewPool(1), Status: func(s task.Status) {
		if s.Detail == "" {
			readings++
		}
		if readings == 2 {
			interrupt()
		}
	}}
	_, err := finding.Run(ctx, request, options)
	require.Equal(t, 2, readings)
	assert.ErrorIs(t, err, context.Canceled)
}

// zeroSum adds a negative zero to itself. Subtracting it gives the other zero, which fast-math flags may allow.
func zeroSum(flags string) string {
	return `"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %zero = "arith.constant"() <{value = -0.0 : f32}> : () -> f32
    %sum = "arith.addf"(%zero, %zero) <{fastmath = #arith.fastmath<` + flags + `>}> : (f32, f32) -> f32
    "vector.print"(%sum) : (f32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
`
}

func TestADifferenceIsAllowedOnlyWhereAnOpLeavesItOpen(t *testing.T) {
	for flags, want := range map[string]verdict.Kind{"nsz": verdict.AllowedDifference, "none": verdict.WrongCode} {
		r := run(t, withAndWithout(t, toy.Miscompile, zeroSum(flags)), onToys(t))
		assert.Equal(t, want, r.Verdict, r.Reason)
	}
}

func TestAFunctionIsShownWithoutItsHarness(t *testing.T) {
	const twice = `"builtin.module"() ({
  "func.func"() <{function_type = (i32) -> i32, sym_name = "twice"}> ({
  ^bb0(%x: i32):
    %sum = "arith.addi"(%x, %x) : (i32, i32) -> i32
    "func.return"(%sum) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
`
	input, err := harness.ParseInput("5")
	require.NoError(t, err)
	request := withAndWithout(t, toy.Miscompile, twice)
	request.Inputs = []harness.Input{input}
	r := run(t, request, onToys(t), task.Explaining)
	require.Equal(t, verdict.WrongCode, r.Verdict, r.Reason)
	assert.Equal(t, "10\n", r.Baseline.Output)
	assert.Equal(t, "@twice was run.", r.Harness.Tally())
	assert.Contains(t, r.Harness.After, "arith.subi")
	assert.NotContains(t, r.Harness.After, "main")
}

func TestAResultThatWasNotComparedWithTheInputSaysSo(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := onToys(t)
	options.Status = func(s task.Status) {
		if s.Step == task.Explaining {
			interrupt()
		}
	}
	request := withAndWithout(t, toy.Miscompile, toy.Program("arith.addi", 7, 3))
	r, err := finding.Run(ctx, request, options, task.Reducing, task.Explaining)
	require.ErrorIs(t, err, context.Canceled)
	assert.Contains(t, r.Notes, finding.NotComparedWithInput.String())
}
