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
	compile := func(flags ...string) (outcome pipeline.Outcome, fails bool, err error) {
		with, err := pipeline.Parse(toolWord.ReplaceAllStringFunc(command.Shell(placeholder), func(tool string) string {
			if strings.Contains(tool, "iree-run-module") {
				return tool
			}
			return tool + " " + pipeline.Join(flags)
		}), placeholder)
		if err == nil {
			outcome, err = with.Run(ctx, pool, program, c)
		}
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

var compilerFlag = regexp.MustCompile(`--iree-[\w-]+(=[\w.,+-]+)?`)

// OwnFlags returns the flags of the compiler that one command has and another lacks.
func OwnFlags(command, other pipeline.Line) []string {
	others := compilerFlag.FindAllString(other.Shell(placeholder), -1)
	return slices.DeleteFunc(append([]string{}, compilerFlag.FindAllString(command.Shell(placeholder), -1)...), func(flag string) bool { return slices.Contains(others, flag) })
}
