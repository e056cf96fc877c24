package iree

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/minimize"
)

// phases are the values of --compile-to, in order.
var phases = []string{
	"input", "abi", "preprocessing", "global-optimization", "dispatch-creation", "flow", "stream",
	"executable-sources", "executable-configurations", "executable-targets", "hal", "vm",
}

var failedPass = regexp.MustCompile(`IR Dump After .* Failed \(([^()]+)\)`)

// Locate returns the phase in which a command fails to compile a program, and the pass if that gives an error. Either may be empty.
func Locate(ctx context.Context, pool *toolchain.Pool, command pipeline.Line, program string, c pipeline.Conditions) (phase, pass string, err error) {
	if !has(command, compiler) {
		return "", "", nil
	}
	compile := func(flags ...string) (outcome pipeline.Outcome, fails bool, err error) {
		outcome, err = command.ReplaceWords(func(word pipeline.Word) []string {
			if isTool(word, compiler) {
				return append([]string{word.Text}, flags...)
			}
			return []string{word.Text}
		}).Run(ctx, pool, program, c)
		return outcome, !outcome.OK() && !outcome.Ran, err
	}
	outcome, _, err := compile("--mlir-print-ir-after-failure", "--mlir-disable-threading")
	if err != nil {
		return "", "", err
	}
	// The innermost pass comes first, and then those that have run it.
	pass = append(failedPass.FindStringSubmatch(outcome.Stderr), "", "")[1]
	good, bad, err := minimize.Boundary(-1, len(phases), func(i int) (minimize.Answer, error) {
		switch outcome, fails, err := compile("--compile-to=" + phases[i]); {
		case strings.Contains(outcome.Stderr, "compile-to"): // this release lacks the phase, or the command has its own
			return minimize.Unknown, err
		case fails:
			return minimize.Bad, err
		default:
			return minimize.Good, err
		}
	})
	if bad == good+1 && bad < len(phases) {
		phase = phases[bad]
	}
	return phase, pass, err
}

// OwnFlags returns the flags of the compiler that one command has and another lacks.
func OwnFlags(command, other pipeline.Line) []string {
	flags, others := []string{}, other.Words()
	for _, word := range command.Words() {
		if strings.HasPrefix(word.Text, "--iree-") && !slices.Contains(others, word) {
			flags = append(flags, word.Text)
		}
	}
	return flags
}
