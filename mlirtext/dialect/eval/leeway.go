package eval

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// leeway is what the rules leave open in an output. Places in it are offsets.
type leeway struct {
	numbers   map[int]looseNumber
	unordered []stretch
	open      *stretch // the end of the output, from where the program's path may differ
	unknown   bool     // the output is not predicted at all
}

type looseNumber struct {
	value, slack float64
	rule         string
}

type stretch struct {
	start, end int
	rule       string
}

func (l *leeway) loosen(at int, c cell, t number, rule string, eitherZero bool) {
	loose := looseNumber{c.float(), float64(c.slack), rule}
	if !t.Float {
		loose.value, loose.slack = 0, math.Inf(1)
	}
	if loose.slack == 0 && !eitherZero {
		return
	}
	if l.numbers == nil {
		l.numbers = map[int]looseNumber{}
	}
	l.numbers[at] = loose
}

// unorder lets the lines of a stretch come in any order. It takes the place of those within it.
func (l *leeway) unorder(start, end int, rule string) {
	l.unordered = append(slices.DeleteFunc(l.unordered, func(s stretch) bool { return s.start >= start }), stretch{start, end, rule})
}

func (l *leeway) openFrom(start int, rule string) {
	if l.open == nil {
		l.open = &stretch{start: start, rule: rule + ", and the program's path depends on that"}
	}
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

// Predicts reports whether [Result.Output] says what the program may print.
func (r Result) Predicts() bool { return r.Status == Clean && !r.leeway.unknown }

// Allows reports whether two outputs differ only where the rules leave the output open, and only as far as
// they do. It returns the rules that this takes. Without a prediction only the signs of NaNs are known to be open.
func (r Result) Allows(a, b string) (rules []string, ok bool) {
	if a, b := linesOf(a), linesOf(b); r.Predicts() {
		c := comparison{leeway: r.leeway}
		if c.outputs(a, b, linesOf(r.Output)) {
			return c.rules, true
		}
	}
	var c comparison
	ok = slices.EqualFunc(linesOf(a), linesOf(b), func(x, y line) bool { return c.lines(x, y, line{}) })
	return c.rules, ok
}

type comparison struct {
	leeway
	rules []string
}

func (c *comparison) uses(rule string) {
	if !slices.Contains(c.rules, rule) {
		c.rules = append(c.rules, rule)
	}
}

func sameText(a, b line) bool { return a.text == b.text }

func (c *comparison) outputs(a, b, reference []line) bool {
	lineAt := func(offset int) int {
		i, found := slices.BinarySearchFunc(reference, offset, func(l line, offset int) int { return l.start - offset })
		if !found && i > 0 && (i < len(reference) || offset < reference[i-1].start+len(reference[i-1].text)) {
			i--
		}
		return i
	}
	if c.open != nil {
		fixed := lineAt(c.open.start)
		if len(a) < fixed || len(b) < fixed {
			return false
		}
		if !slices.EqualFunc(a[fixed:], b[fixed:], sameText) {
			c.uses(c.open.rule)
		}
		a, b, reference = a[:fixed], b[:fixed], reference[:fixed]
	}
	if len(a) != len(reference) || len(b) != len(reference) {
		return false
	}
	sorted := slices.Clone(reference)
	for _, s := range c.unordered {
		from, to := lineAt(s.start), min(lineAt(s.end-1)+1, len(reference))
		if from < to && !slices.EqualFunc(a[from:to], b[from:to], sameText) {
			c.uses(s.rule)
			for _, lines := range [][]line{a, b, sorted} {
				slices.SortStableFunc(lines[from:to], func(x, y line) int { return strings.Compare(x.text, y.text) })
			}
		}
	}
	for i := range reference {
		if !c.lines(a[i], b[i], sorted[i]) {
			return false
		}
	}
	return true
}

var word = regexp.MustCompile(`[^\s,()\[\]]+`)

func (c *comparison) lines(a, b, reference line) bool {
	if a.text == b.text {
		return true
	}
	if word.ReplaceAllString(a.text, "x") != word.ReplaceAllString(b.text, "x") {
		return false
	}
	wordsA, wordsB, places := word.FindAllString(a.text, -1), word.FindAllString(b.text, -1), word.FindAllStringIndex(reference.text, -1)
	for i, x := range wordsA {
		var loose looseNumber
		if len(places) == len(wordsA) {
			loose = c.numbers[reference.start+places[i][0]]
		}
		switch y := wordsB[i]; {
		case x == y:
		case strings.TrimPrefix(x, "-") == "nan" && strings.TrimPrefix(y, "-") == "nan":
			c.uses(openNaN)
		case loose.rule != "" && loose.covers(x) && loose.covers(y):
			c.uses(loose.rule)
		default:
			return false
		}
	}
	return true
}

func (l looseNumber) covers(text string) bool {
	const printing = 5e-6 // six digits
	x, err := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
	return err == nil && distance(x, l.value) <= l.slack+printing*(math.Abs(l.value)+l.slack)
}
