package eval

import (
	"math"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext/output"
)

// This file takes an output apart.

// line is a line of an output.
type line struct {
	text          string
	number, start int // in lines and in bytes, from 0
	// unknown is set in a prediction, for a line that ops without rules may have printed.
	unknown bool
}

// mostLines bounds the lines of a prediction, and with that the memory for comparing outputs.
const mostLines = 1 << 19

// linesOf splits an output. All that follows the first [mostLines] counts as one line.
func linesOf(printed string) []line {
	lines := make([]line, 0, min(strings.Count(printed, "\n"), mostLines)+1)
	start := 0
	for text := range strings.Lines(printed) {
		if len(lines) == mostLines {
			return append(lines, line{text: output.Values(printed[start:]), number: len(lines), start: start})
		}
		lines = append(lines, line{text: output.Values(text), number: len(lines), start: start})
		start += len(text)
	}
	return lines
}

func textsOf(lines []line) []string { return mapped(lines, func(l line) string { return l.text }) }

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
