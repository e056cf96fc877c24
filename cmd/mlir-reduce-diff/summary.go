package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

func statusOf(kind verdict.Kind) exitStatus { return exitStatus(kind.Meaning().Status) }

func styleOf(kind verdict.Kind) style {
	switch kind.Meaning().Status {
	case verdict.Bug:
		return red
	case verdict.NoBug:
		return green
	case verdict.NotABug, verdict.NoVerdict:
	}
	return yellow
}

// headline names a verdict with the toolchains of its variant and its baseline, of which either may be empty.
func headline(kind verdict.Kind, on, against string) string {
	what := kind.Meaning().Words
	if on != "" && kind != verdict.Accepted {
		what += " on " + on
	}
	if against != "" {
		what += ", against " + against
	}
	return what
}

const mostProgramLines = 40

// printResult ends with the answer, so that it is what stays on the screen. Output is where the reduced program is.
func printResult(s screen, r finding.Result, output string) {
	switch {
	case r.After != nil:
		printReduction(s, r, output)
	case r.Repaired != nil:
		s.printf("The program without its undefined behaviour:\n\n%s\n", r.Program)
	case r.Cut != nil:
		s.printf("The part of the input that the verdict is on, as %s:\n\n%s\n", task.PortableFile, clipped(r.Program))
	case r.Harness != nil && r.Verdict.Reproduced() && strings.Count(r.Program, "\n") <= mostProgramLines:
		s.printf("@%s with a @main:\n\n%s\n", r.Harness.Entry, clipped(r.Program))
	case r.Ported != nil && r.Verdict.Reproduced() && strings.Count(r.Program, "\n") <= mostProgramLines:
		s.printf("The ported program:\n\n%s\n", clipped(r.Program))
	}
	printVerdict(s, r)
	if r.Baseline != nil && r.HasOutputs() {
		printOutputs(s, r.Columns())
		printIndented(s, r.Extent())
	}
	if r.Explanation != nil || len(r.Notes) > 0 {
		s.printf("\n")
	}
	if r.Explanation != nil {
		printCause(s, *r.Explanation)
	}
	if other := r.OtherBug; other != nil {
		printField(s, "Another bug", other.Rewrite.String())
		printIndented(s, other.Rewrite.Effect) // which tells two bugs of one pattern apart
		printIndented(s,
			fmt.Sprintf("The reduction came upon it on the way. Its program is in %s.", cmp.Or(other.File, "the result of --json")))
	}
	for _, note := range r.Notes {
		printField(s, "Note", note)
	}
	if r.Baseline != nil {
		s.printf("\n")
		printCommands(s, r)
	}
}

func printField(s screen, name, text string) {
	s.paintf(bold, "%s:", name)
	s.printf(" %s\n", text)
}

func printIndented(s screen, sentences ...string) {
	for _, sentence := range sentences {
		if sentence != "" {
			s.printf("  %s\n", sentence)
		}
	}
}

func printReduction(s screen, r finding.Result, output string) {
	if output == standardStream {
		output = "stdout"
	} else if strings.Count(r.Program, "\n") <= mostProgramLines {
		s.printf("\n%s\n", clipped(r.Program))
	}
	printField(s, "Reduced", fmt.Sprintf("%d ops, %d bytes -> %d ops, %d bytes (%d checks, %.1f s), in %s",
		r.Before.Ops, r.Before.Bytes, r.After.Ops, r.After.Bytes, r.Checks, r.Seconds, output))
	if r.Stopped != "" {
		s.printf("  Stopped early (%s); this is the best result so far.\n", r.Stopped)
	}
}

