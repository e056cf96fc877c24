package main

import (
	"encoding/json"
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
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/triage"
)

func triagedGroups(t *testing.T, dir string) (groups [][]string) {
	t.Helper()
	summary := readSummary(t, dir)
	require.Equal(t, 1, summary.Version)
	for _, group := range summary.Groups {
		groups = append(groups, group.Findings)
	}
	return groups
}

// triageArgs returns the command for some examples, with only the toolchains that they need.
func triageArgs(t *testing.T, dir string, names ...string) []string {
	args, flags := []string{"triage"}, []string{"-o", dir}
	for _, name := range names {
		example := examples.Load(t, name)
		args = append(args, example.Dir)
		flags = append(flags, "--mlir", example.Prefix)
	}
	return append(args, flags...)
}

func TestTriageGroupsKnownBugs(t *testing.T) {
	folding := []string{"llvm-129529", "llvm-145514"} // one bug, under different flags
	const otherFolding, undefined = "llvm-90238", "llvm-119852"
	dir := filepath.Join(t.TempDir(), "out")
	args := triageArgs(t, dir, folding[0], otherFolding, undefined, folding[1])
	o := invoke(t, "", args...)
	require.Equal(t, reproduced, o.status, o)
	assert.Equal(t, [][]string{folding, {otherFolding}, {undefined}}, triagedGroups(t, dir))
	for _, file := range []string{"reduced.mlir", "report.md", "result.json"} {
		assert.FileExists(t, filepath.Join(dir, folding[0], file))
	}
	assert.Contains(t, readFile(t, filepath.Join(dir, "index.html")), "folding of tosa.cast")

	summary := readFile(t, filepath.Join(dir, "summary.json"))
	assert.Equal(t, "Done in an earlier run: 4.\n", invoke(t, "", args...).stderr)
	assert.Equal(t, summary, readFile(t, filepath.Join(dir, "summary.json")))
}

func TestTriageInShardsUnderGNUParallel(t *testing.T) {
	parallel, err := exec.LookPath("parallel")
	if err != nil {
		examples.Missing(t, "GNU parallel")
	}
	oneBug := []string{"llvm-118790", "llvm-130025"}
	dir := filepath.Join(t.TempDir(), "out")
	args := triageArgs(t, dir, oneBug...)

	shards := exec.CommandContext(t.Context(), parallel,
		slices.Concat([]string{"-j2", "-q", program}, args, []string{"-j1", "--shard", "{}/2", ":::", "1", "2"})...)
	shards.Env = append(os.Environ(), "PARALLEL_HOME="+t.TempDir())
	output, err := shards.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, 2, strings.Count(string(output), "Findings: 1."), "each shard has one member:\n%s", output)
	assert.NoFileExists(t, filepath.Join(dir, "summary.json"))

	assert.Equal(t, "Done in an earlier run: 2.\n", invoke(t, "", args...).stderr)
	assert.Equal(t, [][]string{oneBug}, triagedGroups(t, dir))
}

func TestTriageProgramsThatShareAFlag(t *testing.T) {
	example := examples.Load(t, "llvm-115293")
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		`-it's "odd".mlir`: example.Text(t),
		"index.html":       example.Text(t),
		"fine.mlir":        "func.func @main() {\n  return\n}\n",
		"junk.mlir":        "}",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
	o := invoke(t, "", "triage", ".", "index.html", "-o", "out", "--flag="+example.Flag, "--mlir", example.Prefix)
	assert.Equal(t, someFailed, o.status, o)
	assert.Contains(t, o.stdout, "junk.mlir: error:")
	assert.Contains(t, o.stdout, "Findings: 4. Not reproduced: 1. Inconclusive: 0. Errors: 1.")
	assert.Equal(t, [][]string{{`-it's "odd".mlir`, "index.html"}}, triagedGroups(t, "out"))
}

func TestTriageBadUsage(t *testing.T) {
	input, dir := tempFile(t, "a.mlir", ""), filepath.Join(t.TempDir(), "out")
	for want, args := range map[string][]string{
		"--output":      {input},
		"not K/N":       {input, "-o", dir, "--shard", "0/2"},
		"no such file":  {input + "x", "-o", dir},
		"--known needs": {input, "-o", dir, "--known", t.TempDir()},
		"cannot make":   {input, "-o", tempFile(t, "file", "")},
		"never changed": {input, "-o", filepath.Dir(input)},
	} {
		o := invoke(t, "", append([]string{"triage"}, args...)...)
		assert.Equal(t, badUsage, o.status, o)
		assert.Contains(t, o.stderr, want)
	}
	assert.NoDirExists(t, dir)
}

func readSummary(t *testing.T, dir string) (summary triage.Summary) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(readFile(t, filepath.Join(dir, "summary.json"))), &summary))
	return summary
}

