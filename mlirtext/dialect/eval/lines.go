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

// mostLines bounds the lines of a prediction, and with that the memory for comparing outputs.
const mostLines = 1 << 19

// linesOf splits an output. All that follows the first [mostLines] counts as one line.
func linesOf(output string) []line {
	var lines []line
	start := 0
	for text := range strings.Lines(output) {
		if len(lines) == mostLines {
			return append(lines, line{text: withoutLayout(output[start:]), number: len(lines), start: start})
		}
		lines = append(lines, line{text: withoutLayout(text), number: len(lines), start: start})
		start += len(text)
	}
	return lines
}

func withoutLayout(text string) string {
	if !strings.Contains(text, "base@") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, "base@") {
			line = layout.ReplaceAllString(line, "")
		}
		out.WriteString(line)
	}
	return out.String()
}

func textsOf(lines []line) []string { return mapped(lines, func(l line) string { return l.text }) }

// wordReader goes through a text without copying it, since a printed memref can have millions of words.
type wordReader struct {
	text       string
	start, end int    // of the current word
	separator  string // what stands before it, or after the last
}

// next moves to the next word, and reports whether there is one.
func (r *wordReader) next() bool {
	previous := r.end
	for r.start = previous; r.start < len(r.text) && isSeparator(r.text[r.start]); {
		r.start++
	}
	for r.end = r.start; r.end < len(r.text) && !isSeparator(r.text[r.end]); {
		r.end++
	}
	r.separator = r.text[previous:r.start]
	return r.start < r.end
}

func (r *wordReader) word() string { return r.text[r.start:r.end] }

func countWords(text string) (count int) {
	for r := (wordReader{text: text}); r.next(); {
		count++
	}
	return count
}

// linesUp reports whether two texts differ in nothing but their words.
func linesUp(a, b string) bool {
	first, second := wordReader{text: a}, wordReader{text: b}
	for {
		more := first.next()
		if more != second.next() || first.separator != second.separator {
			return false
		}
		if !more {
			return true
		}
	}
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
