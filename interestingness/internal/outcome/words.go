package outcome

import (
	"iter"
	"strings"
)

// An output can have tens of millions of words, so none is split into a slice.

func isSeparator(c byte) bool {
	switch c {
	case ' ', '\n', ',', '[', ']', '(', ')', '=':
		return true
	}
	return false
}

// cutWord returns the first word of a text and what follows it. The word is "" if there is none.
func cutWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && isSeparator(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !isSeparator(text[end]) {
		end++
	}
	return text[start:end], text[end:]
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

// FirstDifference returns the first words in which two outputs differ. One is "" if its output ends there.
func FirstDifference(a, b string) (string, string) {
	for x, y := range pairs(values(a), values(b), cutWord) {
		if x != y {
			return x, y
		}
	}
	return "", ""
}
