package main

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/reduce/task"
)

func TestColourOnlyOnATerminal(t *testing.T) {
	if _, err := exec.LookPath("script"); err != nil {
		examples.Missing(t, "script")
	}
	command := program + " check " + tempFile(t, "in.mlir", "func.func @f() { return }") + " --test=false"
	onTerminal := func(noColor string) string {
		cmd := exec.CommandContext(t.Context(), "script", "-qc", command, "/dev/null")
		cmd.Env = append(cmd.Environ(), "TERM=xterm", "NO_COLOR="+noColor)
		output, err := cmd.Output()
		require.NoError(t, err)
		return string(output)
	}
	assert.Contains(t, onTerminal(""), "\x1b[1;32mnot reproduced\x1b[m")
	assert.Contains(t, onTerminal("1"), "Verdict: not reproduced")
}

func TestProgressInALog(t *testing.T) {
	var log strings.Builder
	start := time.Now()
	p := &progress{out: &log, started: start, shownAt: start}
	after := func(seconds float64) string {
		log.Reset()
		p.tick(start.Add(time.Duration(seconds * float64(time.Second))))
		return log.String()
	}
	p.status(task.Status{Step: task.Reproducing, Detail: "on MLIR 22"})
	assert.Empty(t, after(0.5), "a quick job says nothing")
	assert.Equal(t, "   1.0 s  Reproducing on MLIR 22\n", after(1))
	assert.Empty(t, after(5))
	assert.Equal(t, "  40.0 s  Reproducing on MLIR 22\n", after(40))
}
