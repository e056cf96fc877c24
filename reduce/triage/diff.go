package triage

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/reduce/internal/irdiff"
)

// How much of a text the page shows. The whole is in the finding's folder.
const (
	mostLines     = 200
	mostLineBytes = 2000
)

const ellipsis = "…"

// shownLines splits a text into lines, and cuts what is too long to show.
func shownLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if len(lines) == mostLines {
			return append(lines, ellipsis)
		}
		if line = strings.TrimSuffix(line, "\n"); len(line) > mostLineBytes {
			line = line[:mostLineBytes] + ellipsis
		}
		lines = append(lines, strings.ToValidUTF8(line, "\ufffd"))
	}
	return lines
}

// span is a piece of one side's output.
type span struct {
	Text    string
	Differs bool
}

var outputWord = regexp.MustCompile(`[^\s,()\[\]]+|[\s,()\[\]]+`)

// markOutputs compares two outputs word by word, by place, since both print the
// same things in the same order. Long ones are shown from near their first difference.
func markOutputs(baseline, variant string) (left, right []span) {
	const contextWords, mostWords = 120, 1200
	a, b := outputWord.FindAllString(baseline, -1), outputWord.FindAllString(variant, -1)
	first := 0
	for first < min(len(a), len(b)) && (a[first] == b[first] || isPadding(a[first], b[first])) {
		first++
	}
	start := 0
	if first > mostWords/2 {
		start = first - contextWords
	}
	mark := func(own, other []string) []span {
		var spans []span
		if start > 0 {
			spans = append(spans, span{Text: ellipsis + " "})
		}
		for i := start; i < len(own); i++ {
			if i == start+mostWords {
				return append(spans, span{Text: " " + ellipsis})
			}
			differs := strings.TrimSpace(own[i]) != "" && (i >= len(other) || own[i] != other[i] && !isPadding(own[i], other[i]))
			spans = append(spans, span{strings.ToValidUTF8(own[i], "\ufffd"), differs})
		}
		return spans
	}
	return mark(a, b), mark(b, a)
}

// isPadding reports whether two words differ only in the spaces that align columns.
func isPadding(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// shownDiff aligns as much of two texts as is shown.
func shownDiff(before, after string) []irdiff.Line {
	return irdiff.Lines(strings.Join(shownLines(before), "\n"), strings.Join(shownLines(after), "\n"))
}
