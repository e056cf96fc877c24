package iree

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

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

// targetInIR matches what names a back end in the IR, which differs long before any pass does something else for it.
var targetInIR = regexp.MustCompile(`(?m)^.*(#hal\.device\.target<|hal\.executable\.variant ).*$|::@\w+::`)

// Parting returns the first phase of which two commands make different IR, apart from the names of their targets, or "" if that cannot be told.
func Parting(ctx context.Context, pool *toolchain.Pool, pair pipeline.Pair, program string, c pipeline.Conditions) (string, error) {
	if !has(pair.Baseline, compiler) || !has(pair.Variant, compiler) {
		return "", nil
	}
	good, bad, err := minimize.Boundary(-1, len(phases), func(i int) (minimize.Answer, error) {
		texts, err := iter.MapErr([]pipeline.Line{pair.Baseline, pair.Variant}, func(command *pipeline.Line) (string, error) {
			outcome, err := printingAfter(*command, phases[i]).Run(ctx, pool, program, c)
			if !outcome.OK() {
				return "", err
			}
			return targetInIR.ReplaceAllString(outcome.Stdout, ""), err
		})
		switch {
		case err != nil || slices.Contains(texts, ""):
			return minimize.Unknown, err
		case texts[0] == texts[1]:
			return minimize.Good, nil
		}
		return minimize.Bad, nil
	})
	if err != nil || bad != good+1 || bad == len(phases) {
		return "", err
	}
	return phases[bad], nil
}

// printingAfter returns a command that prints the IR after a phase, and runs nothing.
func printingAfter(command pipeline.Line, phase string) pipeline.Line {
	previous := ""
	return command.ReplaceWords(func(word pipeline.Word) []string {
		isOutput := previous == "-o"
		switch previous = word.Text; {
		case isTool(word, compiler):
			return []string{word.Text, "--compile-to=" + phase, "--mlir-print-local-scope"}
		case isTool(word, runner):
			return []string{"true"}
		case isOutput:
			return []string{"-"}
		case strings.HasPrefix(word.Text, "-o="):
			return []string{"-o=-"}
		}
		return []string{word.Text}
	})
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
