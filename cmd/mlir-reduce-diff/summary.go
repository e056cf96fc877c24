package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/finding"
)

func (c console) printf(format string, args ...any) {
	writeText(c.stdout, fmt.Sprintf(format, args...))
}

func (c console) sayf(format string, args ...any) { writeText(c.stderr, fmt.Sprintf(format, args...)) }

// writeText keeps what programs and reports say from steering the terminal.
func writeText(w io.Writer, text string) {
	_, _ = io.WriteString(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

func headline(r finding.Result) string {
	what := map[interestingness.Kind]string{
		interestingness.WrongCode: "wrong code", interestingness.Crash: "crash",
		interestingness.UndefinedInput: "undefined behaviour in the input",
		interestingness.Accepted:       "interesting to the test", interestingness.NotReproduced: "not reproduced",
	}[r.Verdict]
	if r.Release != 0 && r.Verdict != interestingness.Accepted {
		what += fmt.Sprintf(" on MLIR %d", r.Release)
	}
	return what
}

func (c console) printResult(r finding.Result, output string) {
	if r.After != nil && output != standardStream {
		const mostLines = 40
		if strings.Count(r.Program, "\n") <= mostLines {
			c.printf("\n%s", clipped(r.Program))
		}
		c.printf("\n")
	}
	c.printf("Verdict: %s\n", headline(r))
	if r.Reason != "" {
		c.printf("  %s\n", r.Reason)
	}
	c.printEvidence(r)
	if output == standardStream {
		output = "stdout"
	}
	if r.After != nil {
		c.printf("Reduced: %d ops, %d bytes -> %d ops, %d bytes (%d checks, %.1f s), in %s\n",
			r.Before.Ops, r.Before.Bytes, r.After.Ops, r.After.Bytes, r.Checks, r.Seconds, output)
	}
	if r.Stopped != "" {
		c.printf("  Stopped early (%s); this is the best result so far.\n", r.Stopped)
	}
	if r.Baseline != nil {
		if r.Baseline.Sanitizer != "" || r.Variant.Sanitizer != "" {
			c.printf("\n")
			c.printOutputs(r.Baseline, r.Variant)
		}
		c.printf("\nBaseline: %s\nVariant:  %s\n", r.Baseline.Command, r.Variant.Command)
	}
	if r.Explanation != nil {
		c.printExplanation(r.Explanation)
	}
	for _, note := range r.Notes {
		c.printf("Note: %s\n", note)
	}
}

// printEvidence says whose fault it is, as far as the sanitizer can tell.
func (c console) printEvidence(r finding.Result) {
	switch {
	case r.Verdict == interestingness.UndefinedInput:
		c.printf("  Such a program may print anything. If the op is defined for these values, a pass of the baseline's lowering introduced the fault.\n")
	case r.Verdict != interestingness.WrongCode:
	case r.Baseline.Sanitizer != "clean":
		c.printf("  The sanitizer cannot follow the program, but the baseline prints the same under MALLOC_PERTURB_ and -O3.\n")
	case r.Variant.Fault != nil:
		c.printf("  The program has no undefined behaviour, and the variant's passes introduce some:\n  %s\n", r.Variant.Fault.Message)
	default:
		c.printf("  The program has no undefined behaviour, so the fault is the compiler's.\n")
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

// printOutputs shows the two outputs side by side, from a little before where they first differ.
func (c console) printOutputs(baseline, variant *finding.Side) {
	const mostLines, width, context = 12, 48, 2
	linesOf := func(side *finding.Side) []string {
		var lines []string
		for line := range strings.Lines(side.Output) {
			// The header of a memref is long and says little but the sizes.
			if _, sizes, ok := strings.Cut(line, " sizes = "); ok && strings.Contains(line, "base@") {
				sizes, _, _ = strings.Cut(sizes, " strides")
				line = "memref of sizes " + sizes
			}
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		if failure, _, _ := strings.Cut(side.Failure, "\n"); failure != "" {
			lines = append(lines, "("+strings.TrimSuffix(failure, ":")+")")
		}
		return lines
	}
	left, right := linesOf(baseline), linesOf(variant)
	total := max(len(left), len(right), 1)
	at := func(lines []string, i int) string {
		switch {
		case i < len(lines):
			return lines[i]
		case i == 0:
			return "(nothing)"
		}
		return ""
	}
	first := 0
	for first < total && at(left, first) == at(right, first) {
		first++
	}
	if first -= context; total <= mostLines || first < 0 || first == total-context {
		first = 0
	}
	c.printf("  %-*s   %s\n", width, "baseline", "variant")
	for i := first; i < min(total, first+mostLines); i++ {
		a, b, mark := at(left, i), at(right, i), " "
		if a != b {
			mark = "|"
		}
		// Long lines are shown from near their first difference.
		same := 0
		for same < min(len(a), len(b)) && a[same] == b[same] {
			same++
		}
		if skip := same - width/2; a != b && skip > 0 && max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) > width {
			a, b = "..."+a[skip:], "..."+b[skip:]
		}
		c.printf("  %-*.*s %s %.*s\n", width, width, a, mark, width, b)
	}
	if total > mostLines {
		c.printf("  (lines %d to %d of %d)\n", first+1, min(total, first+mostLines), total)
	}
}

func (c console) printExplanation(x *finding.Explanation) {
	c.printf("\nSuspect:  %s\n", cmp.Or(shellWords(x.Suspects), "none; the sides differ in more than their passes"))
	c.printf("Needed:   %s\n", shellWords(x.VariantPasses))
	c.printf("Wrong side: %s\n", x.WrongSide)
	for _, sentence := range x.Evidence {
		c.printf("  %s\n", sentence)
	}
	for _, sentence := range x.Remarks {
		c.printf("%s\n", sentence)
	}
	for _, row := range x.Releases {
		c.printf("  MLIR %d  %s\n", row.Release, row.Outcome)
	}
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = pipeline.Quote(word)
	}
	return strings.Join(quoted, " ")
}

func (c console) printStats(r finding.Result) {
	c.sayf("\n%-20s %7s %6s %8s %8s\n", "pass", "checks", "wins", "invalid", "seconds")
	for _, p := range r.Stats.Passes {
		c.sayf("%-20s %7d %6d %8d %8.2f\n", p.Name, p.Checks, p.Wins, p.Invalid, p.Seconds)
	}
	c.sayf("\n%-30s %6s %12s\n", "stage", "runs", "CPU seconds")
	for _, s := range r.Stats.Stages {
		c.sayf("%-30s %6d %12.2f\n", s.Name, s.Runs, s.Seconds)
	}
	c.sayf("\n%d rounds, %d failed confirmations. Shortcuts: %s.\n", r.Stats.Rounds, r.Stats.Rollbacks, cmp.Or(strings.Join(r.Stats.Shortcuts, ", "), "none"))
}
