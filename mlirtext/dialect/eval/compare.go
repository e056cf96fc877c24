package eval

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"mlir-reduce-diff/mlirtext/output"
)

// Legality says whether the rules allow an output, or a difference between two. Of two the lesser counts.
type Legality int

// The answers of [Result.Compare] and [Result.Judge].
const (
	Illegal   Legality = iota // it is beyond the worst that the rules allow
	Undecided                 // it is within that, or in what is not known, and no sample is a witness for it
	Legal                     // the run as written, or samples, print the like
)

// prediction is what a program prints on one path, and what is open or unknown in that. Places in it are offsets.
type prediction struct {
	output  string
	numbers map[int]printedNumber
	// hasOpen and hasUnknown say which kinds those are.
	hasOpen, hasUnknown bool
	unordered           []stretch
	gap                 *gap
	// samples holds the lines of those that may have taken this path.
	samples [][]line
	// forced says that the path was chosen from a bound, so only a sample shows that it can be taken.
	forced bool
}

// printedNumber is one that is open, or that is unknown since it depends on an op without a rule.
type printedNumber struct {
	looseNumber
	unknown bool
	length  int
}

func (p *prediction) add(number printedNumber, at int) {
	if p.numbers == nil {
		p.numbers = map[int]printedNumber{}
	}
	p.numbers[at] = number
	p.hasOpen = p.hasOpen || !number.unknown
	p.hasUnknown = p.hasUnknown || number.unknown
}

// gap is the part of an output in which ops without rules may print more.
type gap struct {
	start, end int
	endless    bool // the run got no further
}

// Predicts reports whether [Result.Output] is all that the program prints, with every number known.
func (r Result) Predicts() bool {
	return len(r.predictions) > 0 && r.predictions[0].gap == nil && !r.predictions[0].hasUnknown
}

// Judge says whether the program may print an output. What is not known of the program leaves that undecided.
func (r Result) Judge(output string) Legality {
	lines := sync.OnceValue(func() []line { return linesOf(output) })
	judgeBy := func(p prediction) Legality {
		if p.isPrintedIn(output) {
			return p.atBest()
		}
		return p.judge(lines()).legality
	}
	best := Illegal
	if r.paths.more || len(r.predictions) == 0 {
		best = min(Undecided, judgeBy(r.beforePaths()))
	}
	for _, p := range r.predictions {
		best = max(best, judgeBy(p))
	}
	if best == Undecided && slices.ContainsFunc(r.samples, func(sample []line) bool {
		return slices.Equal(textsOf(sample), textsOf(lines()))
	}) {
		return Legal
	}
	return best
}

// beforePaths returns the prediction for what is printed on every path.
func (r Result) beforePaths() prediction {
	if len(r.predictions) == 0 {
		return prediction{gap: &gap{endless: true}}
	}
	p := r.predictions[0]
	p.output, p.gap = p.output[:r.paths.forked], &gap{start: r.paths.forked, endless: true}
	if first := r.predictions[0].gap; first != nil {
		p.gap.start = min(p.gap.start, first.start)
	}
	return p
}

// Compare says whether the rules allow two outputs to differ where they do. Unless that is illegal, it returns the rules in question.
// Where nothing is known of what the program prints, a difference is illegal unless some of its ops may cause it.
func (r Result) Compare(a, b string) (Legality, []string) {
	first, second := linesOf(a), linesOf(b)
	predictions := r.predictions
	if len(predictions) == 0 {
		predictions = []prediction{r.beforePaths()}
	}
	var best comparison
	for _, p := range predictions {
		c := comparison{prediction: p, inUnknown: r.openness.judge}
		c.compare(first, second)
		if c.legality > best.legality {
			best = c
		}
	}
	if best.legality != Legal && r.paths.rule != "" {
		if legality := min(r.Judge(a), r.Judge(b)); legality > best.legality {
			return legality, []string{r.paths.rule}
		}
	}
	if best.legality == Illegal {
		return Illegal, nil
	}
	return best.legality, best.rules
}

func (p prediction) judge(lines []line) comparison {
	c := comparison{prediction: p, inUnknown: func(string, string) (Legality, string) { return Undecided, "" }}
	c.compare(p.stretchedTo(len(lines)), lines)
	c.legality = min(c.legality, p.atBest())
	return c
}

// isPrintedIn reports whether an output has all that is predicted, to the letter. That spares taking a long one apart.
func (p prediction) isPrintedIn(output string) bool {
	if p.gap != nil && p.gap.endless {
		return strings.HasPrefix(output, p.output[:p.gap.start])
	}
	return output == p.output
}

// atBest is the legality of an output that is as predicted.
func (p prediction) atBest() Legality {
	if p.gap != nil || p.hasUnknown || p.lacksWitness() {
		return Undecided
	}
	return Legal
}

// lacksWitness reports whether nothing shows that the path can be taken.
func (p prediction) lacksWitness() bool { return p.forced && len(p.samples) == 0 }

// stretchedTo returns the predicted lines, with unknown ones in the gap so that they are some number. It returns others if that cannot be.
func (p prediction) stretchedTo(count int) []line {
	lines := linesOf(p.output)
	if p.gap == nil || !p.gap.endless && len(lines) == count {
		return lines
	}
	head := lines[:strings.Count(p.output[:p.gap.start], "\n")]
	var tail []line
	after := slices.IndexFunc(lines, func(l line) bool { return l.start > p.gap.end })
	if after >= 0 && !p.gap.endless && count <= mostLines {
		tail = lines[after:]
	}
	return slices.Concat(head, slices.Repeat([]line{{unknown: true}}, max(0, count-len(head)-len(tail))), tail)
}

