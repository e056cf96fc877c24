package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
)

func canonicalizeOn19(t *testing.T) []string {
	t.Helper()
	return []string{"--flag=-canonicalize", "--mlir", examples.Prefix(t, 19)}
}

func TestResourcesTakeTheSameShortcutsAsDense(t *testing.T) {
	t.Parallel()
	input := tempFile(t, "model.mlir", model{bytes: 20_000, layers: 2, resources: true}.miscompiled())
	o, checked := invokeJSON(t, append([]string{"check", input}, canonicalizeOn19(t)...)...)
	assert.Subset(t, checked.Evidence.Passed, []symptom.Check{symptom.Rules, symptom.Interpreter}, o)
	assert.Equal(t, readFile(t, input), checked.Program)
	assert.Equal(t, len(checked.Program), checked.Before.Bytes)

	o, result := reduceFile(t, input, canonicalizeOn19(t)...)
	assert.Subset(t, result.Stats.Shortcuts, []string{"nested modules", "interpreter", "merged runner"}, o)
	assert.LessOrEqual(t, result.After.Ops, 9)
	assert.NotContains(t, result.Program, "resource")
}

// extractsFrom is a function on which MLIR 19 crashes, as it folds the tensor.extract, if the constant is a resource.
func extractsFrom(resource string) string {
	return `func.func @f() -> (i16, tensor<2xi16>) {
		%i = arith.constant 0 : index
		%w = arith.constant dense_resource<` + resource + `> : tensor<3000xi16>
		%other = arith.constant dense_resource<other> : tensor<2xi16>
		%e = tensor.extract %w[%i] : tensor<3000xi16>
		return %e, %other : i16, tensor<2xi16>
	}
	{-# dialect_resources: { builtin: { w: "0x02000000` + strings.Repeat("BEEF0102", 1500) + `", other: "0x0200000001000200" } } #-}`
}

func TestABugThatNeedsAResource(t *testing.T) {
	t.Parallel()
	for resource, want := range map[string]string{"w": `w: "0x020000000+"\n`, "__elided__": `dense_resource<__elided__>`} {
		o, result := reduceFile(t, tempFile(t, "input.mlir", extractsFrom(resource)), canonicalizeOn19(t)...)
		require.Equal(t, verdict.Crash, result.Verdict, o)
		assert.Regexp(t, want, result.Program)
		assert.Regexp(t, `tensor<i\d+>`, result.Program)
		assert.NotContains(t, result.Program, "other")
	}
}

func TestAProgramThatLacksItsData(t *testing.T) {
	t.Parallel()
	text := strings.Replace(model{bytes: 64, layers: 2, resources: true}.miscompiled(), "<w1>", "<__elided__>", 1)
	input := tempFile(t, "model.mlir", text)
	o := invoke(t, "", "sanitize", input, "--mlir", examples.Prefix(t, 19))
	assert.Contains(t, o.String(), "dense_resource<__elided__>, whose data is not in the file")
	o, result := invokeJSON(t, append([]string{"check", input}, canonicalizeOn19(t)...)...)
	assert.Equal(t, inconclusive, o.status, o)
	assert.Contains(t, result.Reason, "A dense_resource has no data in the file")
}

func TestAScriptAndTheResultHaveLargeConstantsInFull(t *testing.T) {
	t.Parallel()
	text := model{bytes: 20_000, layers: 2}.crashing()
	data := regexp.MustCompile(`"0x\w+"`).FindString(text)
	script := tempFile(t, "test.sh", "#!/bin/sh\ngrep -qF '"+data+"' \"$1\"\n")
	o, result := reduceFile(t, tempFile(t, "input.mlir", text), "--test", script, "--mlir", examples.Prefix(t, 22), "--passes=remove-ops")
	assert.Contains(t, result.Program, data, o)
	assert.Less(t, result.After.Ops, result.Before.Ops)
	assert.Len(t, result.Program, result.After.Bytes)
}
