package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

// triaged returns the directory that triage writes for an example, on its own release.
func triaged(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	o := invoke(t, "", triageArgs(t, dir, name)...)
	require.Equal(t, reproduced, o.status, o)
	return filepath.Join(dir, name)
}

func TestCheckTakesADirectory(t *testing.T) {
	t.Parallel()
	const name = "llvm-145514"
	for _, directory := range []string{examples.Dir(name), triaged(t, name)} {
		for release, want := range map[int]exitStatus{19: reproduced, 21: reproduced, 22: notReproduced} {
			o, result := invokeJSON(t, "check", directory, "--mlir", examples.Prefix(t, release))
			assert.Equal(t, want, o.status, o)
			assert.Equal(t, release == 19, result.Ported != nil, o)
		}
	}
	for want, args := range map[string][]string{
		"neither a case.json":   {t.TempDir()},
		"has its own commands":  {examples.Dir(name), "--flag=-cse"},
		"a file of the finding": {examples.Dir(name), "--json", examples.Dir(name, "case.json")},
	} {
		o := invoke(t, "", append([]string{"check", "--mlir", examples.Prefix(t, 21)}, args...)...)
		assert.Equal(t, badUsage, o.status, o)
		assert.Contains(t, o.stderr, want)
	}
}

func TestOneMissDoesNotClearAFlakyBug(t *testing.T) {
	t.Parallel()
	directory, fixed := triaged(t, "llvm-118450"), examples.Prefix(t, 20)
	assert.Equal(t, bisectGood, invoke(t, "", "check", "--bisect", directory, "--mlir", fixed).status)
	path := filepath.Join(directory, "result.json")
	flaky := regexp.MustCompile(`"runs": \d+,\s*"shown"`).ReplaceAllString(readFile(t, path), `"runs": 99, "shown"`)
	require.NoError(t, os.WriteFile(path, []byte(flaky), 0o600))
	o := invoke(t, "", "check", "--bisect", directory, "--mlir", fixed)
	assert.Equal(t, bisectSkip, o.status, o)
	assert.Contains(t, o.stdout, "may be chance")
}

// In generic form, MLIR 22 reads the number that 19 has for maxu as maxnumf.
func TestADirectoryOfAnotherReleaseKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	const text = `func.func @main() {
  %m = memref.alloca() : memref<i32>
  %three = arith.constant 3 : i32
  %six = arith.constant 6 : i32
  memref.store %three, %m[] : memref<i32>
  %old = memref.atomic_rmw maxu %six, %m[] : (i32, memref<i32>) -> i32
  %new = memref.load %m[] : memref<i32>
  %both = vector.splat %new : vector<2xi32>
  vector.print %both : vector<2xi32>
  return
}
`
	directory := filepath.Dir(tempFile(t, "case.json", `{"mlir": 19, "flags": ["-canonicalize"]}`))
	generic := examples.Opt(t, 19, text, "--mlir-print-op-generic")
	require.NoError(t, os.WriteFile(filepath.Join(directory, "input.mlir"), []byte(generic), 0o600))
	o, result := invokeJSON(t, "check", directory, "--mlir", examples.Prefix(t, 22))
	require.NotNil(t, result.Variant, o)
	assert.Equal(t, "( 6, 6 )\n", result.Variant.Output, o)

	loose := tempFile(t, "a.mlir", examples.Opt(t, 19, strings.Replace(text, "maxu", "ori", 1), "--mlir-print-op-generic"))
	o = invoke(t, "", "check", loose, "--flag=-canonicalize", "--mlir", examples.Prefix(t, 21))
	assert.Contains(t, o.stdout, "MLIR 22 has renumbered those")
}

func TestBisectStatuses(t *testing.T) {
	t.Parallel()
	// On MLIR 19 -arith-expand gets this program wrong, and on 22 -int-range-optimizations does.
	twoBugs, crash := triaged(t, "llvm-115293"), examples.Load(t, "llvm-118450")
	undefined, on := examples.Load(t, "llvm-119852"), func(release int) string { return "--mlir=" + examples.Prefix(t, release) }
	unknownOp := tempFile(t, "a.mlir", "func.func @main() {\n  acme.op\n}\n")
	for name, c := range map[string]struct {
		args []string
		want exitStatus
	}{
		"the same bug":                {[]string{twoBugs, on(19)}, bisectBad},
		"another bug":                 {[]string{twoBugs, on(22)}, bisectSkip},
		"a crash":                     {[]string{crash.Dir, on(19)}, bisectBad},
		"its fix":                     {[]string{crash.Dir, on(20)}, bisectGood},
		"only the first build counts": {[]string{crash.Dir, on(20), on(19)}, bisectGood},
		"a pass that is not there":    {[]string{crash.Input, "--flag=-no-such-pass", on(19)}, bisectSkip},
		"a program that is not read":  {[]string{unknownOp, "--flag=-cse", on(22)}, bisectSkip},
		"an undefined program":        {[]string{undefined.Dir, on(22)}, bisectSkip},
		"no build":                    {[]string{crash.Dir, "--mlir", t.TempDir()}, bisectSkip},
		"no input":                    {[]string{"no-such-file.mlir", on(22)}, bisectAbort},
		"a value for the flag":        {[]string{"no-such-file.mlir", "--bisect=true"}, bisectAbort},
		"a mistyped flag":             {[]string{crash.Dir, "--mlri=x"}, bisectAbort},
	} {
		o := invoke(t, "", append([]string{"check", "--bisect"}, c.args...)...)
		assert.Equal(t, c.want, o.status, "%s: %s", name, o)
	}
}

// Each commit has a link to a real release as its build. MLIR 22 is the first that gets the program wrong.
func TestUnderGitBisect(t *testing.T) {
	t.Parallel()
	finding, repository := triaged(t, "llvm-219456"), t.TempDir()
	git := func(args ...string) string {
		t.Helper()
		identity := []string{"-c", "user.name=test", "-c", "user.email=test@localhost"}
		cmd := exec.CommandContext(t.Context(), "git", slices.Concat(identity, args)...)
		cmd.Dir, cmd.Env = repository, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "LC_ALL=C")
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	broken := filepath.Dir(tempFile(t, "mlir-opt", "#!/bin/sh\nkill -SEGV $$\n"))
	builds := []string{
		examples.Prefix(t, 19), examples.Prefix(t, 20), examples.Prefix(t, 20), broken,
		examples.Prefix(t, 21), examples.Prefix(t, 22), examples.Prefix(t, 22),
	}
	git("init")
	for i, build := range builds {
		link := filepath.Join(repository, "build")
		require.NoError(t, os.RemoveAll(link))
		require.NoError(t, os.Symlink(build, link))
		git("add", "build")
		git("commit", "--allow-empty", "-m", fmt.Sprint("commit ", i))
	}
	git("bisect", "start", "HEAD", "HEAD~6")
	git("bisect", "run", program, "check", "--bisect", finding, "--mlir", "build")
	log := git("bisect", "log")
	assert.Regexp(t, `# skip: \S+ commit 3\n`, log)
	assert.Regexp(t, `# first '?bad'? commit: \S+ commit 5\n`, log)
}
