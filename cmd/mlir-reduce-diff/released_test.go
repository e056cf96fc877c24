package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/report"
)

// releasedDirectory holds findings, and what release 16e09d5 made of them. Its files are never regenerated.
const releasedDirectory = "testdata/released-16e09d5"

// releasedLowering ends both commands that the release was given for program.mlir.
const releasedLowering = `-one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops" ` +
	`-convert-arith-to-llvm -convert-func-to-llvm -convert-vector-to-llvm -convert-to-llvm -reconcile-unrealized-casts | ` +
	`mlir-runner -e main -entry-point-result=void -shared-libs=libmlir_c_runner_utils.so`

func releasedFiles(t *testing.T, name string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(releasedDirectory, "triaged", "*", name))
	require.NoError(t, err)
	require.Len(t, paths, 4)
	return paths
}

// assertKeeps checks that every key of some stored JSON is still there, with its value.
func assertKeeps(t *testing.T, stored, now json.RawMessage, path string) {
	t.Helper()
	var storedObject, object map[string]json.RawMessage
	var storedList, list []json.RawMessage
	switch {
	case json.Unmarshal(stored, &storedObject) == nil && json.Unmarshal(now, &object) == nil:
		for key, value := range storedObject {
			assertKeeps(t, value, object[key], path+"."+key)
		}
	case json.Unmarshal(stored, &storedList) == nil && json.Unmarshal(now, &list) == nil && len(list) == len(storedList):
		for i := range storedList {
			assertKeeps(t, storedList[i], list[i], path)
		}
	default:
		assert.JSONEq(t, string(stored), string(now), path)
	}
}

func TestAReleasedTriageDirectoryOpens(t *testing.T) {
	stored, dir := readFile(t, filepath.Join(releasedDirectory, "triaged", "summary.json")), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(releasedDirectory)))
	t.Chdir(dir)
	o := invoke(t, "", "triage", "findings", "-o", "triaged",
		"--baseline=mlir-opt in.mlir "+releasedLowering, "--variant=mlir-opt in.mlir -canonicalize "+releasedLowering)
	require.Equal(t, reproduced, o.status, o)
	assert.Equal(t, "Done in an earlier run: 4.\n", o.stderr)
	assertKeeps(t, json.RawMessage(stored), json.RawMessage(readFile(t, "triaged/summary.json")), "summary")
	assert.Contains(t, readFile(t, "triaged/index.html"), "folding of arith.index_castui")
}

func TestAReleasedResultOpens(t *testing.T) {
	for _, path := range releasedFiles(t, "result.json") {
		var result finding.Result
		stored := json.RawMessage(readFile(t, path))
		require.NoError(t, json.Unmarshal(stored, &result))
		now, err := json.Marshal(result)
		require.NoError(t, err)
		assertKeeps(t, stored, now, path)
		assert.Contains(t, report.Markdown(result), result.Program)
	}
}

func TestAReleasedReportOpens(t *testing.T) {
	prefix := examples.Prefix(t, 22)
	for _, path := range releasedFiles(t, "report.md") {
		var stored finding.Result
		require.NoError(t, json.Unmarshal([]byte(readFile(t, filepath.Join(filepath.Dir(path), "result.json"))), &stored))
		o, result := invokeJSON(t, "check", path, "--mlir", prefix)
		assert.Equal(t, stored.Verdict, result.Verdict, o)
		assert.Equal(t, stored.After.Ops, result.Before.Ops, path)
	}
}

// releasedCampaign holds programs, what release 3226c4c's scan found in them, and what its triage made of that.
// Its files are never regenerated.
const releasedCampaign = "testdata/released-3226c4c"

func enterReleasedCampaign(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(releasedCampaign)))
	t.Chdir(dir)
}

// filesBelow returns the text of each file that a pattern matches.
func filesBelow(t *testing.T, pattern string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	texts := map[string]string{}
	for _, path := range paths {
		texts[path] = readFile(t, path)
	}
	return texts
}

func TestAReleasedTriageOfAScanOpens(t *testing.T) {
	enterReleasedCampaign(t)
	summary, findings := readFile(t, "triaged/summary.json"), filesBelow(t, "triaged/*/*")
	o := invoke(t, "", "triage", "scanned", "-o", "triaged")
	require.Equal(t, reproduced, o.status, o)
	assert.Contains(t, o.stderr, "Done in an earlier run: 2.\n")
	assertKeeps(t, json.RawMessage(summary), json.RawMessage(readFile(t, "triaged/summary.json")), "summary")
	assert.Equal(t, findings, filesBelow(t, "triaged/*/*"))
}

// Naming a toolchain has the findings done again.
func TestOfAReleasedTriageOnlyEditedFilesAreKept(t *testing.T) {
	prefix := examples.Prefix(t, 22)
	enterReleasedCampaign(t)
	require.NoError(t, os.WriteFile("triaged/affine-loop-coalescing/report.md", []byte("My own words."), 0o600))
	o := invoke(t, "", "triage", "scanned", "-o", "triaged", "--mlir", prefix)
	require.Equal(t, reproduced, o.status, o)
	assert.Contains(t, o.stdout, "Findings: 2.")
	assert.Equal(t, map[string]string{"triaged/affine-loop-coalescing/report.kept.md": "My own words."}, filesBelow(t, "triaged/*/*.kept*"))
}

// The tools here are not the very files that the release ran, so the programs are scanned again.
func TestAReleasedScanDirectoryOpens(t *testing.T) {
	prefix := examples.Prefix(t, 22)
	enterReleasedCampaign(t)
	findings := filesBelow(t, "scanned/*/*/*")
	o := invoke(t, "", "scan", "programs", "-o", "scanned", "--mlir", prefix,
		"--flag=-scf-for-loop-peeling=peel-front=true", "--flag=-affine-loop-coalescing")
	require.Equal(t, reproduced, o.status, o)
	assert.Contains(t, o.stdout, "Findings: 2.")
	now := filesBelow(t, "scanned/*/*/*")
	assert.Len(t, now, len(findings))
	for path, text := range findings {
		if filepath.Ext(path) == ".json" {
			assertKeeps(t, json.RawMessage(text), json.RawMessage(now[path]), path)
		} else {
			assert.Equal(t, text, now[path])
		}
	}
}
