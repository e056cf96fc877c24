package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

// litConfig has the substitutions of MLIR's own test suite.
const litConfig = `import glob, lit.formats
config.name = "reduced"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
prefix, filecheck = lit_config.params["prefix"], lit_config.params["filecheck"]
config.environment["PATH"] = prefix + "/bin:" + config.environment["PATH"]
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.substitutions.append(("FileCheck", filecheck))
for name in ["runner_utils", "c_runner_utils"]:
    config.substitutions.append(("%mlir_" + name, sorted(glob.glob(prefix + "/lib/libmlir_" + name + ".*"))[0]))
`

// passesAsLitTest runs a test under lit. One that lit cannot even run fails the Go test.
func passesAsLitTest(t *testing.T, path, prefix string) bool {
	t.Helper()
	suite := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(suite, "lit.cfg.py"), []byte(litConfig), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(suite, "test.mlir"), []byte(readFile(t, path)), 0o600))
	args := []string{"-v", "-Dprefix=" + prefix, "-Dfilecheck=" + examples.FileCheck(t), suite}
	out, err := exec.CommandContext(t.Context(), examples.Lit(t), args...).CombinedOutput()
	require.Regexp(t, `(?m)^(PASS|FAIL): reduced :: test.mlir`, string(out))
	require.NotContains(t, string(out), "command not found")
	return err == nil
}

func TestTriageWritesTestsThatTheFixPasses(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fixedIn int
		has     string
	}{
		"llvm-145514": {22, "dense<1>"},                // a folder
		"llvm-129414": {21, "linalg.generic"},          // a pattern
		"llvm-139491": {22, "llvm.intr.tanh"},          // a lowering, whose wrong result is a NaN
		"llvm-118450": {20, "CHECK-LABEL: func @main"}, // a crash
	} {
		t.Run(name, func(t *testing.T) {
			f, fixed, dir := examples.Load(t, name), examples.Prefix(t, c.fixedIn), t.TempDir()
			o := invoke(t, "", "triage", f.Dir, "-o", dir, "--mlir", f.Prefix, "--mlir", fixed)
			require.Equal(t, reproduced, o.status, o)
			for _, file := range []string{"test-ir.mlir", "test-run.mlir"} {
				path := filepath.Join(dir, name, file)
				assert.False(t, passesAsLitTest(t, path, f.Prefix), readFile(t, path))
				assert.True(t, passesAsLitTest(t, path, fixed), readFile(t, path))
			}
			test := readFile(t, filepath.Join(dir, name, "test-ir.mlir"))
			assert.Contains(t, test, c.has)
			assert.Len(t, regexp.MustCompile(`(?m)^func.func `).FindAllString(test, -1), 1, test)
			assert.Regexp(t, `^// RUN: mlir-opt %s( --mlir-print-local-scope)? \S+ \\\n// RUN:   \| FileCheck %s\n\n`, test)
		})
	}
}

func TestAnIRTestNeedsNoFixedRelease(t *testing.T) {
	t.Parallel()
	f, path := examples.Load(t, "llvm-145514"), filepath.Join(t.TempDir(), "test.mlir")
	o := invoke(t, "", "check", f.Input, "--flag="+f.Flag, "--mlir", f.Prefix, "--lit-ir", path)
	require.Equal(t, reproduced, o.status, o)
	assert.Contains(t, readFile(t, path), "The checks have the value that is right.")
	assert.False(t, passesAsLitTest(t, path, f.Prefix))
	assert.True(t, passesAsLitTest(t, path, examples.Prefix(t, 22)), readFile(t, path))
}

func TestAReportLeadsWithThePassAloneAndRunsOnAnyBuild(t *testing.T) {
	t.Parallel()
	f, dir := examples.Load(t, "scf-peel-front-300"), t.TempDir()
	oldest, path := examples.Prefix(t, 19), filepath.Join(dir, "report.md")
	o := invoke(t, "", f.Input, "--flag="+f.Flag, "--mlir", oldest, "-o", filepath.Join(dir, "bug.mlir"), "--report", path)
	require.Equal(t, reproduced, o.status, o)
	lead, rest, _ := strings.Cut(readFile(t, path), "## Program")
	block := func(text, info string) string {
		match := regexp.MustCompile("(?s)```" + info + "\n(.*?)```").FindStringSubmatch(text)
		require.NotNil(t, match, text)
		return match[1]
	}
	assert.Contains(t, block(lead, "mlir output"), "%arg0: index")
	assert.NotRegexp(t, `index.sizeof|llvm.freeze`, block(lead, "mlir output"))
	assert.Contains(t, block(lead, "diff output"), "\n+ ")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "before.mlir"), []byte(block(lead, "mlir output")), 0o600))
	after, err := pasteIntoBash(t, dir, f.Prefix, block(lead, "sh output"))
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(after, "scf.for %"))

	// Releases differ in the suffix of their libraries, the name of their runner, and what -convert-func-to-llvm lowers.
	for _, release := range []int{19, 20, 21, 22} {
		printed, err := pasteIntoBash(t, dir, examples.Prefix(t, release), block(rest, "sh variant"))
		require.NoError(t, err, release)
		assert.NotEmpty(t, printed, release)
	}
	o = invoke(t, "", "check", path, "--mlir", f.Prefix)
	assert.Equal(t, reproduced, o.status, o)
}
