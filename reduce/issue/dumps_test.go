package issue

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce/task"
)

func TestABannerNamesThePassAndItsInput(t *testing.T) {
	dump := func(banner, function string) string {
		return "// -----// IR Dump " + banner + " //----- //\nfunc.func @" + function + "() {\n  return\n}\n"
	}
	for name, c := range map[string]struct{ text, pass, input string }{
		"before": {fenced(dump("Before CSE (cse)", "a")), "-cse", "@a"},
		"after":  {fenced(dump("After CSE (cse)", "a"), dump("After Inliner (inline)", "b")), "-inline", "@a"},
		"the one that fails": {
			fenced(dump("After CSE (cse)", "a"), dump("After Fold Failed (fold-it)", "b"), dump("After Inliner (inline)", "c")),
			"-fold-it", "@a",
		},
		"the one that is spoken of": {
			"It is `-cse`.\n" + fenced(dump("Before CSE (cse)", "a"), dump("Before Inliner (inline)", "b")), "-cse", "@a",
		},
		"with options": {fenced(dump("Before FoldPass: fold-it{n=2}", "a")), "-fold-it=n=2", "@a"},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := Read(c.text, task.Request{}, false)
			require.NoError(t, err)
			assert.True(t, strings.HasSuffix(outline(r), " "+c.pass), outline(r))
			assert.Contains(t, r.Program, c.input)
			assert.Equal(t, 1, strings.Count(r.Program, "func.func"))
		})
	}
}

func TestAStackDumpIsCutBeforeAPassThatStartsATool(t *testing.T) {
	const arguments = "Stack dump:\n0.\tProgram arguments: bin/mlir-opt a.mlir -cse -gpu-module-to-binary\n"
	r, err := Read(fenced(library)+fenced(arguments), task.Request{}, false)
	require.NoError(t, err)
	assert.Equal(t, "variant -cse", outline(r))
	assert.ErrorContains(t, r.Refusal, "gpu-module-to-binary")
}
