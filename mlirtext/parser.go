package mlirtext

import (
	"strconv"
	"strings"
)

// Limits on the input. They lie far above real programs, and keep junk from
// exhausting the stack or the memory.
const (
	maxNesting = 500
	maxResults = 1 << 16
)

// Parse reads a file in generic form, custom form or a mix of both. The name
// is for errors, which are of type [*Error]. The module shares src's memory.
func Parse(name, src string) (*Module, error) {
	p := parser{lexer: lexer{file: name, src: src}, scopes: newScopes(len(src))}
	m := p.module()
	if p.err == nil {
		p.checkUses()
	}
	if p.err != nil {
		return nil, p.err
	}
	m.AssignIDs()
	m.seal()
	return m, nil
}

type parser struct {
	lexer
	scopes
	ops       slab[Op]
	values    slab[Value]
	lists     slab[*Value]
	depth     int
	sawCustom bool
	labels    map[string]*Block // of the current region, defined or only named so far
	results   int               // in the whole file
}

// slab hands out small slices of larger ones, since allocation is much of the cost of parsing.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.size = min(2*s.size+8, 1024)
		s.free = make([]T, max(n, s.size))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (p *parser) module() *Module {
	m := &Module{Body: &Block{}}
	for {
		lead := p.trivia()
		start := p.pos
		switch c := p.at(start); {
		case p.done():
			m.trailer = lead
			return m
		case c == '#' || c == '!':
			name := p.name(c, "the name of an alias")
			p.expect("=")
			p.trivia()
			equals := p.src[min(start+len(name), p.pos):p.pos]
			m.Definitions = append(m.Definitions, Definition{name, p.attribute(), lead, equals, start})
		case p.accept("{-#"):
			p.section(start)
			m.Definitions = append(m.Definitions, Definition{Value: p.src[start:p.pos], lead: lead, offset: start})
		default:
			p.op(m.Body, lead)
		}
	}
}

// section consumes the rest of the {-# #-} section that opens at start.
func (l *lexer) section(start int) {
	for !l.accept("#-}") {
		switch l.trivia(); {
		case l.done():
			l.fail(start, "'{-#' is not closed")
			return
		case l.at(l.pos) == '"':
			l.quoted()
		default:
			l.pos++
		}
	}
}

func (p *parser) op(block *Block, lead string) {
	start := p.pos
	op := &p.ops.take(1)[0]
	op.Parent = block
	op.source.lead, op.source.offset = lead, start
	if p.at(start) == '%' {
		p.resultList(op)
		p.trivia()
	}
	op.Pos = p.position(p.pos)
	switch c := p.at(p.pos); {
	case c == '"':
		p.genericOp(op)
	case is(c, letter):
		p.customOp(op)
	default:
		p.expected("an operation")
	}
	op.source.text = p.src[start:p.pos]
	// Results come into scope after the op's regions, which may reuse their names.
	for i := 0; i < len(op.Results) && op.Results[i].Name != ""; i += int(op.Results[i].group) {
		p.define(op.Results[i : i+int(op.Results[i].group)])
	}
	block.Ops = append(block.Ops, op)
}

func (p *parser) resultList(op *Op) {
	for more := true; more; more = p.accept(",") {
		name, count := p.name('%', "the name of a result"), 1
		if p.accept(":") {
			count = p.integer()
		}
		// The second bound keeps memory linear in the size of the file.
		p.results += count
		if count < 1 || count > maxResults || p.results > maxResults+len(p.src) {
			p.fail(p.pos, "a group must have 1 to %d results", maxResults)
			return
		}
		if op.Results == nil {
			op.Results = p.lists.take(count)[:0]
		}
		values := p.values.take(count)
		for i := range values {
			v := &values[i]
			v.Name, v.Def, v.group, v.index = name, op, int32(count), int32(i)
			op.Results = append(op.Results, v)
		}
	}
	p.expect("=")
}

func (p *parser) integer() int {
	p.trivia()
	end := p.span(p.pos, digit)
	n, err := strconv.ParseInt(p.src[p.pos:end], 10, 32)
	if err != nil {
		p.expected("a number")
		return 0
	}
	p.pos = end
	return int(n)
}

// operand consumes %name or %name#1 and appends it to the op's operands.
func (p *parser) operand(op *Op) {
	p.trivia()
	use := use{op: op, operand: len(op.Operands), offset: p.pos}
	name := p.name('%', "an operand")
	if next := p.next(p.pos); p.at(next) == '#' && is(p.at(next+1), digit) {
		p.pos = next + 1
		use.result = p.integer()
	}
	if op.Operands == nil {
		op.Operands = p.lists.take(2)[:0]
	}
	op.Operands = append(op.Operands, nil)
	p.resolve(name, use)
}

