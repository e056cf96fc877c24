package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce/finding"
)

// program is the command's name. The test binary is on PATH under it, for tests that need a real process.
const program = "mlir-reduce-diff"

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){program: main}) }

// outcome is what a user sees of one run of the command.
type outcome struct {
	status         exitStatus
	stdout, stderr string
}

func (o outcome) String() string { return o.stdout + o.stderr }

// invoke runs the command in this process.
func invoke(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, console{strings.NewReader(stdin), &stdout, &stderr})
	return outcome{status, stdout.String(), stderr.String()}
}

// invokeJSON is invoke with --json, whose result it also returns.
func invokeJSON(t *testing.T, args ...string) (outcome, finding.Result) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "result.json")
	o := invoke(t, "", append(args, "--json", path)...)
	var result finding.Result
	require.FileExists(t, path, o)
	require.NoError(t, json.Unmarshal([]byte(readFile(t, path)), &result))
	if result.Stats != nil {
		for _, pass := range result.Stats.Passes {
			require.Zero(t, pass.Panics, "%s: %s", pass.Name, o)
		}
	}
	return o, result
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// tempFile writes an executable file in a new directory and returns its path.
func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}
