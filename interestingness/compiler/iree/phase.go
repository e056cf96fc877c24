package iree

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
)

// phases are the values of --compile-to, in order.
var phases = []string{
	"input", "abi", "preprocessing", "global-optimization", "dispatch-creation", "flow", "stream",
	"executable-sources", "executable-configurations", "executable-targets", "hal", "vm",
}

var failedPass = regexp.MustCompile(`IR Dump After .* Failed \(([^()]+)\)`)

// FailingPhase returns the phase in which a command fails to compile a program, and the pass if that gives an error. Either may be empty.
func (Compiler) FailingPhase(ctx context.Context, job compiler.Job, command pipeline.Command) (phase, pass string, err error) {
	if !has(command, compileTool) {
		return "", "", nil
	}
	compile := func(flags ...string) (outcome pipeline.Outcome, fails bool, err error) {
		outcome, err = command.ReplaceWords(func(word pipeline.Word) []string {
			if isTool(word, compileTool) {
				return append([]string{word.Text}, flags...)
			}
			return []string{word.Text}
		}).Run(ctx, job.Pool, job.Program, explaining(job))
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
		phase = "--compile-to=" + phases[bad]
	}
	return phase, pass, err
}

// targetInIR matches what names a back end in the IR, which differs long before any pass does something else for it.
var targetInIR = regexp.MustCompile(`(?m)^.*(#hal\.device\.target<|hal\.executable\.variant ).*$|::@\w+::`)

// DivergingPhase returns the first phase after which the IR of two commands differs,
// apart from the names of their targets, or "" if that cannot be told.
func (Compiler) DivergingPhase(ctx context.Context, job compiler.Job, pair pipeline.Pair) (string, error) {
	if !has(pair.Baseline, compileTool) || !has(pair.Variant, compileTool) {
		return "", nil
	}
	good, bad, err := minimize.Boundary(-1, len(phases), func(i int) (minimize.Answer, error) {
		texts, err := iter.MapErr([]pipeline.Command{pair.Baseline, pair.Variant}, func(command *pipeline.Command) (string, error) {
			outcome, err := printingAfter(*command, phases[i]).Run(ctx, job.Pool, job.Program, explaining(job))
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
	return "--compile-to=" + phases[bad], nil
}

func explaining(job compiler.Job) pipeline.Conditions {
	return pipeline.Conditions{Label: "explaining", Timeout: job.Timeout}
}

// printingAfter returns a command that prints the IR after a phase, and runs nothing.
func printingAfter(command pipeline.Command, phase string) pipeline.Command {
	previous := ""
	return command.ReplaceWords(func(word pipeline.Word) []string {
		isOutput := previous == "-o"
		switch previous = word.Text; {
		case isTool(word, compileTool):
			return []string{word.Text, "--compile-to=" + phase, "--mlir-print-local-scope"}
		case isTool(word, runTool):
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
func (Compiler) OwnFlags(command, other pipeline.Command) []string {
	flags, others := []string{}, other.Words()
	for _, word := range command.Words() {
		if strings.HasPrefix(word.Text, "--iree-") && !slices.Contains(others, word) {
			flags = append(flags, word.Text)
		}
	}
	return flags
}
