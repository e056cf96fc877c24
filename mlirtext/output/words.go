// Package output reads, compares and excerpts what a runner prints. It is no library API, and may change.
//
// An output can have tens of millions of words, so none is split into a slice.
package output

import (
	"iter"
	"strconv"
	"strings"
)

// Words goes through a text word by word.
type Words struct {
	text       string
	start, end int // of the current word
	separator  string
}

// WordsOf returns a reader that stands before the first word.
func WordsOf(text string) *Words { return &Words{text: text} }

func isSeparator(c byte) bool {
	switch c {
	case ' ', '\n', ',', '[', ']', '(', ')', '=':
		return true
	}
	return false
}

// Next moves to the next word, and reports whether there is one.
func (w *Words) Next() bool {
	previous := w.end
	for w.start = previous; w.start < len(w.text) && isSeparator(w.text[w.start]); {
		w.start++
	}
	for w.end = w.start; w.end < len(w.text) && !isSeparator(w.text[w.end]); {
		w.end++
	}
	w.separator = w.text[previous:w.start]
	return w.start < w.end
}

// Word returns the current word, or "" after the last.
func (w *Words) Word() string { return w.text[w.start:w.end] }

// Offset returns where the current word starts.
func (w *Words) Offset() int { return w.start }

// Separator returns what stands before the current word, or after the last.
func (w *Words) Separator() string { return w.separator }

// CountWords returns how many words a text has.
func CountWords(text string) (count int) {
	for words := WordsOf(text); words.Next(); {
		count++
	}
	return count
}

// LineUp reports whether two texts differ in nothing but their words.
func LineUp(a, b string) bool {
	first, second := WordsOf(a), WordsOf(b)
	for {
		more := first.Next()
		if more != second.Next() || first.separator != second.separator {
			return false
		}
		if !more {
			return true
		}
	}
}

// ParseFloat reads a printed number. A NaN keeps no sign.
func ParseFloat(word string) (float64, bool) {
	if strings.EqualFold(word, "-nan") {
		word = "nan"
	}
	x, err := strconv.ParseFloat(word, 64)
	return x, err == nil
}

// cutWord returns the first word of a text and what follows it. The word is "" if there is none.
func cutWord(text string) (word, rest string) {
	words := Words{text: text}
	words.Next()
	return words.Word(), text[words.end:]
}

// cutLine returns the first line of a text, with its newline, and what follows it.
func cutLine(text string) (line, rest string) {
	if end := strings.IndexByte(text, '\n') + 1; end > 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// pairs yields the pieces of two texts side by side. The text that ends first goes on with "".
func pairs(a, b string, cut func(text string) (piece, rest string)) iter.Seq2[string, string] {
	return func(yield func(x, y string) bool) {
		for a, b := a, b; ; {
			var x, y string
			x, a = cut(a)
			y, b = cut(b)
			if x == "" && y == "" || !yield(x, y) {
				return
			}
		}
	}
}

// FirstDifference returns the numbers of two outputs that are furthest apart, or else the first words that differ.
// One is "" if its output ends there.
func FirstDifference(a, b string) (string, string) {
	if d, ok := Compare(a, b); ok {
		return d.Baseline, d.Variant
	}
	for x, y := range pairs(Values(a), Values(b), cutWord) {
		if x != y {
			return x, y
		}
	}
	return "", ""
}
