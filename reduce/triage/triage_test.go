package triage

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/task"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

// configured returns the settings for the findings under "in", in a new working directory and with no toolchain.
func configured(t *testing.T) Config {
	t.Chdir(t.TempDir())
	return Config{Paths: []string{"in"}, Dir: "out", Options: task.Options{Pool: toolchain.NewPool(2)}}
}

// withExample copies an example into the campaign, and returns its toolchain.
func withExample(t *testing.T, config Config, name string) []toolchain.Toolchain {
	example := examples.Load(t, name)
	require.NoError(t, os.CopyFS(filepath.Join("in", name), os.DirFS(example.Dir)))
	toolchains, err := compilers.FindToolchains(t.Context(), config.Options.Pool, []string{example.Prefix})
	require.NoError(t, err)
	return toolchains
}

// run triages, and returns the names of the findings that it did not take from an earlier run.
func run(t *testing.T, config Config) (summary Summary, done []string) {
	t.Helper()
	config.Progress = func(p Progress) {
		if !p.Reused {
			done = append(done, p.Name)
		}
	}
	summary, err := Run(t.Context(), config)
	require.NoError(t, err)
	return summary, done
}

func TestOnlyWhatIsLeftIsDoneAgain(t *testing.T) {
	config := configured(t)
	writeFile(t, "in/a.mlir", "}")
	writeFile(t, "in/b.mlir", "}")
	writeFile(t, "in/newer/case.json", `{"version": 3}`)
	writeFile(t, "in/uninstalled/case.json", `{"mlir": 3, "variant": ["-cse"]}`)
	writeFile(t, "in/uninstalled/input.mlir", "module {}")
	expect := func(why string, want ...string) Summary {
		t.Helper()
		summary, done := run(t, config)
		assert.ElementsMatch(t, append(want, "uninstalled"), done, why)
		return summary
	}
	first := expect("the first run", "a.mlir", "b.mlir", "newer")
	assert.Contains(t, first.Findings[2].Error, "format version 3")
	assert.Contains(t, first.Findings[3].Error, "MLIR 3 is not installed")
	assert.Equal(t, first, expect("only the machine's error is retried"))

	writeFile(t, "in/a.mlir", "]")
	expect("a changed input", "a.mlir")
	writeFile(t, "out/b.mlir/state.json", `{"vers`)
	expect("a damaged record", "b.mlir")
	config.Shared.Flags = []pipeline.Pass{{Name: "cse"}}
	expect("changed commands", "a.mlir", "b.mlir")
	config.Options.Toolchains = []toolchain.Toolchain{{Release: 4}}
	expect("another toolchain may help", "a.mlir", "b.mlir", "newer")
}

func TestFilesOfOthersAreNotOverwritten(t *testing.T) {
	for path, want := range map[string]string{
		"out/index.html": "in the way", "out/a.mlir/report.md": "in the way",
		"out/summary.json": "format version 99", "out/a.mlir/state.json": "format version 99",
		"out/a.mlir/result.json": "format version 99",
	} {
		config := configured(t)
		writeFile(t, "in/a.mlir", "")
		if want != "in the way" {
			run(t, config)
		}
		const text = `{"version": 99}`
		writeFile(t, path, text)
		_, err := Run(t.Context(), config)
		assert.ErrorContains(t, err, want, path)
		kept, _ := os.ReadFile(path)
		assert.Equal(t, text, string(kept))
	}
}

func TestInterruptionBudgetAndPanic(t *testing.T) {
	const name = "llvm-115293"
	config := configured(t)
	toolchains := withExample(t, config, name)
	config.Options.Toolchains = toolchains

	rushed := config
	rushed.MaxTime = time.Nanosecond
	summary, _ := run(t, rushed)
	assert.Equal(t, verdict.Inconclusive, summary.Findings[0].Verdict)
	assert.Contains(t, summary.Findings[0].Reason, "--max-time")
	_, done := run(t, rushed)
	assert.Empty(t, done, "the same budget would end the same way")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	interrupted := config
	interrupted.Options.Progress = func(task.Progress) { interrupt() }
	summary, err := Run(ctx, interrupted)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{name}, summary.Left)

	// A plain program beside it panics.
	writeFile(t, "in/a.mlir", examples.Load(t, name).Text(t))
	config.Shared = task.Request{Flags: []pipeline.Pass{{Name: "cse"}}, Vet: func(*mlirtext.Module) error { panic("oops") }}
	summary, done = run(t, config)
	assert.ElementsMatch(t, []string{"a.mlir", name}, done)
	assert.Contains(t, summary.Findings[0].Error, "oops")
	assert.Equal(t, verdict.WrongCode, summary.Findings[1].Verdict)

	config.Options.Toolchains = nil
	again, done := run(t, config)
	assert.NotContains(t, done, name, "summing up needs no toolchain")
	assert.Equal(t, summary.Groups, again.Groups)
}

func TestADamagedResultIsDoneAgain(t *testing.T) {
	config := configured(t)
	writeFile(t, "in/a.mlir", "module {}")
	inputs, err := findInputs(config.Paths, config.Dir)
	require.NoError(t, err)
	s, err := openStore(outfile.Directory{Dir: config.Dir}, inputs)
	require.NoError(t, err)
	stored := record{Input: inputs[0], state: state{Version: stateVersion}, result: foldOf("-p", "t.a")}
	for file, damages := range map[string][]string{
		resultFile: {
			"", "{}", "null", `{"version": 1, "verdict": "wrong"}`,
			`{"version": 1, "verdict": "crash"}`, `{"version": 1, "verdict": "crash", "after": {}}`,
		},
		stateFile:   {"{}", `{"has_result": true}`},
		programFile: {""},
		reportFile:  {""},
	} {
		for _, damage := range damages {
			writeFile(t, s.DirectoryOf(stored.Input).Path(programFile), stored.result.Program)
			require.NoError(t, s.finish(stored))
			_, ok := s.load(stored.Input)
			require.True(t, ok)
			writeFile(t, s.DirectoryOf(stored.Input).Path(file), damage)
			_, ok = s.load(stored.Input)
			assert.False(t, ok, "%s: %q", file, damage)
		}
	}
}

func TestAFindingThatCannotBeReducedIsShownAndKept(t *testing.T) {
	prefix := examples.Prefix(t, 22)
	config := configured(t)
	toolchains, err := compilers.FindToolchains(t.Context(), config.Options.Pool, []string{prefix})
	require.NoError(t, err)
	config.Options.Toolchains = toolchains
	writeFile(t, "in/a.md", strings.ReplaceAll(`~~~mlir
func.func @main() {
  %three = llvm.mlir.constant(3 : i32) : i32
  %count = llvm.intr.ctpop(%three) : (i32) -> i32
  vector.print %count : i32
  return
}
~~~

~~~sh variant
mlir-opt a.mlir -convert-vector-to-llvm -convert-to-llvm | mlir-runner -e main -entry-point-result=void
~~~

~~~text expected
5
~~~
`, "~", "`"))
	summary, _ := run(t, config)
	require.Len(t, summary.Groups, 1)
	assert.Contains(t, summary.Groups[0].Shared, "does not print what it should")
	assert.Equal(t, summary.Findings[0].OpsBefore, summary.Findings[0].OpsAfter)
	assert.FileExists(t, "out/a.md/reduced.mlir")
	assert.FileExists(t, "out/a.md/report.md")
	again, done := run(t, config)
	assert.Empty(t, done)
	assert.Equal(t, summary, again)
}
