package pipeline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func run(t *testing.T, command pipeline.Command, program string) pipeline.Outcome {
	t.Helper()
	outcome, err := command.Run(t.Context(), toolchain.NewPool(1), program, pipeline.Conditions{})
	require.NoError(t, err)
	return outcome
}

func TestAShellCommandEndsAsItsStagesDo(t *testing.T) {
	for text, want := range map[string]string{
		`sh -c 'kill -FPE $$' | cat`:             "was killed by SIGFPE",
		`sh -c 'kill -SEGV $$' | sh -c 'exit 1'`: "was killed by SIGSEGV",
		`timeout 0.01 sleep 60 | cat`:            "reached the time limit",
		`sh -c 'exit 3' | cat`:                   "exited with status 3",
		`sh -c 'kill -SEGV $$'; echo done`:       "was killed by SIGSEGV",
		`echo 'a.mlir:1:2: error: no' >&2; true`: "exited with status 1",
		`grep x /dev/null; echo $?`:              "exited with status 0",
		`yes | head -1`:                          "exited with status 0",
	} {
		command, err := pipeline.Parse(text, "in.mlir")
		require.NoError(t, err)
		assert.Equal(t, want, run(t, command, "").Ending(), text)
	}
}

func TestAWrappedCommandMeansTheSame(t *testing.T) {
	const text = `printf '%s\n' -first -second='a | b -c' -third="x -y" -fourth | cat -u -s && echo -n -e done`
	output := func(text string) string {
		command, err := pipeline.Parse(text, "in.mlir")
		require.NoError(t, err)
		return run(t, command, "").Stdout
	}
	const width = 30
	wrapped := pipeline.Wrap(text, width, "  ")
	assert.Equal(t, "-first\n-second=a | b -c\n-third=x -y\n-fourth\ndone", output(wrapped))
	for line := range strings.SplitSeq(wrapped, "\n") {
		assert.LessOrEqual(t, len(line), width, wrapped)
	}
}

func TestACommandThatOnlyPrintsIRDoesNotRun(t *testing.T) {
	for text, want := range map[string]bool{
		"mlir-opt | mlir-translate --mlir-to-llvmir": false, "mlir-opt | grep x": false,
		"mlir-opt | mlir-translate --mlir-to-llvmir | lli": true, "mlir-opt | mlir-runner | cat": true, "./run.sh in.mlir": true,
	} {
		command, err := pipeline.Parse(text, "in.mlir")
		require.NoError(t, err)
		assert.Equal(t, want, command.MayRun(), text)
	}
}
