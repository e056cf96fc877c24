package pipeline

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"mlir-reduce-diff/interestingness/toolchain"
)

// This file runs a command in a shell, whose own status says little about how the tools in it ended.

func (s *script) run(ctx context.Context, pool *toolchain.Pool, program string, c Conditions) (Outcome, error) {
	outcome, err := s.runOnce(ctx, pool, program, c)
	if err == nil && outcome.Killed() { // the pool sees only what happens to the shell
		return s.runOnce(ctx, pool, program, c)
	}
	return outcome, err
}

func (s *script) runOnce(ctx context.Context, pool *toolchain.Pool, program string, c Conditions) (Outcome, error) {
	const file, statusFile, runFile = "input.mlir", ".statuses", ".runs"
	const prelude = `trap 'echo "${PIPESTATUS[*]}" >> "$TMPDIR/` + statusFile + `"' ERR EXIT; `
	beforeRun := `: > "$TMPDIR/` + runFile + `" && `
	if s.runStep > 0 { // the compiler is spared the conditions
		for _, variable := range c.Env {
			beforeRun += "export " + Quote(variable) + " && "
		}
		c.Env = nil
	}
	result, err := pool.Run(ctx, toolchain.Command{
		Label: c.Label, Path: "bash", Args: []string{"-o", "pipefail", "-c", prelude + s.text(file, beforeRun)}, Env: c.Env,
		Files: map[string]string{file: program}, Collect: append([]string{statusFile, runFile}, c.Collect...), Timeout: c.Timeout, MaxOutput: maxPrinted,
	})
	outcome := Outcome{Result: withStageEnding(result, result.Files[statusFile]), Tool: "the shell"}
	_, outcome.Ran = result.Files[runFile]
	if outcome.Limit != toolchain.TimeLimit {
		outcome.Slowest = result.Elapsed
	}
	return outcome, err
}

var toolError = regexp.MustCompile(`:\d+:\d+: error: |(?m:^Error: (could not|entry point|expected|only single))|` +
	crashBanner + "|" + unknownPass.String() + "|" + missingFile.String())

// withStageEnding returns a shell's result with the ending of the first stage that broke, given the statuses of its
// pipes that failed and of its last. A tool's failure counts even if the command goes on to something that succeeds.
func withStageEnding(result toolchain.Result, statuses string) toolchain.Result {
	// These are the statuses by which a shell and the timeout command pass on how a stage ended.
	const timedOut, signalled = 124, 128
	if result.Signal != 0 || result.Limit != "" {
		return result
	}
	if merged := result.Stdout[max(0, len(result.Stdout)-64<<10):]; toolError.MatchString(merged) { // by 2>&1
		result.Stderr += merged
	}
	failed := false
	for _, field := range append(strings.Fields(statuses), strconv.Itoa(result.Status)) {
		switch status, _ := strconv.Atoi(field); {
		case status == signalled+int(syscall.SIGPIPE): // a later stage, such as head, had read enough
		case status == timedOut:
			result.Status, result.Limit = 0, toolchain.TimeLimit
			return result
		case status > signalled && status < signalled+32:
			result.Status, result.Signal = 0, syscall.Signal(status-signalled)
			return result
		case status != 0:
			failed = true
		}
	}
	switch {
	case strings.Contains(result.Stderr, crashBanner): // where the shell does not report it, so the signal is lost
		result.Status, result.Signal = 0, syscall.SIGABRT
	case toolError.MatchString(result.Stderr):
		result.Status = max(result.Status, 1)
	case !failed:
		result.Status = 0
	}
	return result
}
