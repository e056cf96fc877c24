package eval

import (
	"maps"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext/output"
)

// This file compares what the iterations of a parallel loop print.

// stretch is a part of an output that several iterations have printed.
type stretch struct {
	cuts   []int // where the text of each starts, and where the last ends
	nested bool  // some have parallel loops of their own that print
	rule   string
}

// unorder adds a stretch, which takes the place of those within it.
func (p *prediction) unorder(s stretch) {
	for last := len(p.unordered) - 1; last >= 0 && p.unordered[last].cuts[0] >= s.cuts[0]; last-- {
		p.unordered, s.nested = p.unordered[:last], true
	}
	p.unordered = append(p.unordered, s)
}

// reorderAll judges the order in which two outputs have each stretch, and then brings them and the reference into the same.
func (c *comparison) reorderAll(a, b, reference []line) {
	original := linesOf(c.output)
	for _, s := range c.unordered {
		if len(original) == len(reference) && s.cuts[len(s.cuts)-1] <= len(c.output) {
			c.reorder(s, original, a, b, reference)
		} else if !slices.Equal(textsOf(a), textsOf(b)) { // where it lies is not known
			c.finds(Undecided, s.rule)
			copy(b, a)
		}
	}
}

func (c *comparison) reorder(s stretch, original, a, b, reference []line) {
	lineAt := func(offset int) (int, bool) {
		return slices.BinarySearchFunc(original, offset, func(l line, offset int) int { return l.start - offset })
	}
	var starts []int
	whole := true
	for _, cut := range s.cuts {
		at, exact := lineAt(cut)
		afterLastLine := at == len(original) && at > 0 && strings.HasSuffix(original[at-1].text, "\n")
		starts = append(starts, at)
		whole = whole && (exact || afterLastLine)
	}
	from, to := starts[0], starts[len(starts)-1]
	if _, exact := lineAt(s.cuts[0]); !exact {
		from = max(from-1, 0)
	}
	if slices.Equal(textsOf(a[from:to]), textsOf(b[from:to])) {
		return
	}
	if !whole {
		// The iterations share lines, so only their words can be told apart.
		if maps.Equal(wordCounts(a[from:to]), wordCounts(b[from:to])) {
			c.finds(Legal, s.rule)
			copy(b[from:to], a[from:to])
		} else if len(c.numbers) > 0 {
			c.finds(Undecided, s.rule)
			copy(b[from:to], a[from:to])
		}
		return
	}
	var iterations [][]string
	for i := range starts[1:] {
		iterations = append(iterations, textsOf(original[starts[i]:starts[i+1]]))
	}
	c.finds(Legal, s.rule)
	want := slices.Sorted(slices.Values(textsOf(original[from:to])))
	for _, lines := range [][]line{a[from:to], b[from:to], reference[from:to]} {
		printed := textsOf(lines)
		slices.SortStableFunc(lines, func(x, y line) int { return strings.Compare(x.text, y.text) })
		if !s.nested && slices.Equal(textsOf(lines), want) {
			c.finds(interleaves(printed, iterations), s.rule)
		}
	}
}

func wordCounts(lines []line) map[string]int {
	counts := map[string]int{}
	for _, l := range lines {
		for r := output.WordsOf(l.text); r.Next(); {
			counts[r.Word()]++
		}
	}
	return counts
}

// interleaves says whether some lines can be shared out among iterations so that each has its own in order.
func interleaves(lines []string, iterations [][]string) Legality {
	// What iterations have left to print is counted under its first line, so that equal ones are tried once.
	left := map[string]map[string]int{}
	change := func(text string, by int) {
		next := text[:strings.IndexByte(text, '\n')+1]
		if left[next] == nil {
			left[next] = map[string]int{}
		}
		left[next][text] += by
		if left[next][text] == 0 {
			delete(left[next], text)
		}
	}
	for _, own := range iterations {
		change(strings.Join(own, ""), 1)
	}
	budget := 100_000 + 4*len(lines)
	var fits func(lines []string) bool
	fits = func(lines []string) bool {
		if len(lines) == 0 {
			return true
		}
		budget -= len(left[lines[0]])
		for _, text := range slices.Sorted(maps.Keys(left[lines[0]])) {
			if budget < 0 {
				return false
			}
			change(text, -1)
			change(text[len(lines[0]):], 1)
			if fits(lines[1:]) {
				return true
			}
			change(text[len(lines[0]):], -1)
			change(text, 1)
		}
		return false
	}
	switch {
	case fits(lines):
		return Legal
	case budget < 0:
		return Undecided
	}
	return Illegal
}
