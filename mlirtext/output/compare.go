package output

import (
	"hash/maphash"
	"math"
	"regexp"
	"strings"
)

// Tolerance says how far apart two printed numbers may be and still count as
// the same. The zero value asks for the same text, so that -0 differs from 0.
type Tolerance struct {
	Relative, Absolute float64
	// Scaled has Absolute shrink with a line in which all numbers are below 1, so that it does not pass every error there.
	Scaled bool
}

// forLine returns the tolerance for the numbers of a line.
func (t Tolerance) forLine(line string) Tolerance {
	const leastNormalF32 = 0x1p-126
	largest := 0.0
	for _, number := range numbersOf(line) {
		if x, ok := ParseFloat(number); ok && !math.IsNaN(x) && !math.IsInf(x, 0) {
			largest = max(largest, math.Abs(x))
		}
	}
	return Tolerance{Relative: t.Relative, Absolute: max(t.Absolute*min(largest, 1), leastNormalF32)}
}

// rounding is what a change in the order of float operations can do to six printed digits.
var rounding = Tolerance{Relative: 1e-4, Absolute: 1e-6}

var (
	address      = regexp.MustCompile(`base@ = (0x[0-9a-f]+|0\b)`)
	resultNumber = regexp.MustCompile(`(?m)^result\[\d+\]: `) // of a runner that lists results
	integers     = regexp.MustCompile(`^(\d+x)*[su]?i\d+=`)   // a result of that runner
	layout       = regexp.MustCompile(`offset = -?\d+ |strides = \[[^\]\n]*\] `)
)

// MaskAddresses replaces the addresses in a runner's output, which change on every run.
func MaskAddresses(output string) string {
	return rewriteHeaders(output, maskAddress)
}

func maskAddress(header string) string { return address.ReplaceAllString(header, "base@ = ADDR") }

// Values leaves out of an output what does not depend on the program's values alone.
func Values(output string) string {
	if strings.HasPrefix(output, "EXEC @") {
		return resultNumber.ReplaceAllString(output, "")
	}
	return rewriteHeaders(output, func(header string) string { return layout.ReplaceAllString(maskAddress(header), "") })
}

// OnlyZeros reports whether an output has no number but zero, apart from the headers of memrefs.
func OnlyZeros(output string) bool {
	return !strings.ContainsAny(rewriteHeaders(output, func(string) string { return "" }), "123456789")
}

// rewriteHeaders changes the line above each printed memref. Outputs can be too long for a regexp.
func rewriteHeaders(output string, change func(string) string) string {
	if !strings.Contains(output, "base@ = ") {
		return output
	}
	var out strings.Builder
	out.Grow(len(output))
	var previous, changed string // a loop prints the same header over and over
	for {
		start := strings.Index(output, "base@ = ")
		if start < 0 {
			out.WriteString(output)
			return out.String()
		}
		header, _, _ := strings.Cut(output[start:], "\n")
		if header != previous {
			previous, changed = header, change(header)
		}
		out.WriteString(output[:start])
		out.WriteString(changed)
		output = output[start+len(header):]
	}
}

// Differ reports whether two outputs differ in more than addresses and layout.
func (t Tolerance) Differ(a, b string) bool {
	return differ(a, b, t, func(string, string) bool { return t != Tolerance{} })
}

// DifferInWords is [Tolerance.Differ] for a text that someone has typed, in which white space does not count.
func (t Tolerance) DifferInWords(a, b string) bool {
	spaced := func(text string) string {
		var words strings.Builder
		for word := range strings.FieldsSeq(Values(text)) {
			words.WriteString(word)
			words.WriteByte(' ')
		}
		return words.String()
	}
	return t.Differ(spaced(a), spaced(b))
}

// WithinRounding reports whether two outputs differ at most in the last digits
// of floats or in the sign of NaNs.
func WithinRounding(a, b string) bool {
	return !differ(a, b, rounding, func(x, y string) bool { return strings.ContainsAny(x+y, ".en") })
}

// Reordered reports whether two outputs have the same lines, in whatever order.
func Reordered(a, b string) bool {
	seed := maphash.MakeSeed()
	// A sum does not depend on the order, and needs no memory.
	sumOfLines := func(output string) (sum uint64) {
		for line := range strings.Lines(Values(output)) {
			sum += maphash.String(seed, line)
		}
		return sum
	}
	return sumOfLines(a) == sumOfLines(b)
}

// differ compares word by word, and applies the tolerance to the pairs that numeric accepts.
func differ(a, b string, t Tolerance, numeric func(x, y string) bool) bool {
	if a == b {
		return false
	}
	a, b = Values(a), Values(b)
	if a == b || t == (Tolerance{}) {
		return a != b
	}
	if t.Scaled {
		for x, y := range pairs(a, b, cutLine) {
			if differ(x, y, t.forLine(x), numeric) {
				return true
			}
		}
		return false
	}
	for x, y := range pairs(a, b, cutWord) {
		if x != y && (!numeric(x, y) || !t.close(x, y)) {
			return true
		}
	}
	for x, y := range pairs(a, b, cutIntegerResult) {
		if x != y {
			return true
		}
	}
	return false
}

// cutIntegerResult returns the first line that says that it holds integers. No rounding explains a difference in those.
func cutIntegerResult(output string) (line, rest string) {
	for rest = output; rest != ""; {
		line, rest = cutLine(rest)
		if strings.Contains(line, "=") && integers.MatchString(line) {
			return strings.TrimSpace(line), rest
		}
	}
	return "", ""
}

func (t Tolerance) close(a, b string) bool {
	x, isNumber := ParseFloat(a)
	y, isOtherNumber := ParseFloat(b)
	if !isNumber || !isOtherNumber || math.IsInf(x, 0) || math.IsInf(y, 0) {
		return false
	}
	return math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= t.Absolute+t.Relative*math.Max(math.Abs(x), math.Abs(y))
}

// Regrouped reports whether two outputs have as many lines, and one of those has vectors of another rank.
// A program whose types a pass has changed prints such.
func Regrouped(a, b string) bool {
	rank := func(line string) int {
		opening := strings.TrimSuffix(line, strings.TrimLeft(line, "( "))
		return strings.Count(opening, "(")
	}
	regrouped := false
	for first, second := range pairs(a, b, cutLine) {
		if first == "" || second == "" {
			return false
		}
		regrouped = regrouped || rank(first) != rank(second)
	}
	return regrouped
}

// HasAddress reports whether an output has the header of a memref, whose address changes from run to run.
func HasAddress(output string) bool { return strings.Contains(output, "base@") }
