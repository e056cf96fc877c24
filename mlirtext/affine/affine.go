// Package affine reads affine maps, sets and expressions. It is no library API, and may change.
package affine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"mlir-reduce-diff/mlirtext"
)

// Expr is an operator on two expressions. Without an operator it is an input, or a constant if Input is negative.
type Expr struct {
	Operator        string // +, -, *, mod, floordiv or ceildiv
	Left, Right     *Expr
	Input, Constant int
}

// Dim returns the input that the expression is, or -1 if it is anything else.
func (e *Expr) Dim() int {
	if e.Operator != "" {
		return -1
	}
	return e.Input
}

// Uses reports whether an input occurs in the expression.
func (e *Expr) Uses(input int) bool {
	if e.Operator == "" {
		return e.Input == input
	}
	return e.Left.Uses(input) || e.Right.Uses(input)
}

// Text is a map or a set whose parts have not been read yet.
type Text struct {
	Dims, Symbols []string // their names
	Results       []string // or the constraints of a set
	IsSet         bool
}

var mapOrSet = regexp.MustCompile(`^affine_(map|set)<\(([^)]*)\)(?:\[([^\]]*)\])? *(?:->|:) *\((.*)\)>$`)

// Split takes an attribute apart. It reports false if that is neither a map nor a set.
func Split(attribute string) (Text, bool) {
	match := mapOrSet.FindStringSubmatch(attribute)
	if match == nil {
		return Text{}, false
	}
	return Text{
		Dims: mlirtext.Split(match[2]), Symbols: mlirtext.Split(match[3]), Results: mlirtext.Split(match[4]), IsSet: match[1] == "set",
	}, true
}

var token = regexp.MustCompile(`\w+|\S`)

// Parse reads an expression over some inputs, by their names. A constraint is returned as
// an expression that must be at least zero, or exactly zero if it is an equality.
func Parse(text string, inputs []string) (e *Expr, isEquality bool, err error) {
	p := parser{inputs: inputs, tokens: token.FindAllString(text, -1)}
	e = p.sum()
	if relation := p.take(">", "<", "="); relation != "" {
		p.take("=")
		e = &Expr{Operator: "-", Left: e, Right: p.sum()}
		if relation == "<" {
			e.Left, e.Right = e.Right, e.Left
		}
		isEquality = relation == "="
	}
	if p.failed || len(p.tokens) > 0 {
		return nil, false, fmt.Errorf("the affine expression %.60q cannot be read", text)
	}
	return e, isEquality, nil
}

type parser struct {
	inputs, tokens []string
	failed         bool
}

// take consumes the next token and returns it, if it is one of some. Otherwise it returns "".
func (p *parser) take(wanted ...string) string {
	if len(p.tokens) == 0 || !slices.Contains(wanted, p.tokens[0]) {
		return ""
	}
	next := p.tokens[0]
	p.tokens = p.tokens[1:]
	return next
}

func (p *parser) chain(operand func() *Expr, operators ...string) *Expr {
	e := operand()
	for operator := p.take(operators...); operator != ""; operator = p.take(operators...) {
		e = &Expr{Operator: operator, Left: e, Right: operand()}
	}
	return e
}

func (p *parser) sum() *Expr { return p.chain(p.product, "+", "-") }

func (p *parser) product() *Expr { return p.chain(p.factor, "*", "mod", "floordiv", "ceildiv") }

func (p *parser) factor() *Expr {
	if len(p.tokens) == 0 {
		p.failed = true
		return nil
	}
	next := p.take(p.tokens[0])
	switch next {
	case "-":
		return &Expr{Operator: "-", Left: &Expr{Input: -1}, Right: p.factor()}
	case "(":
		defer p.take(")")
		return p.sum()
	}
	constant, err := strconv.Atoi(next)
	input := slices.Index(p.inputs, next)
	if err != nil && input < 0 {
		p.failed = true
	}
	return &Expr{Input: input, Constant: constant}
}
