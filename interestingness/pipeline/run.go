package pipeline

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
)

// Outcome is how a command ended: the result of its last stage, or of the first that failed.
type Outcome struct {
	toolchain.Result
	Stage   int    // which stage that was
	Tool    string // its tool's name; "the shell" if the command is not plain
	Ran     bool   // the stage was the runner
	Lowered string // what the runner was given
	Slowest time.Duration
	// CompilerFailed says that the first tool to give an error, in a command that is not plain, was compiling the program.
	CompilerFailed bool
	// RuntimeFailed says that it was the one which runs the compiled file.
	RuntimeFailed bool
}

// Conditions are the circumstances of a run.
type Conditions struct {
	Label   string // for the pool's figures
	Timeout time.Duration
	// Env and RunnerArgs are added to the runner's, to see whether its output depends on them.
	Env, RunnerArgs []string
	Symbolize       bool // the stack of a crash
	Purpose         toolchain.Purpose
	// Collect names files that the command, or the last stage of a plain one, writes, for the result to hold.
	Collect []string
}

// SetUp returns the conditions for a run that only asks what a tool can do.
func SetUp(timeout time.Duration) Conditions {
	return Conditions{Label: "set-up", Timeout: timeout, Purpose: toolchain.Lookup}
}

// shellName stands for the tool of a command that is not plain.
const shellName = "the shell"

// maxPrinted caps what a program may print.
const maxPrinted = 64 << 20

// Run passes a program through the command, stage by stage.
func (l Command) Run(ctx context.Context, pool *toolchain.Pool, program string, c Conditions) (Outcome, error) {
	if l.script != nil {
		return l.script.run(ctx, pool, program, c)
	}
	var outcome Outcome
	for i, stage := range l.Stages {
		command := stage.Command(program, c)
		if stage.Runner {
			outcome.Lowered = program
		}
		result, err := pool.Run(ctx, command)
		if err != nil {
			return Outcome{}, err
		}
		outcome.Result, outcome.Stage, outcome.Tool, outcome.Ran = result, i, filepath.Base(stage.Tool), stage.Runner
		if result.Limit != toolchain.TimeLimit {
			outcome.Slowest = max(outcome.Slowest, result.Elapsed)
		}
		if !result.OK() {
			break
		}
		program = result.Stdout
	}
	return outcome, nil
}

// beforeCrash returns what a tool has said before it dumped its stack.
func beforeCrash(stderr string) string { return toolchain.CrashBanner.Split(stderr, 2)[0] }

// IsPipe reports whether the command was a plain one.
func (o Outcome) IsPipe() bool { return o.Tool != shellName }

// Broke reports whether the stage crashed or had to be stopped, as opposed to refusing its input.
func (o Outcome) Broke() bool { return o.Signal != 0 || o.Limit != "" }

// RejectsInput reports whether the first stage gave an error at a place in the program.
func (o Outcome) RejectsInput() bool {
	return o.Stage == 0 && o.Status != 0 && strings.Contains(o.Stderr, "<stdin>:")
}

// LeftUnlowered reports whether the runner was given an op that is not of the LLVM dialect.
func (o Outcome) LeftUnlowered() bool {
	unparsed := strings.Contains(o.Stderr, "could not parse the input IR")
	untranslated := strings.Contains(o.Stderr, "LLVM Translation failed")
	return o.Ran && (unparsed || untranslated)
}

var unknownPass = regexp.MustCompile(`Unknown command line argument|does not refer to a registered pass|no such option|` +
	`for the -+[\w-]+ option: |` +
	`can't run '[\w.]+' pass manager on|Can't add pass|unable to schedule pass|can't be used with individual pass options|` +
	`expected pass pipeline to be wrapped`)

// LacksPass reports whether the tool did not know a pass,
// one of its options or an option's value, or cannot run it where the pipeline has it.
func (o Outcome) LacksPass() bool { return o.Status != 0 && unknownPass.MatchString(o.Stderr) }

var missingFile = regexp.MustCompile(`Symbols not found: |error while loading shared libraries|Library not loaded|: command not found`)

// LacksFile reports whether a tool, or a library that it or the program needs, is not there.
func (o Outcome) LacksFile() bool {
	const shellCannotFind = 127
	return o.Status == shellCannotFind || o.Status != 0 && missingFile.MatchString(o.Stderr)
}

var missingSymbols = regexp.MustCompile(`Symbols not found: \[([^\]]*)\]`)

// MissingSymbols returns the functions and globals that the runner has not found.
func (o Outcome) MissingSymbols() []string {
	if match := missingSymbols.FindStringSubmatch(o.Stderr); match != nil {
		return strings.Fields(strings.ReplaceAll(match[1], ",", " "))
	}
	return nil
}
