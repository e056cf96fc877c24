package sanitize_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/sanitize"
)

var shellWord = regexp.MustCompile(`(?:[^\s'"]|'[^']*'|"[^"]*")+`)

func splitArguments(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`'`, "", `"`, "").Replace(word)
	}
	return words
}

func TestBaselinesOfKnownBugs(t *testing.T) {
	for _, corpus := range []string{"known-bugs", "findings"} {
		cases, err := filepath.Glob(filepath.Join(examples.Shared(t, corpus), "*", "case.json"))
		require.NoError(t, err)
		for _, path := range cases {
			t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
				t.Parallel()
				var bug struct {
					MLIR     int
					Kind     string
					Baseline []string
				}
				require.NoError(t, json.Unmarshal([]byte(readFile(t, path)), &bug))
				source := readFile(t, filepath.Dir(path), "input.mlir")
				lowered := source
				for _, stage := range bug.Baseline {
					lowered = opt(t, bug.MLIR, lowered, splitArguments(stage)...)
				}
				result := interpret(t, lowered, sanitize.Options{})
				if bug.Kind != "undefined-input" {
					requireClean(t, result)
					assert.Equal(t, runNatively(t, bug.MLIR, lowered, "void"), result.Output)
					return
				}
				require.Equal(t, sanitize.Faulty, result.Status)
				lines := strings.Split(source, "\n")
				assert.Contains(t, lines[result.Fault.At.Line-1], string(result.Fault.Kind))
				assert.Contains(t, lines[result.Fault.UseAt.Line-1], "@print")
			})
		}
	}
}

func TestRunnablePrograms(t *testing.T) {
	dir := examples.Shared(t, "syntax", "runnable")
	// These use indices outside their buffers on purpose.
	outOfBounds := map[string]bool{"buddy/MLIRVector__vector-gather.mlir": true, "buddy/MLIRVector__vector-scatter.mlir": true}
	for i, row := range strings.Split(strings.TrimSpace(readFile(t, dir, "RUN.tsv")), "\n")[1:] {
		columns := strings.Split(row, "\t")
		file := columns[0]
		pipeline := columns[2]
		runnerArgs := columns[3]
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			lowered := opt(t, oldest+i%(newest-oldest+1), readFile(t, dir, file), pipeline)
			result := interpret(t, lowered, sanitize.Options{PrintResult: !strings.HasSuffix(runnerArgs, "=void")})
			if outOfBounds[file] {
				require.Equal(t, sanitize.Faulty, result.Status)
				assert.Equal(t, sanitize.OutOfBounds, result.Fault.Kind)
				return
			}
			requireClean(t, result)
			assert.Equal(t, readFile(t, dir, strings.TrimSuffix(file, ".mlir")+".expected"), result.Output)
		})
	}
}