func clipped(text string) string {
	const widest = 200
	var out strings.Builder
	for line := range strings.Lines(text) {
		if len(line) > widest {
			line = strings.ToValidUTF8(line[:widest], "") + " ...\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func printVerdict(s screen, r finding.Result) {
	s.paintf(bold, "Verdict: ")
	on, against := r.Toolchains()
	s.paintf(styleOf(r.Verdict), "%s", headline(r.Verdict, on, against))
	s.printf("\n")
	checked, defined := r.Definedness()
	printIndented(s, r.Reason, r.Reliability(), checked)
	if crashed, _ := r.Crash(); r.Verdict == verdict.Crash && crashed != nil && crashed.StoppedAfter > 0 {
		printIndented(s, "If it may only be slow, raise --timeout.")
	}
	switch {
	case r.Verdict == verdict.UndefinedInput:
		printIndented(s, "Such a program may print anything.")
	case r.Verdict == verdict.AllowedDifference, checked == "":
	case r.Baseline.Fault != nil && r.Baseline.Fault.Harmless:
		printIndented(s, "So the fault is the compiler's. The baseline's passes introduce some, which does no harm here:",
			r.Baseline.Fault.Message)
	case r.Baseline.Fault != nil:
		printIndented(s, "The baseline's own passes introduce some, so the fault is the compiler's:", r.Baseline.Fault.Message)
	case r.Variant.Fault != nil && (defined || r.Baseline.Sanitizer == setup.Clean):
		printIndented(s, "The variant's passes introduce some:", r.Variant.Fault.Message)
	case defined && !r.MayBeTheSchedule():
		printIndented(s, "So the fault is the compiler's.")
	}
	printIndented(s, r.Agreement())
}

func printCause(s screen, x explain.Explanation) {
	const shownFrames = 3
	var suspects, releases []string
	for _, flag := range x.Suspects {
		suspects = append(suspects, pipeline.Quote(flag))
	}
	printField(s, "Suspect", cmp.Or(strings.Join(suspects, " "), "no pass could be singled out"))
	printIndented(s, x.Remarks...)
	printIndented(s, x.Advice...)
	for _, frame := range x.Stack[:min(len(x.Stack), shownFrames)] {
		s.printf("  in %.*s\n", s.width-len("  in "), frame)
	}
	if x.ShowsRewrite() {
		printRewrite(s, *x.Rewrite)
	}
	printField(s, "Wrong side", string(x.WrongSide))
	printIndented(s, x.Evidence...)
	for _, row := range x.Releases {
		releases = append(releases, fmt.Sprintf("%d %s", row.Release, row.Result()))
	}
	if len(releases) > 0 {
		printField(s, "Releases", strings.Join(releases, "; "))
	}
}

func printRewrite(s screen, r explain.Rewrite) {
	const mostLines = 24
	printField(s, "Rewrite", r.String())
	lines := slices.Collect(strings.Lines(clipped(r.Diff())))
	for _, line := range lines[:min(len(lines), mostLines)] {
		s.paintf(diffStyles[line[0]], "    %s", strings.TrimSuffix(line, "\n"))
		s.printf("\n")
	}
	if len(lines) > mostLines {
		s.printf("    (%d more lines, which --json and --report have)\n", len(lines)-mostLines)
	}
	printIndented(s, r.Effect)
}

var diffStyles = map[byte]style{'-': red, '+': green}

func printCommands(s screen, r finding.Result) {
	show := func(name string, side *finding.Side) {
		s.paintf(bold, "%s:", name)
		s.printf("\n%s\n", pipeline.Wrap("  "+cmp.Or(side.Needed, side.Command), s.width, "  "))
	}
	if side, alone := r.OneCommand(); alone {
		show("Command", side)
		return
	}
	show("Baseline", r.Baseline)
	show("Variant", r.Variant)
}

func printStats(s screen, stats shrink.Stats) {
	s.printf("\n%-20s %7s %6s %8s %16s\n", "reduction pass", "checks", "wins", "invalid", "elapsed seconds")
	for _, p := range stats.Passes {
		s.printf("%-20s %7d %6d %8d %16.2f\n", p.Name, p.Checks, p.Wins, p.Invalid, p.Seconds)
	}
	s.printf("\n%-30s %6s %12s\n", "stage", "runs", "CPU seconds")
	for _, stage := range stats.Stages {
		s.printf("%-30s %6d %12.2f\n", stage.Name, stage.Runs, stage.Seconds)
	}
	s.printf("\n%d rounds, %d failed confirmations. Shortcuts: %s.\n",
		stats.Rounds, stats.Rollbacks, cmp.Or(strings.Join(stats.Shortcuts, ", "), "none"))
}
