package output

import (
	"fmt"
	"slices"
	"strings"
)

// Window is the room that there is to show an output.
type Window struct {
	Rows, Width int
	Context     int // lines to show before the first difference
}

// Excerpt is some lines of an output.
type Excerpt struct {
	Lines []string
	// Before and After count the lines that are left out, with those that [Clip] has.
	Before, After int
}

// Excerpt returns as much of an output as fits, from a little before where it differs from another.
// The other's excerpt starts at the same line.
func (w Window) Excerpt(output, other string) Excerpt {
	lines, others := linesOf(output), linesOf(other)
	same := commonPrefix(lines, others)
	start := 0
	if output != other && max(len(lines), len(others)) > w.Rows && same >= w.Rows-w.Context {
		start = same - w.Context
	}
	end := min(len(lines), start+w.Rows)
	e := Excerpt{Before: countLines(lines[:start]), After: countLines(lines[end:])}
	for i := start; i < end; i++ {
		counterpart := lines[i]
		if i < len(others) {
			counterpart = others[i]
		}
		e.Lines = append(e.Lines, w.narrowed(lines[i], counterpart))
	}
	return e
}

// narrowed shows a long line from near where it differs from another.
func (w Window) narrowed(line, other string) string {
	skip := commonPrefix([]byte(line), []byte(other)) - w.Width/2
	if line != other && skip > 0 && max(len(line), len(other)) > w.Width {
		line = ellipsis + line[skip:]
	}
	if len(line) > w.Width {
		line = line[:w.Width-len(ellipsis)] + ellipsis
	}
	return line
}

// String returns the lines, with one that stands for those before and one for those after.
func (e Excerpt) String() string {
	return leftOut(e.Before) + strings.Join(append(slices.Clip(e.Lines), ""), "\n") + leftOut(e.After)
}

func linesOf(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\n"), "\n")
}

func commonPrefix[T comparable](a, b []T) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// These mark what is left out of an output. Stored results have them too.
const ellipsis, leftOutFormat = "[...]", "[%d lines left out]"

func leftOut(lines int) string {
	if lines == 0 {
		return ""
	}
	return fmt.Sprintf(leftOutFormat+"\n", lines)
}

// countLines returns how many lines of the whole output some lines of a clipped one stand for.
func countLines(lines []string) (total int) {
	for _, line := range lines {
		var count int
		if _, err := fmt.Sscanf(line, leftOutFormat, &count); err != nil {
			count = 1
		}
		total += count
	}
	return total
}
