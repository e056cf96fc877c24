package iree

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// This file compares what IREE's runner prints with what a closed function prints in the way of MLIR's.

// piece matches a heading, or a number as its group.
var piece = regexp.MustCompile(`(?m)^(?:EXEC @.*|.*base@ = .*|result\[\d+\]:(?: hal\.buffer_view)?)|\w+=|([^\s,()\[\]]+)`)

func spelling(word string) string {
	if x, err := strconv.ParseFloat(strings.Replace(strings.ToLower(word), "-nan", "nan", 1), 64); err == nil && strings.ContainsAny(word, ".eEnN") {
		return fmt.Sprint(x)
	}
	return word
}

// Numbers returns the numbers in an output of IREE's runner or of MLIR's, in one spelling.
func Numbers(output string) string {
	var numbers []string
	for _, match := range piece.FindAllStringSubmatch(output, -1) {
		if match[1] != "" {
			numbers = append(numbers, spelling(match[1]))
		}
	}
	return strings.Join(numbers, " ")
}

// WithNumbers returns an output with the numbers of another in place of its own. It reports false if they have not equally many.
func WithNumbers(output, other string) (string, bool) {
	var text strings.Builder
	numbers, done := strings.Fields(Numbers(other)), 0
	for _, match := range piece.FindAllStringSubmatchIndex(output, -1) {
		start, end := match[2], match[3]
		if start < 0 {
			continue
		}
		if len(numbers) == 0 {
			return "", false
		}
		if spelling(output[start:end]) != numbers[0] {
			text.WriteString(output[done:start] + numbers[0])
			done = end
		}
		numbers = numbers[1:]
	}
	return text.String() + output[done:], len(numbers) == 0
}

// Conforms reports whether the runner has printed what a function does when it is run as written.
func Conforms(written eval.Result, output string, t interestingness.Tolerance) bool {
	return written.Status == eval.Clean && written.Predicts() && !t.Differ(Numbers(written.Output), Numbers(output))
}

// Comparable reports whether a function must print the same numbers under IREE as when it is run as written.
// The runners spell narrow results differently, and the compiler may compute an f64 as an f32.
func Comparable(m *mlirtext.Module, function string) bool {
	for op := range m.Ops() {
		if slices.ContainsFunc(slices.Concat(op.Operands, op.Results), func(v *mlirtext.Value) bool { return v.Type.Element() == "f64" }) {
			return false
		}
	}
	_, body := entryOf(m, function)
	return body != nil && !slices.ContainsFunc(body.Last().Operands, func(v *mlirtext.Value) bool {
		return !slices.Contains([]mlirtext.Type{"f32", "i32", "i64"}, v.Type.Element())
	})
}

// Deviates reports whether the runner has printed what the rules do not allow a function that is [Comparable].
func Deviates(written eval.Result, output string, t interestingness.Tolerance) bool {
	printed, ok := WithNumbers(written.Output, output)
	if !ok || written.Status != eval.Clean || !written.Predicts() || Conforms(written, output, t) {
		return false
	}
	legality, _ := written.Compare(written.Output, printed)
	return legality == eval.Illegal
}