func TestTriageOnAPatchedBuild(t *testing.T) {
	const fixed, failing = "llvm-145514", "llvm-90238"
	broken, patched := examples.Prefix(t, 21), examples.Prefix(t, 22)
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS("found/"+fixed, os.DirFS(examples.Dir(fixed))))
	require.NoError(t, os.CopyFS("found/"+failing, os.DirFS(examples.Dir(failing))))
	text := strings.Replace(readFile(t, "found/"+failing+"/case.json"), `"mlir": 22`, `"mlir": 21`, 1)
	require.NoError(t, os.WriteFile("found/"+failing+"/case.json", []byte(text), 0o600))
	onPatched := func(dir, title string) {
		t.Helper()
		o := invoke(t, "", "triage", "found", "-o", dir, "--mlir", patched)
		require.Equal(t, reproduced, o.status, o)
		assert.Contains(t, o.stdout, title+" (fixed)")
		assert.Contains(t, o.stdout, "(still fails)")
		summary := readSummary(t, dir)
		require.Len(t, summary.Groups, 1)
		require.Len(t, summary.Fixed, 1)
		assert.Equal(t, triage.StillFails, summary.Groups[0].Status)
		assert.Equal(t, []string{fixed}, summary.Fixed[0].Findings)
		assert.Equal(t, verdict.NotReproduced, summary.Findings[0].Verdict)
		assert.Equal(t, "Done in an earlier run: 2.\n", invoke(t, "", "triage", "found", "-o", dir, "--mlir", patched).stderr)
		assert.Equal(t, summary, readSummary(t, dir))
	}

	t.Log("the witness is the earlier result, whose files stay")
	require.Equal(t, reproduced, invoke(t, "", "triage", "found", "-o", "out", "--mlir", broken).status)
	const ownWords = "My own words."
	require.NoError(t, os.WriteFile("out/"+fixed+"/report.md", []byte(ownWords), 0o600))
	require.NoError(t, os.CopyFS("older", os.DirFS("out")))
	onPatched("out", "folding of tosa.cast")
	assert.Equal(t, ownWords, readFile(t, "out/"+fixed+"/report.md"))

	t.Log("so is one whose state has the first format")
	path := "older/" + fixed + "/state.json"
	state := regexp.MustCompile(`"(subject|build)": ".*",`).ReplaceAllString(readFile(t, path), "")
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(state, `"version": 2`, `"version": 1`, 1)), 0o600))
	onPatched("older", "folding of tosa.cast")
	assert.Equal(t, ownWords, readFile(t, "older/"+fixed+"/report.md"))

	t.Log("the witness is only the case.json")
	t.Setenv("MLIR_PREFIX", patched)
	if found := invoke(t, "", "toolchains").stdout; !strings.Contains(found, "MLIR 21") {
		onPatched("claimed", "-tosa-layerwise-constant-fold")
	}

	t.Log("the witness is a run on the finding's own release")
	t.Setenv("MLIR_PREFIX", broken)
	onPatched("rerun", "folding of tosa.cast")
}

func TestNothingIsFixedWithoutAWitness(t *testing.T) {
	prefix := examples.Prefix(t, 22)
	t.Setenv("MLIR_PREFIX", examples.Prefix(t, 21))
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"never-a-bug":       `{"version": 2, "mlir": 21, "kind": "wrong-code", "flags": ["-canonicalize"]}`,
		"on-the-same-build": `{"version": 2, "mlir": 22, "kind": "wrong-code", "flags": ["-canonicalize"]}`,
		"no-kind":           `{"version": 2, "mlir": 3, "kind": ["a note"], "flags": ["-canonicalize"]}`,
		"some-crash":        `{"version": 2, "mlir": 3, "kind": "crash", "flags": ["-canonicalize"]}`,
		"from-the-future":   `{"version": 2, "mlir": 99, "kind": "wrong-code", "flags": ["-canonicalize"]}`,
		"an-assertion":      `{"version": 2, "mlir": 3, "kind": "crash", "assertion": true, "flags": ["-canonicalize"]}`,
	} {
		require.NoError(t, os.MkdirAll("found/"+name, 0o777))
		require.NoError(t, os.WriteFile("found/"+name+"/case.json", []byte(text), 0o600))
		require.NoError(t, os.WriteFile("found/"+name+"/input.mlir", []byte(harmless), 0o600))
	}
	o := invoke(t, "", "triage", "found", "-o", "out", "--mlir", prefix)
	assert.Contains(t, o.stdout, "Findings: 6. Not reproduced: 4. Inconclusive: 2. Errors: 0. Groups: 0,")
}

func TestOneBugUnderTwoPassesIsOneGroup(t *testing.T) {
	const printsVectors = `func.func @main() {
  %v = arith.constant dense<[3, 4]> : vector<2xi32>
  %w = arith.constant dense<[2.5, 8.0]> : vector<2xf32>
  vector.print %v : vector<2xi32>
  vector.print %w : vector<2xf32>
  return
}
`
	scan := scanner(t, 22, map[string]string{"a.mlir": printsVectors})
	o := scan("--flag=-sccp", "--flag=-arith-int-range-narrowing")
	require.Len(t, scanFindings(t), 2, o)
	o = invoke(t, "", "triage", "found", "-o", "out", "--mlir", examples.Prefix(t, 22))
	assert.Equal(t, [][]string{{"arith-int-range-narrowing", "sccp"}}, triagedGroups(t, "out"), o)
}
