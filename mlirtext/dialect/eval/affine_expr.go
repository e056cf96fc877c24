package eval

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// affineMap is a map, or a set whose constraints are its results.
type affineMap struct {
	dims, inputs int
	results      []*expression
	equalities   []bool // of a set: whether each result must be zero, rather than at least that
}

// expression is an operator on two others, or else an input, or a constant if input is negative.
type expression struct {
	operator        string
	left, right     *expression
	input, constant int
}

var (
	affineText  = regexp.MustCompile(`^affine_(?:map|set)<\(([^)]*)\)(?:\[([^\]]*)\])? *(?:->|:) *\((.*)\)>$`)
	affineToken = regexp.MustCompile(`\w+|\S`)
)

// maps reads an attribute that is a map, a set or a list of maps.
func (n *node) maps(name string) []affineMap {
	parsed, known := n.mapAttrs[name]
	if known {
		return parsed
	}
	for _, text := range mlirtext.Split(strings.Trim(n.Attr(name), "[]")) {
		parsed = append(parsed, parseAffine(text))
	}
	if n.mapAttrs == nil {
		n.mapAttrs = map[string][]affineMap{}
	}
	n.mapAttrs[name] = parsed
	return parsed
}

func parseAffine(text string) affineMap {
	match := affineText.FindStringSubmatch(text)
	if match == nil {
		giveUp("the map %.60s cannot be read", text)
	}
	dims := mlirtext.Split(match[1])
	p := expressionParser{names: append(dims, mlirtext.Split(match[2])...), tokens: affineToken.FindAllString(match[3], -1)}
	m := affineMap{dims: len(dims), inputs: len(p.names)}
	for len(p.tokens) > 0 {
		e, isEquality := p.sum(), false
		if relation := p.take(">", "<", "="); relation != "" {
			p.take("=")
			if e, isEquality = (&expression{operator: "-", left: e, right: p.sum()}), relation == "="; relation == "<" {
				e.left, e.right = e.right, e.left
			}
		}
		m.results, m.equalities = append(m.results, e), append(m.equalities, isEquality)
		p.take(",")
	}
	return m
}

type expressionParser struct{ names, tokens []string }

func (p *expressionParser) take(wanted ...string) string {
	if len(p.tokens) == 0 || !slices.Contains(wanted, p.tokens[0]) {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *expressionParser) chain(operand func() *expression, operators ...string) *expression {
	e := operand()
	for operator := p.take(operators...); operator != ""; operator = p.take(operators...) {
		e = &expression{operator: operator, left: e, right: operand()}
	}
	return e
}

func (p *expressionParser) sum() *expression {
	return p.chain(func() *expression { return p.chain(p.factor, "*", "mod", "floordiv", "ceildiv") }, "+", "-")
}

func (p *expressionParser) factor() *expression {
	switch token := p.take(p.tokens[0]); token {
	case "-":
		return &expression{operator: "-", left: &expression{input: -1}, right: p.factor()}
	case "(":
		defer p.take(")")
		return p.sum()
	default:
		constant, err := strconv.Atoi(token)
		if input := slices.Index(p.names, token); err == nil || input >= 0 {
			return &expression{input: input, constant: constant}
		}
		giveUp("%q cannot be read in an affine map", token)
		return nil
	}
}

// dim returns the input that the expression is, or -1 if it is anything else.
func (e *expression) dim() int {
	if e.operator != "" {
		return -1
	}
	return e.input
}

func (e *expression) uses(input int) bool {
	return e.dim() == input || e.operator != "" && (e.left.uses(input) || e.right.uses(input))
}

func (e *expression) at(n *node, inputs []int) int {
	switch {
	case e.operator == "" && e.input < 0:
		return e.constant
	case e.operator == "":
		return inputs[e.input]
	}
	x, y := e.left.at(n, inputs), e.right.at(n, inputs)
	switch e.operator {
	case "+":
		return checkedSum(n, x, y)
	case "-":
		return checkedSum(n, x, -y)
	case "*":
		return checkedProduct(n, x, y)
	}
	if y <= 0 {
		n.fail(Division, "computes %d %s %d, but the divisor of an affine expression must be positive", x, e.operator, y)
	}
	switch quotient := int(floorDiv(int64(x), int64(y))); e.operator {
	case "floordiv":
		return quotient
	case "mod":
		return x - quotient*y
	}
	return int(ceilDiv(int64(x), int64(y)))
}

const affineOverflow = "computes %d %s %d, but an affine computation may not overflow"

func checkedSum(n *node, x, y int) int {
	if (x+y < x) != (y < 0) {
		n.fail(Overflow, affineOverflow, x, "+", y)
	}
	return x + y
}

func checkedProduct(n *node, x, y int) int {
	if high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y))); high != 0 || low > 1<<63 || low == 1<<63 && x < 0 == (y < 0) {
		n.fail(Overflow, affineOverflow, x, "*", y)
	}
	return x * y
}

// apply returns the results of a map, in a slice that it may reuse.
func (m affineMap) apply(n *node, inputs, into []int) []int {
	into = into[:0]
	for _, e := range m.results {
		into = append(into, e.at(n, inputs))
	}
	return into
}

// dimsMap returns the map that picks some of its dimensions.
func dimsMap(dims int, picked []int) affineMap {
	m := affineMap{dims: dims, inputs: dims}
	for _, dim := range picked {
		m.results = append(m.results, &expression{input: dim})
	}
	return m
}
