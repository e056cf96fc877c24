package eval

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// This file takes an output apart.

// line is a line of an output.
type line struct {
	text          string
	number, start int // in lines and in bytes, from 0
	// unknown is set in a prediction, for a line that ops without rules may have printed.
	unknown bool
}

// layout matches what the compiler chooses in the line above a printed memref.
var layout = regexp.MustCompile(`base@ = \S+|offset = \S+|strides = \[[^\]]*\]`)

func linesOf(output string) []line {
	var lines []line
	start := 0
	for text := range strings.Lines(output) {
		l := line{text: text, number: len(lines), start: start}
		if strings.Contains(text, "base@") {
			l.text = layout.ReplaceAllString(text, "")
		}
		lines = append(lines, l)
		start += len(text)
	}
	return lines
}

func textsOf(lines []line) []string { return mapped(lines, func(l line) string { return l.text }) }

// wording is a line taken apart. A printed memref can have a million words, which is too many for a regexp.
type wording struct {
	words  []string
	starts []int
	frame  []byte // the line with an x for each word
}

func wordingOf(text string) (w wording) {
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && !isSeparator(text[i]) {
			continue
		}
		if start < i {
			w.words, w.starts, w.frame = append(w.words, text[start:i]), append(w.starts, start), append(w.frame, 'x')
		}
		if start = i + 1; i < len(text) {
			w.frame = append(w.frame, text[i])
		}
	}
	return w
}

func isSeparator(c byte) bool {
	return c <= ' ' || c == ',' || c == '(' || c == ')' || c == '[' || c == ']'
}

// printingBlur is the relative error of six digits.
const printingBlur = 5e-6

func parseFloat(word string) (float64, bool) {
	digits, negative := strings.CutPrefix(word, "-")
	x, err := strconv.ParseFloat(digits, 64)
	if negative {
		x = negate(x)
	}
	return x, err == nil
}

// parse returns the bits of a cell that prints as a word.
func (t number) parse(word string) (bits uint64, ok bool) {
	if t.Float {
		x, ok := parseFloat(word)
		return math.Float64bits(x), ok
	}
	digits, negative := strings.CutPrefix(word, "-")
	bits, err := strconv.ParseUint(digits, 10, 64)
	if negative {
		bits = -bits & t.mask()
	}
	return bits, err == nil
}
