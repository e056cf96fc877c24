package triage

import (
	"strings"

	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/internal/irdiff"
)

// How much of a text the page shows. The whole is in the finding's directory.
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
		line = strings.TrimSuffix(line, "\n")
		if len(line) > mostLineBytes {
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

// markOutputs compares two outputs word by word, by place, since both print the same things in the same order.
func markOutputs(baseline, variant string) (left, right []span) {
	window := output.Window{Rows: mostLines, Width: mostLineBytes, Context: 10}
	a, b := window.Excerpt(baseline, variant).String(), window.Excerpt(variant, baseline).String()
	return marked(a, b), marked(b, a)
}

// marked returns an output with the words set apart that another does not have in their place.
func marked(own, other string) (spans []span) {
	add := func(text string, differs bool) {
		text = strings.ToValidUTF8(text, "\ufffd")
		if last := len(spans) - 1; last >= 0 && !differs && !spans[last].Differs {
			spans[last].Text += text
		} else if text != "" {
			spans = append(spans, span{text, differs})
		}
	}
	words, others := output.WordsOf(own), output.WordsOf(other)
	for words.Next() {
		others.Next()
		add(words.Separator(), false)
		add(words.Word(), words.Word() != others.Word())
	}
	add(words.Separator(), false)
	return spans
}

// shownDiff aligns as much of two texts as is shown.
func shownDiff(before, after string) []irdiff.Line {
	return irdiff.Lines(strings.Join(shownLines(before), "\n"), strings.Join(shownLines(after), "\n"))
}
