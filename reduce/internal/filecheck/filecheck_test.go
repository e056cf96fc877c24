package filecheck

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

func function(body ...string) string {
	return "func.func @f(%arg0: f32) -> f32 {\n  " + strings.Join(body, "\n  ") + "\n}\n"
}

// realFileCheckAccepts also holds [Accepts] against the tool.
func realFileCheckAccepts(t *testing.T, directives []Directive, ir string) bool {
	t.Helper()
	var checks strings.Builder
	for _, d := range directives {
		checks.WriteString("// " + d.String() + "\n")
	}
	path := filepath.Join(t.TempDir(), "checks")
	require.NoError(t, os.WriteFile(path, []byte(checks.String()), 0o600))
	cmd := exec.CommandContext(t.Context(), examples.FileCheck(t), path)
	cmd.Stdin = strings.NewReader(ir)
	out, err := cmd.CombinedOutput()
	require.Equal(t, err == nil, Accepts(directives, ir), "%s\n%s", checks.String(), out)
	return err == nil
}

func TestDirectivesTellRightFromWrong(t *testing.T) {
	constant := func(value string) string {
		return function("%cst = arith.constant "+value+" : f32", "return %cst : f32")
	}
	negated := function("%0 = arith.negf %arg0 : f32", "return %0 : f32")
	for name, c := range map[string]struct{ right, alsoRight, wrong string }{
		"a constant":         {constant("1.0"), strings.ReplaceAll(constant("1.0"), "%cst", "%one"), constant("-1.0")},
		"the sign of a NaN":  {constant("0x7FC00000"), constant("0xFFC00000"), constant("0.0")},
		"an op that is gone": {negated, strings.ReplaceAll(negated, "%0", "%7"), function("return %arg0 : f32")},
		"an operand": {
			function("%0 = arith.negf %arg0 : f32", "%1 = arith.subf %0, %arg0 : f32", "return %1 : f32"),
			function("%a = arith.negf %arg0 : f32", "%b = arith.subf %a, %arg0 : f32", "return %b : f32"),
			function("%0 = arith.negf %arg0 : f32", "%1 = arith.subf %arg0, %0 : f32", "return %1 : f32"),
		},
		"brackets": {
			function("%0 = t.op [[0, 1]] {{a}} : f32", "return %0 : f32"),
			function("%9 = t.op [[0, 1]] {{a}} : f32", "return %9 : f32"),
			function("%0 = t.op [[0], [1]] {{a}} : f32", "return %0 : f32"),
		},
	} {
		for _, directives := range [][]Directive{Expecting("f", c.right, c.wrong), Keeping("f", "", c.right, c.wrong)} {
			require.NotEmpty(t, directives, name)
			assert.Equal(t, "CHECK-LABEL: func.func @f", directives[0].String())
			assert.True(t, realFileCheckAccepts(t, directives, c.right), name)
			assert.True(t, realFileCheckAccepts(t, directives, c.alsoRight), name)
			assert.False(t, realFileCheckAccepts(t, directives, c.wrong), name)
		}
	}
	assert.Nil(t, Expecting("f", constant("0x7FC00000"), constant("0xFFC00000")))
}
