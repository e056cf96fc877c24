package iree

import (
	"cmp"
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

// withFlags returns a command whose compiler has some more.
func withFlags(command pipeline.Command, flags ...string) pipeline.Command {
	return command.ReplaceWords(func(word pipeline.Word) []string {
		if isTool(word, compileTool) {
			return append([]string{word.Text}, flags...)
		}
		return []string{word.Text}
	})
}

// reproducedPass matches the innermost pass in the pipeline of a crash reproducer.
var reproducedPass = regexp.MustCompile(`(?m)^ *pipeline: "(?:[\w.]+\()+([\w-]+)`)

// FailingPass implements [compiler.Phased]. A local reproducer is written before each pass, so a crash leaves that of its own.
func (Compiler) FailingPass(ctx context.Context, job compiler.Job, command pipeline.Command) (string, error) {
	const file = "reproducer.mlir"
	if !has(command, compileTool) {
		return "", nil
	}
	conditions := explaining(job)
	conditions.Collect = []string{file}
	outcome, err := withFlags(command, "--mlir-disable-threading", "--mlir-print-ir-after-failure",
		"--mlir-pass-pipeline-crash-reproducer="+file, "--mlir-pass-pipeline-local-reproducer").Run(ctx, job.Pool, job.Program, conditions)
	return cmp.Or(outcome.FailedPass(), append(reproducedPass.FindStringSubmatch(outcome.Files[file]), "", "")[1]), err
}

// FailingPhase implements [compiler.Phased].
func (Compiler) FailingPhase(ctx context.Context, job compiler.Job, command pipeline.Command) (string, error) {
	if !has(command, compileTool) {
		return "", nil
	}
	return firstBadPhase(func(phase string) (minimize.Answer, error) {
		switch outcome, err := withFlags(command, "--compile-to="+phase).Run(ctx, job.Pool, job.Program, explaining(job)); {
		case outcome.LacksPass(): // this release lacks the phase, or the command has its own
			return minimize.Unknown, err
		case !outcome.OK() && !outcome.Ran:
			return minimize.Bad, err
		default:
			return minimize.Good, err
		}
	})
}

// firstBadPhase returns its flag, or "" if that cannot be told.
func firstBadPhase(judge func(phase string) (minimize.Answer, error)) (string, error) {
	good, bad, err := minimize.Boundary(-1, len(phases), func(i int) (minimize.Answer, error) { return judge(phases[i]) })
	if err != nil || bad != good+1 || bad == len(phases) {
		return "", err
	}
	return "--compile-to=" + phases[bad], nil
}

// targetInIR matches what names a back end in the IR, which differs long before any pass does something else for it.
var targetInIR = regexp.MustCompile(`(?m)^.*(#hal\.device\.target<|hal\.executable\.variant ).*$|::@\w+::`)

// DivergingPhase returns the first phase after which the IR of two commands differs,
// apart from the names of their targets, or "" if that cannot be told.
func (Compiler) DivergingPhase(ctx context.Context, job compiler.Job, pair pipeline.Pair) (string, error) {
	if !has(pair.Baseline, compileTool) || !has(pair.Variant, compileTool) {
		return "", nil
	}
	return firstBadPhase(func(phase string) (minimize.Answer, error) {
		texts, err := iter.MapErr([]pipeline.Command{pair.Baseline, pair.Variant}, func(command *pipeline.Command) (string, error) {
			outcome, err := printingAfter(*command, phase).Run(ctx, job.Pool, job.Program, explaining(job))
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