func (p *parser) successor(op *Op) {
	op.Successors = append(op.Successors, p.label(p.name('^', "a block")))
}

func (p *parser) label(name string) *Block {
	if p.labels == nil {
		p.labels = map[string]*Block{}
	}
	if p.labels[name] == nil {
		p.labels[name] = &Block{Label: name}
	}
	return p.labels[name]
}

func (p *parser) genericOp(op *Op) {
	quoted := p.quoted()
	op.Name = quoted[1 : len(quoted)-1]
	p.expect("(")
	p.list(")", func() { p.operand(op) })
	if p.accept("[") {
		p.list("]", func() { p.successor(op) })
	}
	if p.accept("<") {
		if p.peek() == '{' {
			op.Properties = p.dict()
		} else {
			op.Properties = Dict{{Value: p.attribute()}}
		}
		p.expect(">")
	}
	if p.accept("(") {
		p.list(")", func() { p.region(op, nil) })
	}
	if p.peek() == '{' {
		op.Attributes = p.dict()
	}
	p.expect(":")
	p.signature(op)
	op.Location = p.location()
}

func (p *parser) signature(op *Op) {
	p.trivia()
	start, operands, results := p.pos, 0, 0
	named := len(op.Results) > 0
	p.expect("(")
	p.list(")", func() {
		t := p.typ()
		if operands < len(op.Operands) && op.Operands[operands].Type == "" {
			op.Operands[operands].Type = t
		}
		operands++
	})
	result := func() {
		t := p.typ()
		if !named {
			op.Results = append(op.Results, &Value{Def: op})
		}
		if results < len(op.Results) {
			op.Results[results].Type = t
		}
		results++
	}
	p.expect("->")
	if p.accept("(") {
		p.list(")", result)
	} else {
		result()
	}
	if operands != len(op.Operands) || results != len(op.Results) {
		p.fail(start, "the op has %d operands and %d results, but its type has %d and %d",
			len(op.Operands), len(op.Results), operands, results)
	}
}

func (p *parser) region(op *Op, bound []*Value) {
	p.trivia()
	start := p.pos
	p.depth++
	if p.depth > maxNesting {
		p.fail(start, "regions are nested more than %d deep", maxNesting)
	}
	p.expect("{")
	region := &Region{Parent: op, bound: bound, parsed: true}
	outerLabels, mark := p.labels, p.enter()
	p.labels = nil
	for i := range bound {
		p.define(bound[i : i+1])
	}
	p.blocks(region, start)
	for _, block := range region.Blocks {
		for _, op := range block.Ops {
			p.checkSuccessors(op)
		}
	}
	p.leave(mark)
	p.labels = outerLabels
	p.depth--
	op.Regions = append(op.Regions, region)
	op.source.holes = append(op.source.holes, hole{start: start - op.source.offset, end: p.pos - op.source.offset, kind: regionHole})
}

func (p *parser) blocks(region *Region, start int) {
	var block *Block
	for {
		lead := p.trivia()
		switch c := p.at(p.pos); {
		case p.done():
			p.fail(start, "'{' is not closed")
			return
		case c == '}':
			p.pos++
			region.closing = lead
			return
		case c == '^':
			block = p.blockHeader(region, lead)
			region.Blocks = append(region.Blocks, block)
		default:
			if block == nil {
				block = &Block{Parent: region}
				region.Blocks = append(region.Blocks, block)
			}
			p.op(block, lead)
		}
	}
}

func (p *parser) blockHeader(region *Region, lead string) *Block {
	start := p.pos
	block := p.label(p.name('^', "a block"))
	if block.Parent != nil {
		p.fail(start, "block %s is defined twice", block.Label)
	}
	block.Parent, block.lead = region, lead
	if p.accept("(") {
		p.list(")", func() {
			arg := &Value{Name: p.name('%', "an argument"), Owner: block, group: 1}
			p.expect(":")
			arg.Type = p.typ()
			arg.location = p.location()
			block.Args = append(block.Args, arg)
			p.define(block.Args[len(block.Args)-1:])
		})
	}
	p.expect(":")
	block.header = p.src[start:p.pos]
	return block
}

func (p *parser) checkSuccessors(op *Op) {
	for _, target := range op.Successors {
		if target.Parent == nil && !op.custom {
			p.fail(op.source.offset, "block %s is not defined", target.Label)
		}
	}
}

// checkUses reports the first value that was never defined. Custom form can
// define values in ways that only its dialect knows, so it gets no such check.
func (p *parser) checkUses() {
	if p.sawCustom {
		return
	}
	first := len(p.src)
	for _, uses := range p.pending {
		for _, u := range uses {
			first = min(first, u.offset)
		}
	}
	if first < len(p.src) {
		name, _, _ := strings.Cut(p.src[first:p.endOfName(first)], "#")
		p.fail(first, "value %s is not defined", name)
	}
}
