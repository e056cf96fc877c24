package output

import (
	"fmt"
	"iter"
	"strings"
)

// Runners differ in how they lay out and spell the same numbers:
//
//	Unranked Memref base@ = 0x55a0 rank = 1 offset = 0 sizes = [2] strides = [1] data =
//	[1e+10,  -nan]
//
//	EXEC @f
//	result[0]: hal.buffer_view
//	2xf32=1E+10 NAN

// numbersOf yields each number of an output, after its offset.
func numbersOf(output string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		end := 0
		for line := range strings.Lines(output) {
			end += len(line)
			if strings.HasPrefix(line, "EXEC @") || strings.Contains(line, "base@ = ") {
				continue
			}
			if _, numbers, typed := strings.Cut(line, "="); typed {
				line = numbers
			} else if strings.HasPrefix(line, "result[") {
				continue
			}
			for words := WordsOf(line); words.Next(); {
				if !yield(end-len(line)+words.Offset(), words.Word()) {
					return
				}
			}
		}
	}
}

func spelling(number string) string {
	if x, ok := ParseFloat(number); ok && strings.ContainsAny(number, ".eEnN") {
		return fmt.Sprint(x)
	}
	return number
}

// Numbers returns only the numbers of any runner's output, in one spelling.
func Numbers(output string) string {
	var numbers strings.Builder
	for _, number := range numbersOf(output) {
		numbers.WriteString(spelling(number))
		numbers.WriteByte(' ')
	}
	return numbers.String()
}

// WithNumbers returns an output with the numbers of another in place of its own. It reports false if they have not equally many.
func WithNumbers(output, other string) (string, bool) {
	var text strings.Builder
	replacements, done := WordsOf(Numbers(other)), 0
	for offset, number := range numbersOf(output) {
		if !replacements.Next() {
			return "", false
		}
		if spelling(number) != replacements.Word() {
			text.WriteString(output[done:offset] + replacements.Word())
			done = offset + len(number)
		}
	}
	return text.String() + output[done:], !replacements.Next()
}