// comparison holds two outputs against a prediction.
type comparison struct {
	prediction
	// inUnknown judges two words, or two texts that do not line up, where the prediction knows nothing.
	inUnknown func(a, b string) (Legality, string)

	legality Legality
	rules    []string
}

func (c *comparison) finds(legality Legality, rule string) {
	if legality < c.legality {
		c.legality, c.rules = legality, nil
	}
	if legality == c.legality && rule != "" && !slices.Contains(c.rules, rule) {
		c.rules = append(c.rules, rule)
	}
}

func (c *comparison) compare(a, b []line) {
	c.legality = Legal
	if c.lacksWitness() {
		c.legality = Undecided
	}
	reference := c.stretchedTo(len(a))
	switch {
	case len(a) != len(b) && c.gap != nil:
		shared := min(len(a), len(b), strings.Count(c.output[:c.gap.start], "\n"))
		a, b, reference = a[:shared], b[:shared], reference[:shared]
		c.finds(c.inUnknown("", "more lines"))
	case len(a) != len(b) || len(a) != len(reference):
		c.legality = Illegal
	case len(c.unordered) > 0:
		a, b = slices.Clone(a), slices.Clone(b)
		c.reorderAll(a, b, reference)
	}
	for i := 0; i < len(a) && c.legality != Illegal; i++ {
		if a[i].text != b[i].text {
			c.wordByWord(a[i].text, b[i].text, reference[i])
		}
	}
}

func (c *comparison) wordByWord(a, b string, reference line) {
	count := output.CountWords(a)
	asPredicted := output.CountWords(reference.text) == count
	unknown := reference.unknown || c.gap != nil && !asPredicted
	switch aligned := output.LineUp(a, b); {
	case !aligned && (unknown || c.gap != nil):
		c.finds(c.inUnknown(a, b))
		return
	case !aligned || !unknown && !asPredicted:
		c.legality = Illegal
		return
	}
	first := output.WordsOf(a)
	second := output.WordsOf(b)
	predicted := output.WordsOf(reference.text)
	samples := c.sampledLines(reference, count)
	for first.Next() && second.Next() && c.legality != Illegal {
		predicted.Next()
		for _, sample := range samples {
			sample.Next()
		}
		switch x, y := first.Word(), second.Word(); {
		case x == y:
		case unknown:
			c.finds(c.inUnknown(x, y))
		default:
			c.finds(c.judgeWords(x, y, predicted.Word(), reference.start+predicted.Offset(), mapped(samples, (*output.Words).Word)))
		}
	}
}

// judgeWords takes two words that differ, and the predicted one with its place.
// A word need not be just one number, since printF32 and its kin print nothing after theirs.
func (c *comparison) judgeWords(x, y, predicted string, at int, sampled []string) (Legality, string) {
	var starts []int
	for i := range len(predicted) {
		if _, isOpen := c.numbers[at+i]; isOpen {
			starts = append(starts, i)
		}
	}
	if len(starts) == 0 {
		return Illegal, ""
	}
	number := c.numbers[at+starts[0]]
	if len(starts) > 1 {
		return Undecided, cmp.Or(number.rule, "numbers that are not known are printed with nothing between them")
	}
	before, after := predicted[:starts[0]], predicted[min(starts[0]+number.length, len(predicted)):]
	bare := func(word string) string {
		rest, hasStart := strings.CutPrefix(word, before)
		if digits, hasEnd := strings.CutSuffix(rest, after); hasStart && hasEnd {
			return digits
		}
		return ""
	}
	x, y, sampled = bare(x), bare(y), mapped(sampled, bare)
	if number.unknown {
		return c.inUnknown(x, y)
	}
	return min(number.judgeWord(x, sampled), number.judgeWord(y, sampled)), number.rule
}

// sampledLines returns a predicted line as it is in each sample that has as many words there.
func (c *comparison) sampledLines(reference line, words int) (all []*output.Words) {
	for _, sample := range c.samples {
		if reference.unknown || reference.number >= len(sample) {
			continue
		}
		if text := sample[reference.number].text; output.CountWords(text) == words {
			all = append(all, output.WordsOf(text))
		}
	}
	return all
}

func (l looseNumber) judgeWord(word string, sampled []string) Legality {
	seen, ok := l.t.parse(word)
	if !ok {
		return Illegal
	}
	var samples []uint64
	for _, sample := range sampled {
		if bits, ok := l.t.parse(sample); ok {
			samples = append(samples, bits)
		}
	}
	return l.judge(seen, samples, printingBlur)
}

// addSample makes what a sample has printed a witness on each path that it may have taken.
func (r *Result) addSample(output string) {
	lines := linesOf(output)
	r.samples = append(r.samples, lines)
	for i, p := range r.predictions {
		p.samples = nil
		if len(r.predictions) == 1 && len(lines) == len(linesOf(p.output)) || p.judge(lines).legality != Illegal {
			r.predictions[i].samples = append(r.predictions[i].samples, lines)
		}
	}
}
