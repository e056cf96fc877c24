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

// releasedFolder holds findings, and what release 16e09d5 made of them. Its files are never regenerated.
const releasedFolder = "testdata/released-16e09d5"

// releasedLowering ends both commands that the release was given for program.mlir.
const releasedLowering = `-one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops" ` +
	`-convert-arith-to-llvm -convert-func-to-llvm -convert-vector-to-llvm -convert-to-llvm -reconcile-unrealized-casts | ` +
	`mlir-runner -e main -entry-point-result=void -shared-libs=libmlir_c_runner_utils.so`

func releasedFiles(t *testing.T, name string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(releasedFolder, "triaged", "*", name))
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

func TestAReleasedTriageFolderOpens(t *testing.T) {
	stored, dir := readFile(t, filepath.Join(releasedFolder, "triaged", "summary.json")), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(releasedFolder)))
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
