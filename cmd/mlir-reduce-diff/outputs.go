package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mlir-reduce-diff/reduce/finding"
)

// printOutputs shows one output, or two side by side, from a little before where they first differ.
func printOutputs(s screen, columns []finding.Column) {
	if !slices.ContainsFunc(columns, func(c finding.Column) bool { return c.Runs() }) {
		return
	}
	const mostLines, context = 8, 2
	width := (s.width - len("   | ")) / 2
	left, right := linesOf(columns[0].Side), linesOf(columns[len(columns)-1].Side)
	row := func(in style, a, mark, b string) {
		text := fmt.Sprintf("  %-*.*s %s %.*s", width, width, a, mark, width, b)
		if len(columns) == 1 {
			text = fmt.Sprintf("  %.*s", 2*width, a)
		}
		s.paintf(in, "%s", strings.TrimRight(text, " "))
		s.printf("\n")
	}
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
	s.printf("\n")
	row(bold, columns[0].Heading, " ", columns[len(columns)-1].Heading)
	for i := first; i < min(total, first+mostLines); i++ {
		a, b, mark, in := at(left, i), at(right, i), " ", plain
		if a != b {
			mark, in = "|", yellow
		}
		// Long lines are shown from near their first difference.
		same := 0
		for same < min(len(a), len(b)) && a[same] == b[same] {
			same++
		}
		if skip := same - width/2; a != b && skip > 0 && max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) > width {
			a, b = "..."+a[skip:], "..."+b[skip:]
		}
		row(in, a, mark, b)
	}
	if total > mostLines {
		s.printf("  (lines %d to %d of %d)\n", first+1, min(total, first+mostLines), total)
	}
}

func linesOf(side *finding.Side) []string {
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
