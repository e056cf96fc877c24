package pipeline

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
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
	const prelude = `trap 'echo "${PIPESTATUS[*]}:${BASH_COMMAND%%[[:space:]]*}" >> "$TMPDIR/` + statusFile + `"' ERR EXIT; `
	beforeRun := `: > "$TMPDIR/` + runFile + `" && `
	if s.runStep > 0 { // the compiler is spared the conditions
		for _, variable := range c.Env {
			beforeRun += "export " + Quote(variable) + " && "
		}
		c.Env = nil
	}
	command := toolchain.Command{
		Label: c.Label, Path: "bash",
		Args: []string{"-o", "pipefail", "-c", prelude + s.native(pool).marked().text(file, beforeRun)}, Env: c.Env, Shell: true,
		Symbolize: c.Symbolize,
		Files:     map[string]string{file: program},
		Collect:   append([]string{statusFile, runFile}, c.Collect...), Timeout: c.Timeout, MaxOutput: maxPrinted,
		Starts: Command{script: s}.Tools(), UsersOwn: s.usersOwn,
	}
	result, err := pool.Run(ctx, command)
	stages := s.stageEndings(result.Files[statusFile])
	outcome := Outcome{Result: withStageEnding(result, stages), Tool: shellName}
	outcome.CompilerFailed = outcome.Status != 0 && s.compilerFailed(stages)
	_, outcome.Ran = result.Files[runFile]
	if run := s.runWords.words; outcome.Ran && outcome.Status != 0 && len(run) > 0 {
		outcome.RuntimeFailed = firstFailure(stages).tool == filepath.Base(run[0])
	}
	if outcome.Limit != toolchain.TimeLimit {
		outcome.Slowest = result.Elapsed
	}
	return outcome, cmp.Or(err, command.MachineFailure(outcome.Result))
}

// native returns the script with the binaries behind its tools. A bare name is left to the shell if that may search elsewhere.
func (s *script) native(pool *toolchain.Pool) *script {
	return Command{script: s}.ReplaceWords(func(word Word) []string {
		if word.Tool && (filepath.IsAbs(word.Text) || !strings.Contains(word.Text, "/") && !strings.Contains(s.source, "PATH")) {
			word.Text = pool.Native(word.Text)
		}
		return []string{word.Text}
	}).script
}

// pipeMark sets a variable that nothing reads. Bash shows a trap the text of a pipe's last command, so that tells which pipe has ended.
const pipeMark = "MLIR_REDUCE_DIFF_PIPE="

// marked returns the script with each pipe's number in front of its last command.
func (s *script) marked() *script {
	marked := *s
	marked.slots = slices.Clone(s.slots)
	for i, p := range s.pipes {
		marked.slots = append(marked.slots, slot{start: p.last, end: p.last, kind: markSlot, value: pipeMark + strconv.Itoa(i) + " "})
	}
	slices.SortFunc(marked.slots, byPlace)
	return &marked
}

// stageEnding is the status of one command of a pipe. The tool is empty if it is not known.
type stageEnding struct {
	tool   string
	status int
}

// stageEndings reads what the trap has written for the pipes that failed, and for the last.
func (s *script) stageEndings(log string) (stages []stageEnding) {
	for line := range strings.Lines(log) {
		list, mark, _ := strings.Cut(strings.TrimSpace(line), ":")
		statuses := strings.Fields(list)
		tools := make([]string, len(statuses))
		if i, err := strconv.Atoi(strings.TrimPrefix(mark, pipeMark)); err == nil && i >= 0 && i < len(s.pipes) &&
			len(s.pipes[i].tools) == len(tools) {
			tools = s.pipes[i].tools
		}
		for i, field := range statuses {
			status, _ := strconv.Atoi(field)
			stages = append(stages, stageEnding{tools[i], status})
		}
	}
	return stages
}

// These are the statuses by which a shell and the timeout command pass on how a stage ended.
const (
	timedOut, signalled = 124, 128
	readEnough          = signalled + int(syscall.SIGPIPE) // by a later stage, such as head
)

var runsPasses = regexp.MustCompile(`-(opt|compile)(-\d+)?$`)

// firstFailure returns the zero value if there is none.
func firstFailure(stages []stageEnding) stageEnding {
	for _, stage := range stages {
		if stage.status != 0 && stage.status != readEnough {
			return stage
		}
	}
	return stageEnding{}
}

// compilerFailed reports whether the first stage to fail was compiling the program.
func (s *script) compilerFailed(stages []stageEnding) bool {
	tool := firstFailure(stages).tool
	if tool == "" {
		return !s.mayRun && !s.checks // then nothing else could have given an error
	}
	// On the way to a runner, a translation fails where the lowering is incomplete.
	return runsPasses.MatchString(tool) || !s.mayRun && strings.Contains(tool, "-translate")
}

var toolError = regexp.MustCompile(`:\d+:\d+: error: |(?m:^Error: (could not|entry point|expected|only single))|` +
	toolchain.CrashBanner.String() + "|" + unknownPass.String() + "|" + missingFile.String())

// withStageEnding returns a shell's result with the ending of the first stage that broke, given the statuses of its
// pipes that failed and of its last. A tool's failure counts even if the command goes on to something that succeeds.
func withStageEnding(result toolchain.Result, stages []stageEnding) toolchain.Result {
	if result.Signal != 0 || result.Limit != "" {
		return result
	}
	if merged := result.Stdout[max(0, len(result.Stdout)-64<<10):]; toolError.MatchString(merged) { // by 2>&1
		result.Stderr += merged
	}
	failed := false
	for _, stage := range append(slices.Clip(stages), stageEnding{status: result.Status}) {
		switch status := stage.status; {
		case status == readEnough:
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
	case toolchain.CrashBanner.MatchString(result.Stderr):
		result.Status = firstFailure(stages).status
		return result.Unwrapped()
	case toolError.MatchString(result.Stderr):
		result.Status = max(result.Status, 1)
	case !failed:
		result.Status = 0
	}
	return result
}
