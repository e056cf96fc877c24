package eval

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Legality says whether the rules allow a difference between two outputs. Of two the lesser counts.
type Legality int

// The answers of [Result.Compare].
const (
	Illegal   Legality = iota
	Undecided          // the outputs differ where the rules leave them open, and it is not known how far they do
	Legal
)

// prediction is what a program prints on one path, and what the rules leave open in that. Places in it are offsets.
type prediction struct {
	output    string
	numbers   map[int]looseNumber
	unordered []stretch
}

// paths is set for a program that may take several.
type paths struct {
	rule   string
	forked int  // how much of the output comes before they divide
	more   bool // not all have a prediction
}

// Predicts reports whether [Result.Output] says what the program may print.
func (r Result) Predicts() bool { return len(r.predictions) > 0 }

// Compare says whether two outputs differ only where the rules leave the output open, and only as far as they do.
// Unless that is illegal, it returns the rules in question. Without a prediction only the signs of NaNs are known to be open.
func (r Result) Compare(a, b string) (Legality, []string) {
	best := comparison{legality: Legal}
	if x, y := linesOf(a), linesOf(b); len(x) != len(y) {
		best.legality = Illegal
	} else {
		best.lineByLine(x, y, make([]line, len(x)))
	}
	for _, p := range r.predictions {
		if c := p.compare(a, b); c.legality > best.legality {
			best = c
		}
	}
	if best.legality != Legal && r.paths.rule != "" {
		if legality := min(r.onSomePath(a), r.onSomePath(b)); legality > best.legality {
			return legality, []string{r.paths.rule}
		}
	}
	if best.legality == Illegal {
		return Illegal, nil
	}
	return best.legality, best.rules
}

func (r Result) onSomePath(output string) (best Legality) {
	if r.paths.more {
		first := r.predictions[0]
		first.output = first.output[:strings.LastIndexByte(first.output[:r.paths.forked], '\n')+1]
		lines := slices.Collect(strings.Lines(output))
		start := strings.Join(lines[:min(len(lines), strings.Count(first.output, "\n"))], "")
		best = min(Undecided, first.compare(first.output, start).legality)
	}
	for _, p := range r.predictions {
		best = max(best, p.compare(p.output, output).legality)
	}
	return best
}

// line is a line of an output, and where it starts.
type line struct {
	text  string
	start int
}

// layout matches what the compiler chooses in the line above a printed memref.
var layout = regexp.MustCompile(`base@ = \S+|offset = \S+|strides = \[[^\]]*\]`)

func linesOf(output string) []line {
	var lines []line
	start := 0
	for text := range strings.Lines(output) {
		if lines = append(lines, line{text, start}); strings.Contains(text, "base@") {
			lines[len(lines)-1].text = layout.ReplaceAllString(text, "")
		}
		start += len(text)
	}
	return lines
}

type comparison struct {
	numbers  map[int]looseNumber
	legality Legality
	rules    []string
}

func (c *comparison) finds(legality Legality, rule string) {
	if legality < c.legality {
		c.legality, c.rules = legality, nil
	}
	if legality == c.legality && !slices.Contains(c.rules, rule) {
		c.rules = append(c.rules, rule)
	}
}

func (p prediction) compare(first, second string) comparison {
	a, b, reference := linesOf(first), linesOf(second), linesOf(p.output)
	if len(a) != len(reference) || len(b) != len(reference) {
		return comparison{}
	}
	c, original := comparison{numbers: p.numbers, legality: Legal}, slices.Clone(reference)
	for _, s := range p.unordered {
		c.reorder(s, original, a, b, reference)
	}
	c.lineByLine(a, b, reference)
	return c
}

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

func (c *comparison) lineByLine(a, b, reference []line) {
	for i := 0; i < len(a) && c.legality != Illegal; i++ {
		if a[i].text != b[i].text {
			c.wordByWord(a[i].text, b[i].text, reference[i])
		}
	}
}

func (c *comparison) wordByWord(a, b string, reference line) {
	first, second, starts := wordingOf(a), wordingOf(b), wordingOf(reference.text).starts
	if !bytes.Equal(first.frame, second.frame) {
		c.legality = Illegal
		return
	}
	for i, x := range first.words {
		var loose looseNumber
		if len(starts) == len(first.words) {
			loose = c.numbers[reference.start+starts[i]]
		}
		switch y := second.words[i]; {
		case x == y:
		case strings.TrimPrefix(x, "-") == "nan" && strings.TrimPrefix(y, "-") == "nan":
			c.finds(Legal, openNaN)
		case loose.rule != "":
			c.finds(min(loose.allows(x), loose.allows(y)), loose.rule)
		default:
			c.legality = Illegal
			return
		}
	}
}

// looseNumber is a printed scalar that may be another.
type looseNumber struct {
	cell
	choices
	t    number
	rule string
}

func (l looseNumber) allows(text string) Legality {
	var listed, known bool
	if l.t.Float {
		x, err := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
		if err != nil {
			return Illegal
		}
		if !l.complete && !math.IsInf(l.slack, 0) {
			listed, known = printsAs(l.float(), l.slack, x), true
		} else {
			listed, known = slices.ContainsFunc(l.values, func(bits uint64) bool {
				value := math.Float64frombits(bits)
				return printsAs(value, 0, x) && (math.IsNaN(x) || math.Signbit(value) == math.Signbit(x))
			}), l.complete
		}
	} else {
		digits, negative := strings.CutPrefix(text, "-")
		bits, err := strconv.ParseUint(digits, 10, 64)
		if err != nil {
			return Illegal
		}
		if negative {
			bits = -bits & l.t.mask()
		}
		listed, known = slices.Contains(l.values, bits) || l.holds != nil && l.holds(bits), l.complete || l.holds != nil
	}
	switch {
	case listed:
		return Legal
	case known:
		return Illegal
	}
	return Undecided
}

// printsAs reports whether a number within some distance of a value is printed as x.
func printsAs(value, slack, x float64) bool {
	const printing = 5e-6 // six digits
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return distance(x, value) == 0
	}
	return distance(x, value) <= slack+printing*(math.Abs(value)+slack)
}
