package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/finding"
)

// printOutputs shows one output, or two side by side, from a little before where they first differ.
func printOutputs(s screen, columns []finding.Column) {
	width := (s.width - len("   | ")) / 2
	row := func(in style, a, mark, b string) {
		text := fmt.Sprintf("  %-*.*s %s %.*s", width, width, a, mark, width, b)
		if len(columns) == 1 {
			text = "  " + a
		}
		s.paintf(in, "%s", strings.TrimRight(text, " "))
		s.printf("\n")
	}
	window := output.Window{Rows: 8, Context: 2, Width: 2 * width / len(columns)}
	first, last := columns[0], columns[len(columns)-1]
	left := window.Excerpt(condensed(first.Side), condensed(last.Side))
	right := window.Excerpt(condensed(last.Side), condensed(first.Side))
	rows := max(len(left.Lines), len(right.Lines))
	s.printf("\n")
	row(bold, first.Heading, " ", last.Heading)
	for i := range rows {
		if a, b := lineOf(left, i), lineOf(right, i); a == b {
			row(plain, a, " ", b)
		} else {
			row(yellow, a, "|", b)
		}
	}
	if after := max(left.After, right.After); left.Before+after > 0 {
		s.printf("  (lines %d to %d of %d)\n", left.Before+1, left.Before+rows, left.Before+rows+after)
	}
}

func lineOf(e output.Excerpt, i int) string {
	if i < len(e.Lines) {
		return e.Lines[i]
	}
	return ""
}

// memrefHeader may follow a number that was printed without a newline.
var memrefHeader = regexp.MustCompile(`(?:Unranked )?Memref base@.* sizes = (\[[^\]]*\]).*`)

// condensed returns what a side has printed and how it has failed, in as few columns as that takes.
func condensed(side *finding.Side) string {
	var text strings.Builder
	for line := range strings.Lines(side.Output) {
		// The header of a memref is long and says little but the sizes.
		line = memrefHeader.ReplaceAllString(line, " memref of sizes $1")
		text.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	if side.Failure != "" {
		text.WriteString("(" + strings.TrimSuffix(firstLine(side.Failure), ":") + ")\n")
	}
	return cmp.Or(text.String(), "(nothing)\n")
}
